"""An export as a PDF book."""
