"""Family trees: their layout, GEDCOM, and matching their people to faces."""
