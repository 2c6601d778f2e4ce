"""Reading a user's own labelled images from a table or from a folder of class folders."""
