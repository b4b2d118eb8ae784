"""Checks the compatibility layer against what CUDA's own headers declare."""
