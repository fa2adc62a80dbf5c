"""The family model: scores for pairs of people, the best trees, roles, and the feedback into identity."""
