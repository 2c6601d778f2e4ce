"""A user's own labelled images: a table, or a folder of class folders."""
