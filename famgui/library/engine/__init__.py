"""The background process, and the window's handle on it."""
