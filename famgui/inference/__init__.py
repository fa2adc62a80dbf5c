"""Arrays to identities and roles."""
