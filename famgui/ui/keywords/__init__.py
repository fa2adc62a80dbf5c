"""The list of keywords."""
