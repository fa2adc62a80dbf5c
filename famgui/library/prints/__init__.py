"""Finding the prints on scanned sheets."""
