"""Running inference over the catalogue, and telling what it changed."""
