"""A desktop photo organizer that works out who your family is."""
