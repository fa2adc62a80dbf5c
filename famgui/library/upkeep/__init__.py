"""Opening a library and looking after it: folders, models, backups and erasing."""
