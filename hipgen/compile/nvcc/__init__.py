"""The stand-in for nvcc: it takes nvcc's command line, and compiles and links with ROCm."""
