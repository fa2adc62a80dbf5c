"""The Family page, and Meet your family."""
