"""Reports: tables and figures, as one page and as files."""
