"""The mathematics of order learning, as pure functions of arrays."""
