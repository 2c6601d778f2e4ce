"""The tables and figures in the report of a preset. `contents` lists them in order."""
