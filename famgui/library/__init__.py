"""What a user can do: index, correct, undo, search, review, export. No Qt."""
