"""Learning a score for each image from comparisons."""
