"""Tables, plots and pages. Nothing here knows about datasets, models or papers."""
