"""Where photos were taken: naming positions, and the map. Nothing here uses the network."""
