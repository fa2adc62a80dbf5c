"""Thinning out photos: deleting them, and choosing among the frames of a burst."""
