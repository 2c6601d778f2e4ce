"""Getting datasets, and reading each into one manifest."""
