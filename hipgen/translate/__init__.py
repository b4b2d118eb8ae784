"""Translates one CUDA file to HIP, and writes the header that gives the result CUDA's meaning."""

from hipgen.translate.preludes import ROCM_DEFINES, prelude
from hipgen.translate.translator import Translation, Translator

__all__ = ["ROCM_DEFINES", "Translation", "Translator", "prelude"]
