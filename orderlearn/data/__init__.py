"""From files to labelled crops, and from those to splits."""
