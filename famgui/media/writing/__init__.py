"""Writes metadata: into copies of pictures, whose pixels are left as they are, and into sidecars."""
