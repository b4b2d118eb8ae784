"""What this package asks the translator, and what it answers. The store keeps them without importing it."""

from __future__ import annotations

from typing import NamedTuple

Names = frozenset[str]
Threshold = tuple[str, int]
# The fields of an `older_branches.Guard`.
Guard = tuple[tuple[Threshold, ...], tuple[Threshold, ...], bool]
# A `declared_spaces.DeclaredSpaces`: a device function's scope, name, parameters and spaces.
Prototype = tuple[bytes, bytes, tuple[bytes, ...], bytes]


class StoredInclude(NamedTuple):
    spelling: str  # empty where a macro gives it
    is_angled: bool = False
    is_next: bool = False  # `#include_next`
    is_cudas: bool = False  # it names a header of the CUDA toolkit
    is_systems: bool = False  # it names a header of C, C++ or the operating system
    may_bring_cuda_h: bool = False


class FileOutline(NamedTuple):
    """What the other files of a unit need to know of one file."""

    includes: tuple[StoredInclude, ...]
    defined: Names  # the CUDA names that it defines for itself
    declared: Names  # those that it only declares
    guards: tuple[Guard, ...]
    prototypes: tuple[Prototype, ...]
    symbols: Names  # the variables that it hands to the runtime as symbols


class Surroundings(NamedTuple):
    """What a file's translation depends on besides its text and the settings. All lists are sorted."""

    rocm_version: str
    gpus: tuple[str, ...]
    defines: tuple[str, ...] = ()  # those of the command line that may choose a branch for HIP
    takes_hip_branches: bool = True
    own_names: tuple[str, ...] = ()
    own_headers: tuple[str, ...] = ()
    sees_cuda_h: bool = True
    lowered: tuple[Threshold, ...] = ()
    prototypes: tuple[Prototype, ...] = ()  # those of its headers that it may define
    symbols: tuple[str, ...] = ()  # those of the unit that it may define as constants


class StoredFinding(NamedTuple):
    """A finding at a line that may or may not be compiled. With no message, it is only a mark."""

    line: int
    level: str = "note"
    code: str = ""
    message: str = ""
    remedy: str = ""
    matters_if_it_compiles: bool = False
    is_on_conditional: bool = False  # the line is an `#if`, which the preprocessor's output leaves out
    device_only: bool = False
    within: str = ""  # it matters only if something names this function or macro
    mark: str = ""  # it matters only where the unit also compiles the mark of this name


class Translated(NamedTuple):
    text: bytes | None  # None where it stays as it is
    topics: Names  # the compatibility headers that it needs
    findings: tuple[StoredFinding, ...]
