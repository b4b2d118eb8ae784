"""The wrapper around a C or C++ compiler, which lets host files call CUDA."""
