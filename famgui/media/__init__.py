"""Files: find, decode, read and write metadata, thumbnails."""
