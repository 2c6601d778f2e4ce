"""Saved models and their outcomes, as far as they can be handled without torch."""
