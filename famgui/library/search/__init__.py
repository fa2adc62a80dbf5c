"""One search for the window and the command line."""
