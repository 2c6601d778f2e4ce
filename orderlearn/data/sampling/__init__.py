"""Repairing labels, and choosing which images train, validate and test."""
