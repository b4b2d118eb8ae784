"""Generates CMake that builds one C++/CUDA tree for CPU, CUDA and ROCm.

The public interface is the command line. Every module of this package is private.
"""

__version__ = "0.1.0"
