"""The pipeline as a whole: its params, its presets, and running it."""
