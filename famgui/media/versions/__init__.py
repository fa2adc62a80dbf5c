"""Recognises the versions of one shot by their thumbnails."""
