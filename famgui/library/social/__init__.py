"""Events, the graph and who usually comes, as the fronts read them."""
