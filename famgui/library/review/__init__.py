"""Questions whose answers put most right."""
