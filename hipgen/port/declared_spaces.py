"""What a header says about the execution spaces of functions that another file may define."""

from __future__ import annotations

from hipgen.cxx.conditionals import conditionals
from hipgen.cxx.functions import Function, function_at
from hipgen.cxx.source import Source, Spans
from hipgen.cxx.spaces import device_prototypes, spaces_of

# A function's scope, its name, its parameters and its spaces, as they are spelled. A host function has none.
DeclaredSpaces = tuple[bytes, bytes, tuple[bytes, ...], bytes]


def declared_spaces(source: Source) -> frozenset[DeclaredSpaces]:
    """The device functions that the file declares without a body, and the overloads of their names."""
    prototypes = device_prototypes(source)
    # A declaration in one branch says nothing of a stand-in in another.
    chains = conditionals(source).chains if prototypes else ()
    alternatives = Spans((chain[0].start, chain[-1].end) for chain in chains if len(chain) > 1)
    return frozenset(
        (function.scope, function.name, function.parameters, spelled_spaces(source, function))
        for function in functions_named(source, {source.tokens[each.token] for each in prototypes})
        if not function.is_defined and source.starts[function.specifiers.start] not in alternatives
    )


def functions_named(source: Source, names: set[bytes]) -> list[Function]:
    found = (function_at(source, index) for index in source.find(names) if not source.in_directive(index))
    return [function for function in found if function]


def spelled_spaces(source: Source, function: Function) -> bytes:
    return b" ".join(source.tokens[at] for at in spaces_of(source, function))
