"""Events, co-appearance graphs, kinship and attendance prediction."""
