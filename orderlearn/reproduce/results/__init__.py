"""The numbers behind the report of a preset: ours, and those that the papers published."""
