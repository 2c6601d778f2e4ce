"""Reading and writing saved models and their outcomes, without importing torch."""
