"""The corrections that every view offers, and their dialogs."""
