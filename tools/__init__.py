"""Tools for hipgen's developers."""
