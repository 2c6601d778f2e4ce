"""Reports on one model or run: its errors, and explanations of its estimates."""
