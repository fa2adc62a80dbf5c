"""Moving in from other photo programs."""
