"""Reads the public device functions from CUDA's headers with libclang."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from clang.cindex import (  # type: ignore[import-untyped]
    AccessSpecifier,
    CursorKind,
    Index,
    TranslationUnit,
    TypeKind,
)

CUDA_INCLUDE = Path("/var/tmp/cuda-headers/targets/x86_64-linux/include")

# The manual's areas, by a pattern for the header that declares a function. The first that fits counts.
# The second member is what a program includes to get the function.
AREAS = {
    r"cuda_fp16\.h": ("half", "cuda_fp16.h"),
    r"cuda_bf16\.h": ("bfloat16", "cuda_bf16.h"),
    r"cuda_fp8\.h(pp)?": ("FP8", "cuda_fp8.h"),
    r"cuComplex\.h": ("complex numbers", "cuComplex.h"),
    r"cuda_pipeline_primitives\.h": ("pipelines and barriers", "cuda_pipeline_primitives.h"),
    r"cuda_awbarrier_primitives\.h": ("pipelines and barriers", "cuda_awbarrier_primitives.h"),
    r"crt/mma\.h": ("tensor cores", "mma.h"),
    r"cooperative_groups(/.*|\.h)": ("cooperative groups", "cooperative_groups.h"),
    r"cuda(_device)?_runtime(_api)?\.h": ("the device runtime", ""),
    r"(texture|surface)_indirect_functions\.h": ("textures and surfaces", ""),
    r"vector_\w+\.h": ("vectors", ""),
    r"crt/(math|common)_functions\.h": ("mathematics and the C library", ""),
    r"\w+_atomic_functions\.h": ("atomics", ""),
    r"crt/(device_\w*functions|sm_\d+_rt)\.h|sm_\d+_intrinsics\.h": ("intrinsics", ""),
}
# What the headers declare for the use of nvcc and of each other.
_INTERNAL = re.compile(
    r"__(cuda|internal|nv_(?!cvt_|fp8|bfloat|associate)|get_storage|pow_helper|cmath|assert_fail)\w*"
    r"|__(isinf|isnan|finite|signbit)l|cudaCG\w+|\w+_ptsz|cuda(GetParameterBuffer|LaunchDevice)V2"
    r"|__u128Atomic\w+|operator (new|delete).*|thread_group_base<.*|get_type"
)
# The headers still declare these votes, but nvcc refuses them for every GPU since Volta.
_BEFORE_VOLTA = ("any", "all", "ballot")
_UNIT = """
#include <crt/host_defines.h>
#undef __location__
#define __location__(space) __attribute__((annotate(#space)))
#include <cuda_runtime.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
""" + "".join(f"#include <{include}>\n" for _, include in AREAS.values() if include)

_CLASSES = (CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL, CursorKind.CLASS_TEMPLATE)
_SCOPES = (CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC, CursorKind.UNEXPOSED_DECL, *_CLASSES)
Form = Literal["function", "template", "constructor", "conversion", "method"]
_FORMS: dict[Any, Form] = {
    CursorKind.FUNCTION_DECL: "function",
    CursorKind.FUNCTION_TEMPLATE: "template",
    CursorKind.CONSTRUCTOR: "constructor",
    CursorKind.CONVERSION_FUNCTION: "conversion",
    CursorKind.CXX_METHOD: "method",
}


class Overload(NamedTuple):
    """`owner` is the class of a member. `required` counts the parameters that have no default."""

    area: str
    include: str
    owner: str
    name: str
    form: Form
    result: str
    parameters: tuple[str, ...]
    required: int
    on_host: bool

    @property
    def function(self) -> str:
        return f"{self.owner}::{self.name}" if self.owner else self.name

    @property
    def signature(self) -> str:
        return f"{self.function}({', '.join(self.parameters)})"


@cache
def overloads(architecture: int) -> tuple[Overload, ...]:
    """Those that device code sees when `__CUDA_ARCH__` has this value."""
    compilers_own = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
    macros = ["__CUDACC__", "__NVCC__", f"__CUDA_ARCH__={architecture}", "__NV_NO_HOST_COMPILER_CHECK"]
    macros += ["__CUDACC_VER_MAJOR__=12", "__CUDACC_VER_MINOR__=4"]
    unit = Index.create().parse(
        "unit.cpp",
        ["-std=c++17", "-w", "-ferror-limit=0", f"-I{CUDA_INCLUDE}", f"-idirafter{compilers_own}"]
        + [f"-D{macro}" for macro in macros],
        unsaved_files=[("unit.cpp", _UNIT)],
        options=TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
    )
    fatal = [str(problem) for problem in unit.diagnostics if problem.severity == problem.Fatal]
    if fatal:
        raise RuntimeError(fatal[0])
    found: dict[str, Overload] = {}
    for cursor in _functions(unit.cursor):
        if overload := _overload(cursor):
            found.setdefault(f"{overload.result} {overload.signature}", overload)
    return tuple(found.values())


def _header(cursor: Any) -> str:
    path = cursor.location.file.name if cursor.location.file else ""
    return path.removeprefix(f"{CUDA_INCLUDE}/") if path.startswith(str(CUDA_INCLUDE)) else ""


def _functions(scope: Any) -> Iterator[Any]:
    for cursor in scope.get_children():
        if not _header(cursor) or _header(cursor).startswith(("cuda/", "nv/")):
            continue
        if cursor.kind in _SCOPES and cursor.spelling != "details":
            yield from _functions(cursor)
        elif cursor.kind in _FORMS and cursor.access_specifier in (
            AccessSpecifier.PUBLIC,
            AccessSpecifier.INVALID,
        ):
            yield cursor


def _overload(cursor: Any) -> Overload | None:
    children = list(cursor.get_children())
    # The bindings fail on the kinds of attributes that they do not know, so the number is compared.
    spaces = {child.spelling for child in children if child._kind_id == CursorKind.ANNOTATE_ATTR.value}
    area = next((area for pattern, area in AREAS.items() if re.fullmatch(pattern, _header(cursor))), None)
    parent = cursor.semantic_parent
    owner = parent.spelling if parent.kind in _CLASSES else ""
    is_internal = _INTERNAL.fullmatch(cursor.spelling) or _INTERNAL.fullmatch(owner)
    if "device" not in spaces or not area or is_internal or (cursor.spelling in _BEFORE_VOLTA and not owner):
        return None
    parameters = [child for child in children if child._kind_id == CursorKind.PARM_DECL.value]
    return Overload(
        *area,
        owner=owner,
        name=cursor.spelling,
        form=_FORMS[cursor.kind],
        result=_spelled(cursor.result_type),
        parameters=tuple(_spelled(parameter.type) for parameter in parameters),
        required=sum(not _has_default(parameter) for parameter in parameters),
        on_host="host" in spaces and area[0] != "the device runtime",
    )


def _has_default(parameter: Any) -> bool:
    return any(CursorKind.from_id(child._kind_id).is_expression() for child in parameter.get_children())


def _spelled(kind: Any) -> str:
    """The type without its outermost `const`, which is no part of a signature."""
    text = re.sub(r"\b(enum|struct) |__restrict|(?<=\*)const$", "", kind.spelling).strip()
    is_indirect = kind.kind in (TypeKind.POINTER, TypeKind.LVALUEREFERENCE, TypeKind.RVALUEREFERENCE)
    return text if is_indirect else text.removeprefix("const ")
