"""Measures the `quantize` command on whole checkpoints."""
