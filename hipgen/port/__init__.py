"""Translates one CUDA file to HIP, and writes the header that gives the result CUDA's meaning."""

from hipgen.port.preludes import ROCM_DEFINES, prelude
from hipgen.port.translator import Translation, Translator

__all__ = ["ROCM_DEFINES", "Translation", "Translator", "prelude"]
