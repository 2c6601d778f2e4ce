"""One reader per dataset. Each lists the images under a folder, with their labels."""
