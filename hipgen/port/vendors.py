"""Which `#if` branches were written for HIP, and the macros that translated code sees on ROCm."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property

from hipgen.cxx.conditionals import Branch, Chain, conditionals, enclosing, possible
from hipgen.cxx.expressions import evaluate
from hipgen.cxx.macros import UNDEFINED, Macro
from hipgen.cxx.source import Source, Spans
from hipgen.port.context import Destination

ARCHITECTURE = 800
VERSION = 12040
# What translated device code sees. templates/compat/hipgen/version.h defines the same values.
CURRENT: Mapping[str, int] = {
    "__CUDA_ARCH__": ARCHITECTURE,
    "CUDA_VERSION": VERSION,
    "CUDART_VERSION": VERSION,
    "__CUDACC_VER_MAJOR__": VERSION // 1000,
    "__CUDACC_VER_MINOR__": VERSION % 1000 // 10,
    "__CUDACC__": 1,
    "__NVCC__": 1,
}
HIP_COMPILER: Mapping[str, Macro] = {
    **dict.fromkeys(["__HIP__", "__HIPCC__", "__HIP_DEVICE_COMPILE__", "__HIP_PLATFORM_AMD__"], Macro("1")),
    **dict.fromkeys(["__HIP_PLATFORM_NVIDIA__", "__CUDACC_RTC__"], UNDEFINED),
}
ON_ROCM: Mapping[str, Macro] = {
    **{name: Macro(str(value)) for name, value in CURRENT.items()},
    **HIP_COMPILER,
}

_ABOUT_HIP = re.compile(r"(?<![A-Za-z0-9])(?:HIP|HIPCC|ROCM|AMDGCN|GFX\d+)(?![A-Za-z0-9])(?!_PLATFORM_NV)")
_TURNS_IT_OFF = re.compile(r"(?:\A|_)(?:NO|NOT|NON|WITHOUT|SKIP|DISABLE)_(?:\w*_)?(?:HIP|ROCM)|_DISABLED\Z")
# A project's own USE_ROCM may be off in this build, unlike these.
_OF_THE_COMPILER = re.compile(r"\b__(?:HIP|AMDGCN)")


def speaks_of_hip(text: str) -> bool:
    return ("HIP" in text or "ROCM" in text or "GFX" in text or "AMDGCN" in text) and bool(
        _ABOUT_HIP.search(text)
    )


def tests_the_compiler(branch: Branch) -> bool:
    return _OF_THE_COMPILER.search(branch.condition) is not None


class HipBranches:
    """Those that no build without HIP takes. A project's switch is judged by its name and by the settings."""

    def __init__(self, source: Source, destination: Destination) -> None:
        self._source, self._destination = source, destination

    @cached_property
    def all(self) -> set[Branch]:
        found: set[Branch] = set()
        for chain in conditionals(self._source).chains:
            if any(speaks_of_hip(branch.condition) for branch in chain):
                found |= set(chain).difference(possible(chain, self._without_hip))
        return found

    @cached_property
    def spans(self) -> Spans:
        return Spans((branch.body, branch.end) for branch in self.all)

    def of_the_compiler(self, chain: Chain) -> list[Branch]:
        """Those of a chain that HIP's compiler takes whatever the project's switches are."""
        return [branch for branch in chain if branch in self.all and tests_the_compiler(branch)]

    def is_active_port(self, offset: int) -> bool:
        """Whether the offset is in a branch for HIP that this ROCm build is sure to take."""
        if offset not in self.spans:
            return False
        chains = conditionals(self._source)
        return all(
            branch is chains.include_guard or self._is_taken(branch)
            for branch in enclosing(chains.branch_at(offset))
        )

    def _is_taken(self, branch: Branch) -> bool:
        switches = self._destination.rocm_switches
        macros = {**HIP_COMPILER, **dict.fromkeys(switches, Macro("1"))}
        return possible(branch.chain, macros.get) == [branch] and bool(evaluate(branch.condition, macros.get))

    def _without_hip(self, name: str) -> Macro | None:
        is_hips = speaks_of_hip(name) and name not in self._destination.cuda_switches
        return UNDEFINED if is_hips and not _TURNS_IT_OFF.search(name) else None
