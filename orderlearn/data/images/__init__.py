"""Reading and decoding image files, and storing many images in one file."""
