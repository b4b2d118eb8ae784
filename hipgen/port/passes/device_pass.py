"""Code that depends on which of the compiler's two passes reads it.

Each pass of nvcc checks only the functions of its own side. Clang checks all of them in both.
"""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx import macros
from hipgen.cxx.conditionals import Branch, Chain, conditionals
from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import Source
from hipgen.cxx.spaces import is_space, is_surely_for_the_host
from hipgen.port.declared_spaces import declared_spaces
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit

_ARCHITECTURE = b"__CUDA_ARCH__"
_BOTH = frozenset({b"__host__", b"__device__"})
_BOTH_SIDES = b"HIPGEN_BOTH_SIDES"
_TOPIC = "language/execution_spaces"
_BLOCKS = frozenset({b"if", b"else", b"for", b"while", b"do", b"switch", b"try", b"catch"})
_NO_CALLS = _BLOCKS | {b"return", b"sizeof"}


@rewrite([_ARCHITECTURE])
def spaces_in_both_passes(file: File) -> Iterator[Edit]:
    """A function that is `__host__ __device__` only under `__CUDA_ARCH__` is so in the host's pass too."""
    source, tokens = file.source, file.tokens
    for chain, tests in _chains(file) if b"__host__" in source.code else ():
        body = range(source.code_from(chain[0].body), source.code_from(chain[0].end))
        words = set(tokens[body.start : body.stop]) if len(body) == len(_BOTH) else set()
        if len(chain) == 1 and words == _BOTH and macros.is_tested_for_definition(source, tests[0]):
            yield file.replace(tests[0], b"__HIPCC__")
            continue
        by_branch = [list(_plain_macros(source, branch)) for branch in chain]
        bodies = {name: set(macros.rest_of_directive(source, name)) for names in by_branch for name in names}
        # Without `__host__` beside it, `__device__` may mark a table of which the host has its own copy.
        if any(_BOTH.issubset(set().union(*(bodies[name] for name in names))) for names in by_branch):
            marking = {tokens[name] for name, said in bodies.items() if b"__device__" in said}
            for name, said in bodies.items():
                if tokens[name] in marking and said.isdisjoint([b"__device__", _BOTH_SIDES]):
                    yield file.insert_after(name, b" " + _BOTH_SIDES, _TOPIC)


@rewrite([_ARCHITECTURE])
def device_branch_of_a_host_function(file: File) -> Iterator[Edit]:
    """It is never compiled into a program, and Clang would refuse its calls of device functions."""
    for chain, tests in _chains(file):
        first, end = file.source.code_from(chain[0].body), file.source.code_from(chain[-1].end)
        if (
            first < end
            and _is_in_host_function(file, first, chain)
            and _calls(file.source, range(first, end))
        ):
            yield from (file.replace(test, b"HIPGEN_NOT_NVCC") for test in tests)


def _chains(file: File) -> Iterator[tuple[Chain, list[int]]]:
    """Those that test the architecture, each with the tokens that do."""
    source = file.source
    for chain in conditionals(source).chains:
        branches = (branch for branch in chain if _ARCHITECTURE in branch.directive.rest)
        conditions = (index for branch in branches for index in source.tokens_of(branch.start, branch.body))
        if tests := [index for index in conditions if source.tokens[index] == _ARCHITECTURE]:
            yield chain, tests


def _plain_macros(source: Source, branch: Branch) -> Iterator[int]:
    """The names of those without parameters."""
    for directive in conditionals(source).directives_in(branch):
        words = source.tokens_of(directive.start, directive.end) if directive.name == b"define" else range(0)
        if len(words) > 2 and source.code[source.end(words[2]) :][:1] != b"(":
            yield words[2]


def _is_in_host_function(file: File, index: int, chain: Chain) -> bool:
    source, blocks = file.source, scopes(file.source)
    function, block = blocks.function_around(index), blocks.around(index)
    if function is None or source.starts[function.brace] > chain[0].start:
        return False
    while block.brace != function.brace:
        # Any other block may be a lambda or a local class for the device, also through a macro.
        head = blocks.head(block)
        if source.arounds[block.brace] != blocks.around(block.brace).brace or (
            head and head[0] not in _BLOCKS
        ):
            return False
        block = blocks.around(block.brace)
    if source.has_directive_between(function.head.start, function.brace):
        return False
    # A definition can get its spaces from a declaration or a template.
    declared = {name for _, name, _, _ in declared_spaces(source) | file.context.declared_spaces}
    inherits = not declared.isdisjoint(blocks.head(function)) or blocks.head(function)[1:3] == [b"<", b">"]
    return (
        not inherits and b"operator" not in blocks.head(function) and is_surely_for_the_host(source, function)
    )


def _calls(source: Source, code: range) -> bool:
    tokens = source.tokens
    if any(is_space(tokens[at]) for at in code):
        return False
    return any(tokens[at + 1] == b"(" and is_word(tokens[at]) and tokens[at] not in _NO_CALLS for at in code)
