"""Image files, and the packs that hold many of them."""
