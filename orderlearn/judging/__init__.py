"""The page on which a person compares images: its answers, its state and its server."""
