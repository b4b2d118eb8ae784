"""Where a file has code for HIP's compiler, CUDA's macros stay undefined, so that only that code is taken."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from hipgen.cxx.conditionals import Branch, Chain, conditionals
from hipgen.cxx.functions import function_in_statement
from hipgen.cxx.macros import parse_definition
from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import Source, Spans
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Place, Result, Site
from hipgen.port.vendors import speaks_of_hip, tests_the_compiler

# Each macro of CUDA's compiler, with those of HIP's that ask the same.
_COUNTERPARTS = {
    b"__CUDACC__": ("__HIPCC__", "__HIP__"),
    b"__NVCC__": ("__HIPCC__", "__HIP__"),
    b"__CUDA_ARCH__": ("__HIP_DEVICE_COMPILE__",),
}
_FROM_THE_VENDOR_ON = re.compile(r"(?:CUDA|NVCC|HIP)\w*")


@rewrite(
    _COUNTERPARTS,
    when=lambda source, _: any(speaks_of_hip(each.condition) for each in conditionals(source).branches),
)
def leave_cuda_macros_undefined(file: File) -> Iterator[Result]:
    if not file.context.takes_hip_branches:
        return
    source, hip, chains = file.source, file.hip_branches, conditionals(file.source)
    for_the_compiler = {branch for branch in hip.all if tests_the_compiler(branch)}
    inside = Spans((branch.body, branch.end) for branch in for_the_compiler)
    hip_chains = {branch.chain[0].start for branch in for_the_compiler}
    jobs = _jobs_for_hip(source, for_the_compiler)
    for chain in chains.chains:
        last = max((branch.start for branch in chain if branch in for_the_compiler), default=-1)
        if len(chain) > 1 and _first_directive_in(source, chain[-1]) in hip_chains:
            last = chain[-1].start  # `#else` followed by `#if` stands in for `#elif`
        for branch in chain:
            for index in source.tokens_of(branch.start, branch.body):
                name = file.tokens[index]
                if name not in _COUNTERPARTS:
                    continue
                # Code for HIP that asks for nvcc asks whether HIP runs on NVIDIA's platform.
                if (
                    branch.start <= last
                    or branch.start in inside
                    or (name == b"__NVCC__" and file.is_in_hip_branch(index))
                ):
                    yield file.keep(index)
                elif rival := _rival(source, chain, branch, jobs[name]):
                    yield file.keep(index)
                    message = (
                        f"{name.decode()} is left undefined here, because the branch for HIP "
                        f"at line {source.line(rival.start)} seems to do the same job"
                    )
                    yield Site(Place(source.line(chain[0].start)), "hip-branch", "note", message)


def _first_directive_in(source: Source, branch: Branch) -> int | None:
    """Its offset, if no code stands before it."""
    tokens = source.tokens_of(branch.body + 1, branch.end)
    if not tokens or source.code_from(branch.body) != source.code_from(source.starts[tokens.start]):
        return None
    return source.code.rfind(b"\n", 0, source.starts[tokens.start]) + 1


def _jobs_for_hip(source: Source, branches: set[Branch]) -> Mapping[bytes, Mapping[object, Branch]]:
    """For each macro of CUDA's: what is done under its counterpart, in chains that have no other branch."""
    found: dict[bytes, dict[object, Branch]] = defaultdict(dict)
    for branch in sorted(branches, key=lambda branch: -branch.start):
        for name, counterparts in _COUNTERPARTS.items():
            if len(branch.chain) == 1 and any(each in branch.condition for each in counterparts):
                found[name].update(dict.fromkeys(_jobs(source, branch), branch))
    return found


def _rival(source: Source, chain: Chain, branch: Branch, jobs: Mapping[object, Branch]) -> Branch | None:
    """Two separate `#if`s are alternatives where they do the same job, and a build never took both."""
    if not jobs or len(chain) > 1 or "HIP" in branch.condition or branch.condition.lstrip().startswith("!"):
        return None
    return next((jobs[job] for job in _jobs(source, branch) if job in jobs), None)


def _jobs(source: Source, branch: Branch) -> Iterator[object]:
    """The macros that it defines, less their vendor's name, and the function that it starts or is in."""
    for directive in conditionals(source).directives_in(branch)[:32]:
        if directive.name == b"define" and (definition := parse_definition(directive.rest)):
            yield _FROM_THE_VENDOR_ON.sub("*", definition[0])
    first = source.code_from(branch.body)
    if first < source.code_from(branch.end):
        around = scopes(source).around(first)
        function = None if around.kind == "code" else function_in_statement(source, first)
        yield from [around.brace] if around.kind == "code" else [function.name] if function else []
