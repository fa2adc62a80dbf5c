"""Thumbnails, portraits, large pictures and videos to show."""
