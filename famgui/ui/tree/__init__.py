"""The Family Tree page."""
