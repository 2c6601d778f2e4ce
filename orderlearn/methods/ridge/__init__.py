"""Kernel ridge regression, alone and beside the comparator."""
