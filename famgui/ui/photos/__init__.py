"""The pages that show a set of photos: all, a folder, a search or an album."""
