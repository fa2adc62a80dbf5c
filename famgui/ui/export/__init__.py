"""Taking photos and names out of the library."""
