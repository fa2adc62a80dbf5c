"""The editor of a photo, and the dialog that splits a scanned sheet into prints."""
