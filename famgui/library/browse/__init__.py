"""Reading the library: people, photos, folders, and what is new."""
