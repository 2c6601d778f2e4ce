"""What all methods share: their inputs, the network under their heads, and the loop."""
