"""Finding copies of a picture: resized, recompressed, mirrored, cropped or slightly rotated."""
