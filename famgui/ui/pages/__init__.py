"""The pages for browsing: Family, one person, photos and loose faces."""
