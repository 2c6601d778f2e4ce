"""Order learning with unsupervised chains (section 3.4)."""
