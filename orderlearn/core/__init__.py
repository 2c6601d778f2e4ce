"""Utilities that every layer uses: errors, settings, progress, files and resumable work."""
