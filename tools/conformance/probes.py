"""Writes CUDA code that calls an overload. A probe is one line, so that a compiler's error names it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from tools.conformance.declarations import Overload

# "device" and "host" are calls. "type" asserts that the result has CUDA's type.
Role = Literal["device", "host", "type"]

# Programs pass these as constants, and the layer may depend on that.
_CONSTANTS = {"cudaSurfaceBoundaryMode": "cudaBoundaryModeZero", "UnaryFunction": "[](int) { return 0; }"}
_TEXELS = ("float", "int2", "uchar4", "float4")
_GROUPS = {
    "block": "this_thread_block()",
    "grid": "this_grid()",
    "coalesced": "coalesced_threads()",
    "tile": "tiled_partition<16>(this_thread_block())",
    "warps": "tiled_partition<64>(this_thread_block())",
}
_GROUP_OF_CLASS = {
    "thread_group": "thread_group(this_thread_block())",
    "thread_block": _GROUPS["block"],
    "grid_group": _GROUPS["grid"],
    "multi_grid_group": "this_multi_grid()",
    "cluster_group": "this_cluster()",
    "coalesced_group": _GROUPS["coalesced"],
    "__static_size_multi_warp_tile_base": _GROUPS["warps"],
}
_GROUP_HEADERS = {"reduce": "reduce", "_scan": "scan", "memcpy": "memcpy_async", "wait": "memcpy_async"}


class Probe(NamedTuple):
    overload: Overload
    role: Role
    parameters: str
    body: str

    def line(self, number: int) -> str:
        space = "" if self.role == "host" else "__global__ "
        return f"{space}void probe_{number}({self.parameters}) {{ {self.body} }}"


def includes(overload: Overload) -> list[str]:
    """What a program that calls the overload has to include."""
    headers = [overload.include] if overload.include else []
    if overload.area == "cooperative groups":
        name = "reduce" if overload.name == "operator()" else "" if overload.owner else overload.name
        headers += [f"cooperative_groups/{file}.h" for part, file in _GROUP_HEADERS.items() if part in name]
        headers += ["cuda/atomic"] if "_update" in name else []
    elif "bfloat16" in overload.signature and overload.area == "half":
        headers.append("cuda_bf16.h")
    return headers


def probes(overload: Overload) -> Iterator[Probe]:
    if overload.area == "cooperative groups":
        yield from _group_probes(overload)
    elif overload.area == "tensor cores":
        yield _matrix_probe(overload)
    else:
        for instance in _instances(overload):
            yield from _plain_probes(overload, instance)


def call(overload: Overload, subject: str, arguments: Sequence[str]) -> str:
    """The expression that calls `overload`. `subject` is the object of a member function."""
    sign = overload.name.removeprefix("operator")
    if overload.form == "constructor":
        return f"{overload.owner}({', '.join(arguments)})"
    if overload.form == "conversion":
        return f"static_cast<{overload.result}>({subject})"
    if sign == overload.name:
        return f"{overload.name}({', '.join(arguments)})"
    operands = [subject, *arguments] if overload.owner else arguments
    if len(operands) == 1:
        return f"({sign}{operands[0]})"
    return f"({operands[0]}{sign})" if sign in ("++", "--") else f"({operands[0]} {sign} {operands[1]})"


def without_reference(kind: str) -> str:
    return kind.rstrip("& ")


def _instances(overload: Overload) -> Iterator[Overload]:
    """A template stands for its instances with some typical types."""
    if overload.form != "template":
        yield overload
        return
    types: Sequence[str] = ("int",)
    if overload.area == "textures and surfaces":
        types = _TEXELS[2:] if "gather" in overload.name else _TEXELS
    elif overload.name.startswith("atomic"):
        types = ("int4",)
    elif "Occupancy" in overload.name:
        types = ("const void*",)
    for each in types:
        parameters = tuple(re.sub(r"\b_?T\b", each, kind) for kind in overload.parameters)
        is_deduced = parameters != overload.parameters
        result = each if overload.result == "T" or overload.name.startswith("atomic") else overload.result
        yield overload._replace(
            name=overload.name if is_deduced else f"{overload.name}<{each}>",
            parameters=parameters,
            result="void" if result.startswith("typename") else result,
        )


def _plain_probes(overload: Overload, instance: Overload) -> Iterator[Probe]:
    passed = {f"a{index}": kind for index, kind in enumerate(instance.parameters)}
    arguments = [_CONSTANTS.get(kind, f"(*{name})") for name, kind in passed.items()]
    declared = [
        f"{without_reference(kind)}* {name}" for name, kind in passed.items() if kind not in _CONSTANTS
    ]
    if instance.form in ("conversion", "method"):
        volatile = "volatile " if instance.result.startswith("volatile") else ""
        declared.append(f"{volatile}{instance.owner}* subject")
    parameters = ", ".join(declared)
    calls = [call(instance, "(*subject)", arguments[:count]) for count in {instance.required, len(arguments)}]
    statements = " ".join(f"(void){each};" for each in calls)
    is_global = instance.form == "function" and not instance.name.startswith("operator")
    yield Probe(
        overload, "device", parameters, f"{statements} (void)::{calls[0]};" if is_global else statements
    )
    if instance.on_host:
        yield Probe(overload, "host", parameters, statements)
    if instance.result != "void":
        test = f'static_assert(std::is_same<decltype({calls[0]}), {instance.result}>::value, "");'
        yield Probe(overload, "type", parameters, "" if "[]" in test else test)


def _matrix_probe(overload: Overload) -> Probe:
    kinds = list(map(without_reference, overload.parameters))
    if overload.name == "fill_fragment":
        kinds = ["fragment<accumulator, 16, 16, 16, float>", "float"]
    arguments = ", ".join(f"*({kind}*)p" for kind in kinds)
    body = f"using namespace nvcuda::wmma; wmma::{overload.name}({arguments});"
    return Probe(overload, "device", "void* p", f"using namespace nvcuda; {body}")


@cache
def _group_calls() -> dict[str, tuple[list[str], str]]:
    lines = Path(__file__).with_name("group_calls.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return {name: (groups.split(), statements) for name, groups, statements in rows}


def _group_probes(overload: Overload) -> Iterator[Probe]:
    groups, statements = _group_calls().get(overload.name, ([], ""))
    if overload.owner and groups not in ([], ["own"]):
        statements = ""  # The row is about the free function of this name.
    makers = [_GROUPS[group] for group in groups if group != "own"]
    if overload.owner and not overload.name.startswith("operator"):
        makers = [_GROUP_OF_CLASS.get(overload.owner, _GROUPS["tile"])]
    if not statements:
        arguments = ", ".join(f"({kind})p[0]" if "*" not in kind else "p" for kind in overload.parameters)
        statements = f"{'g.' if overload.owner else ''}{overload.name}({arguments});"
    for maker in makers or [""]:
        group = f"auto g = {maker}; " if maker else ""
        yield Probe(overload, "device", "int* p", f"using namespace cooperative_groups; {group}{statements}")
