"""What every layer shares: errors, typed settings, progress, and work that can be resumed."""
