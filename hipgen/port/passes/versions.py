"""What `#if` lines see of CUDA's version and architecture."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx import macros
from hipgen.cxx.conditionals import Chain
from hipgen.port import older_branches
from hipgen.port.file import File
from hipgen.port.older_branches import ARCHITECTURE_MACRO, SPELLINGS, STEP
from hipgen.port.registry import Stage, rewrite
from hipgen.port.results import Edit, Place, Result, Site

_VERSIONS = (b"CUDA_VERSION", b"CUDART_VERSION")
_TOPIC = "version"


@rewrite(_VERSIONS)
def only_once_included(file: File) -> Iterator[Edit]:
    """The toolkit's headers define these, so `defined(CUDA_VERSION)` asks whether one was included by now."""
    for index in file.find_toolkit(_VERSIONS):
        if file.tokens[index] == b"CUDA_VERSION" and not file.context.sees_cuda_h:
            yield file.keep(index)
        elif macros.is_tested_for_definition(file.source, index):
            yield file.replace(index, b"HIP_INCLUDE_HIP_HIP_RUNTIME_API_H")


@rewrite([*_VERSIONS, b"__CUDA_ARCH__", b"__NVCC__"], stage=Stage.CHOOSE_BRANCHES)
def take_older_branches(file: File) -> Iterator[Result]:
    guards = list(older_branches.read_guards(file))
    lowered = file.context.lowered
    if lowered is None:
        lowered = older_branches.decide(guard for _, guard in guards)
    for blocked, guard in guards:
        chain, edits, sees = blocked.chain, [], []
        for macro, number in older_branches.lowest(guard.thresholds, lowered):
            text = b"HIPGEN_CUDA_%s_AS(%d)" % (
                b"ARCH" if macro == ARCHITECTURE_MACRO else b"VERSION",
                number - STEP,
            )
            tested = _tested(file, chain, SPELLINGS[macro])
            values = [index for index in tested if not macros.is_tested_for_definition(file.source, index)]
            edits += [file.replace(index, text, _TOPIC) for index in values]
            sees.append(f"a {macro} below {number}")
        if (
            guard.is_blocked
            and not sees
            and (name := older_branches.other_compilers_branch(file.source, blocked))
        ):
            text = b"HIPGEN_NOT_NVCC" if name == b"__NVCC__" else name
            edits += [file.replace(index, text, _TOPIC) for index in _tested(file, chain, (name.decode(),))]
            sees.append(f"no {name.decode()}")
        if edits:
            yield from edits
            reason = (
                "its usual branch" if guard.is_blocked else "another #if with the same test has a branch that"
            )
            message = f"this #if sees {' and '.join(sees)} on ROCm, because {reason} cannot be ported"
            yield Site(Place(file.source.line(chain[0].start)), "older-branch", "warning", message)


def _tested(file: File, chain: Chain, names: tuple[str, ...]) -> list[int]:
    wanted = {name.encode() for name in names}
    tokens = (index for branch in chain for index in file.source.tokens_of(branch.start, branch.body))
    return [index for index in tokens if file.tokens[index] in wanted and not file.is_edited(index)]
