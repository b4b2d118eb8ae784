"""nvcc merges the execution spaces of a function's declarations. Clang wants the same ones on each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from hipgen.cxx.functions import Function, function_in_statement
from hipgen.cxx.source import Source
from hipgen.cxx.spaces import spaces_of
from hipgen.port.declared_spaces import declared_spaces, functions_named, spelled_spaces
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit

_KEYWORDS = frozenset({b"__host__", b"__device__", b"__global__"})


@rewrite()
def inherited_spaces(file: File) -> Iterator[Edit]:
    """A definition without a space gets those of its declaration, in this file or in a header."""
    source = file.source
    declarations = defaultdict(list)
    for scope, name, parameters, spaces in declared_spaces(source) | file.context.declared_spaces:
        declarations[scope, name, len(parameters)].append((parameters, spaces))
    words = {
        b"operator" if name.startswith(b"operator") and not name.decode().isidentifier() else name
        for _, name, _ in declarations
    }
    definitions = defaultdict(list)
    for function in functions_named(source, {word.lstrip(b"~") for word in words}):
        if function.is_defined and not function.is_in_class and not _is_instance(source, function):
            definitions[function.scope, function.name, len(function.parameters)].append(function)
    for key, overloads in definitions.items():
        declared = declarations.get(key, [])
        # A definition may name its parameters otherwise, but one too many is an overload for the host.
        for_any = {spaces for _, spaces in declared} if len(overloads) <= len(declared) else set()
        for function in overloads:
            found = {
                spaces for parameters, spaces in declared if parameters == function.parameters
            } or for_any
            if len(found) == 1 and b"" not in found and not spaces_of(source, function):
                yield file.insert_before(function.specifiers.start, min(found) + b" ")


@rewrite()
def spaces_of_instances(file: File) -> Iterator[Edit]:
    """An explicit specialisation or instantiation gets the spaces of its template."""
    source, tokens = file.source, file.tokens
    starts = (at for at in source.find([b"template"]) if tokens[at + 1] != b"<" or tokens[at + 2] == b">")
    found = (function_in_statement(source, at) for at in starts if source.begins[at] in (at, at - 1))
    instances = [
        each for each in found if each and not source.in_directive(each.token) and _is_instance(source, each)
    ]
    templates = defaultdict(set)
    for function in functions_named(source, {tokens[each.token] for each in instances}):
        if not _is_instance(source, function) and (
            function.is_in_class or b"template" in source.lead(function.token)
        ):
            templates[function.scope, function.name].add(spelled_spaces(source, function))
    for scope, name, _, spaces in file.context.declared_spaces if instances else ():
        templates[scope, name].add(spaces)
    for instance in instances:
        spellings = templates[instance.scope, instance.name]
        if len(spellings) == 1 and b"" not in spellings:
            yield from _with_spaces(file, instance, min(spellings).split())


def _is_instance(source: Source, function: Function) -> bool:
    lead = [word for word in source.lead(function.token)[:4] if word != b"extern"]
    return lead[:1] == [b"template"] and (lead[1:2] != [b"<"] or lead[2:3] == [b">"])


def _with_spaces(file: File, instance: Function, wanted: list[bytes]) -> Iterator[Edit]:
    """One that has a macro of its own is left alone, since that may say the same."""
    present = {file.tokens[at]: at for at in spaces_of(file.source, instance)}
    if not present.keys() <= _KEYWORDS.union(wanted):
        return
    if wanted == [b"__device__"] and b"__host__" in present:
        yield file.replace(present[b"__host__"], b"")
    if missing := [word for word in wanted if word not in present]:
        start = instance.specifiers.start
        while file.tokens[start] in (b"extern", b"template"):  # those of an instantiation
            start += 1
        yield file.insert_before(start, b" ".join(missing) + b" ")
