"""Reads the databases of other photo programs, always from a copy."""
