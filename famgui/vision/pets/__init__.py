"""Dogs and cats in a picture, and the numbers by which one animal is told from another."""
