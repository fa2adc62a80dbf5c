"""Dating a box of prints, one after another."""
