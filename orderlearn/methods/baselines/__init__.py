"""Baselines that estimate the rank directly, on the same extractor as order learning."""
