"""The methods that learn to rank."""
