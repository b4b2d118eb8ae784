"""PyTorch's names that follow the width of a wave in its ROCm build. Translated code gets 32-lane ones."""

from __future__ import annotations

PREFIX = "hipgen_torch_"
CONSTANTS = ("C10_WARP_SIZE", "C10_WARP_SIZE_LOWER_BOUND", "C10_WARP_SIZE_UPPER_BOUND")
# Those of <ATen/cuda/DeviceUtils.cuh>, which are in no namespace.
FUNCTIONS = (
    *("WARP_SHFL", "WARP_SHFL_UP", "WARP_SHFL_DOWN", "WARP_SHFL_XOR"),
    *("WARP_BALLOT", "WARP_SYNC", "ACTIVE_MASK"),
)
# As rows of the name table, they stay as they are where a project defines them for itself.
NAMES = {**dict.fromkeys(CONSTANTS, "32"), **{name: PREFIX + name for name in FUNCTIONS}}
