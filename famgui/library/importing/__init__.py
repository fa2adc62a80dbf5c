"""Copies new photos and videos from a card or a phone into dated folders. The source is only read."""
