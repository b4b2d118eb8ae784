"""nvcc gives a definition the `__host__ __device__` of its declaration. Clang wants to see it again."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from hipgen.cxx.conditionals import conditionals
from hipgen.cxx.functions import Function, function_at, function_in_statement
from hipgen.cxx.source import Source, Spans
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit

# A macro from another file is known only by its name.
_HINTS = (b"__device__", b"DEVICE", b"HD", b"CALLABLE")
_SPACE = re.compile(rb"__host__|__device__|(?:[A-Z_]+_)?(?:(?:HOST_?)?DEVICE|HD|CALLABLE)(?:_[A-Z_]+)?")


@rewrite()
def inherited_spaces(file: File) -> Iterator[Edit]:
    """Only for a declaration in the same file."""
    source = file.source
    functions = defaultdict(list)
    for index in source.find(set(_declared_for_the_device(source))):
        function = None if source.in_directive(index) else function_at(source, index)
        if function and not (function.is_defined and function.is_in_class):
            functions[function.scope, function.name, len(function.parameters)].append(function)
    # A declaration in one branch says nothing of a stand-in in another.
    chains = conditionals(source).chains if functions else ()
    alternatives = Spans((chain[0].start, chain[-1].end) for chain in chains if len(chain) > 1)
    for overloads in functions.values():
        declared = defaultdict(set)
        for function in overloads:
            if not function.is_defined and source.starts[function.specifiers.start] not in alternatives:
                declared[function.parameters].add(_spaces(source, function))
        for_any = set().union(*declared.values())
        # A definition may name its parameters otherwise, but one too many is an overload for the host.
        is_one_of_them = sum(function.is_defined for function in overloads) <= len(overloads) / 2
        for function in overloads:
            if function.is_defined and not _spaces(source, function):
                spaces = declared.get(function.parameters) or (for_any if is_one_of_them else set())
                if len(spaces) == 1 and b"" not in spaces:
                    yield file.insert_before(function.specifiers.start, min(spaces) + b" ")


def _spaces(source: Source, function: Function) -> bytes:
    tokens = source.tokens
    named = (
        at for at in function.specifiers if _SPACE.fullmatch(tokens[at]) and tokens[at + 1] not in b",<>"
    )
    return b" ".join(tokens[at] for at in named)


def _declared_for_the_device(source: Source) -> Iterator[bytes]:
    for hint in _HINTS:
        offset = source.code.find(hint)
        while offset >= 0:
            index = source.token_at(offset)
            if (
                _SPACE.fullmatch(source.tokens[index])
                and source.tokens[source.next_of(index, (b"{",))] == b";"
            ):
                function = function_in_statement(source, index)
                yield from [source.tokens[function.token]] if function else ()
            offset = source.code.find(hint, offset + 1)
