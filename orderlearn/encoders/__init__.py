"""Encoders: networks that turn crops into features."""
