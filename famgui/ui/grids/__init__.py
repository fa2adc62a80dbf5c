"""Scrolling grids of photos, faces and people, which draw only what is on screen."""
