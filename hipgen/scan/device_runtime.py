"""Whether a file's device code launches kernels or calls the runtime, which takes a device link."""

from __future__ import annotations

import re
from collections.abc import Sequence

from hipgen.cxx import lexer
from hipgen.scan.outline import Outline, outline

_RUNTIME_CALL = re.compile(
    rb"cuda(?<!\wcuda)(?:Malloc|Free|Mem\w+Async|(?:Stream|Event|Device|Launch|Occupancy)[A-Z]\w+(?<!_t)"
    rb"|Get(?:LastError|Device\w*|Error\w+)|PeekAtLastError|GraphLaunch|FuncGetAttributes)\s*\("
)
_MACRO_NAME = re.compile(rb"\s*(\w*)")


def uses_device_runtime(shape: Outline, defines: Sequence[lexer.Directive]) -> bool:
    functions = list(shape.device_functions)
    launchers = {
        name[1] for line in defines if line.rest.find(b"<<<") >= 0 and (name := _MACRO_NAME.match(line.rest))
    }

    def launches(code: bytes) -> bool:
        return b"<<<" in code or bool(launchers and not launchers.isdisjoint(lexer.words(code)))

    for members in shape.class_bodies.values():
        if b"__device__" in members and (launches(members) or _RUNTIME_CALL.search(members)):
            functions += outline(members, in_class=True).device_functions
    # A function for both sides may keep its calls to the host's branch.
    return any(
        launches(body) or (runs_on_device_only(specifiers) and _RUNTIME_CALL.search(body))
        for specifiers, body in functions
    )


def runs_on_device_only(specifiers: bytes) -> bool:
    return b"__global__" in specifiers or (b"__device__" in specifiers and b"__host__" not in specifiers)
