"""Colours, icons, fonts and the stylesheet, light and dark."""
