"""Derives hipgen/data/names from real CUDA and ROCm headers. See docs/names.md."""
