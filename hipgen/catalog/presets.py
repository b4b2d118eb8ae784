"""The CMake presets that every generated project has."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Preset(NamedTuple):
    name: str
    description: str
    backend: str  # whose targets it builds: "cpu", "cuda" or "rocm"
    cache: Mapping[str, str]

    @property
    def vendor(self) -> str:
        """The backend whose architectures it takes, as `Architecture.backend` names it."""
        return "cuda" if self.cache.get("CMAKE_HIP_PLATFORM") == "nvidia" else self.backend

    @property
    def architectures_variable(self) -> str:
        return {"cuda": "CMAKE_CUDA_ARCHITECTURES", "rocm": "CMAKE_HIP_ARCHITECTURES"}.get(self.backend, "")


_CUDA = {"USE_CUDA": "ON", "USE_ROCM": "OFF"}
_ROCM = {"USE_CUDA": "OFF", "USE_ROCM": "ON"}

PRESETS: Mapping[str, Preset] = {
    preset.name: preset
    for preset in (
        Preset("cpu", "CPU only", "cpu", {"USE_CUDA": "OFF", "USE_ROCM": "OFF"}),
        Preset("cuda", "CPU and CUDA, for NVIDIA GPUs", "cuda", _CUDA),
        Preset("rocm", "CPU and ROCm, for AMD GPUs", "rocm", _ROCM),
        Preset(
            "zluda",
            "CUDA as ZLUDA runs it on a Radeon: PTX only, shared CUDA libraries",
            "cuda",
            {**_CUDA, "CMAKE_CUDA_ARCHITECTURES": "80-virtual", "CMAKE_CUDA_RUNTIME_LIBRARY": "Shared"},
        ),
        Preset(
            "hip-nvidia",
            "The hipified sources, for NVIDIA GPUs",
            "rocm",
            {**_ROCM, "CMAKE_HIP_PLATFORM": "nvidia"},
        ),
    )
}
