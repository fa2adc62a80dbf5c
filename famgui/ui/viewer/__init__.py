"""The large picture with its labelled faces."""
