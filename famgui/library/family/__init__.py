"""The family tree and its households."""
