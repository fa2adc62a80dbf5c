"""Importing from a card or a phone."""
