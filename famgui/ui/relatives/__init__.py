"""Receiving what a relative who has famgui shares."""
