"""Translates one CUDA file to HIP, says what in it will not port, and writes the header that it needs."""
