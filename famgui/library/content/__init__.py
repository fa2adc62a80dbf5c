"""Search by what photos show."""
