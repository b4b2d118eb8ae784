"""The kinds of target that one tree gives."""

from __future__ import annotations

from typing import Literal

Backend = Literal["cpu", "cuda", "rocm"]
BACKENDS: tuple[Backend, ...] = ("cpu", "cuda", "rocm")
GPU_BACKENDS: tuple[Backend, ...] = ("cuda", "rocm")
