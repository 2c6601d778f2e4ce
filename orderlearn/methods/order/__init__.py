"""Order learning: the pairwise comparator, its training and its references."""
