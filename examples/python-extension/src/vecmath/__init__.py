"""Evaluates polynomials on the backend that this package was built for."""

from vecmath._core import backend, polyval, polyval_reference

__all__ = ["backend", "polyval", "polyval_reference"]
