"""The Graph page: who goes with whom, and the family tree."""
