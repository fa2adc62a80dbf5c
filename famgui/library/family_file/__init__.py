"""The family file: describing a library in one, and adding what one states to another library."""
