"""What every layer shares: errors, typed settings and progress."""
