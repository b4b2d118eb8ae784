"""Derives hipgen/data/names from real CUDA and ROCm headers. See docs/reference/names.md."""
