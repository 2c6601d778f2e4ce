"""Distilling a model into a small one, and exporting one to ONNX."""
