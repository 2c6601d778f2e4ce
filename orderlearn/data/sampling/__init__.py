"""Repairing labels, and splitting a dataset into training, validation and test sets ("sides")."""
