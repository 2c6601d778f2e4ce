"""The Python API, which trains and uses models with the same code as the DVC stages."""
