"""`__shared__` objects, which nvcc leaves unconstructed."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

from hipgen.cxx.declarations import Declarator, declarators
from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import after_template_arguments, scopes
from hipgen.cxx.source import Source
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit

_CONSTRUCTED = frozenset({b"dim3", b"complex", b"pair", b"tuple", b"optional"})
_TYPE_NAMERS = frozenset({b"typedef", b"using", b"typename", b"class"})


@rewrite([b"__shared__"])
def shared_without_constructor(file: File) -> Iterator[Edit]:
    """nvcc does not run the constructor of a `__shared__` object, and Clang refuses a type that has one."""
    source, tokens = file.source, file.tokens
    may_have_constructor = cache(partial(_may_have_constructor, source))
    for index in file.find([b"__shared__"]):
        is_plain = source.lead(index) in ([], [b"static"]) and scopes(source).function_around(index)
        name, end = _type_after(source, index) if is_plain else (0, 0)
        variables = list(declarators(source, end)) if name and may_have_constructor(tokens[name]) else []
        if (
            len(variables) == 1
            and variables[0].name == end + 1
            and tokens[variables[0].after] == b";"
            and all(tokens[extent + 1] != b"]" for extent in variables[0].extents)
            and not source.has_directive_between(index, variables[0].after)
            and not _is_in_a_copying_lambda(source, variables[0].name)
        ):
            yield from _as_storage(file, index, variables[0])


def _type_after(source: Source, index: int) -> tuple[int, int]:
    """For `a::b<c>`, the token of `b` and the last token."""
    tokens, name = source.tokens, index + 1 + (source.tokens[index + 1] == b"::")
    while is_word(tokens[name]):
        following = after_template_arguments(source, name + 1)
        if tokens[following] != b"::":
            return name, following - 1
        name = following + 1
    return 0, 0


def _may_have_constructor(source: Source, name: bytes) -> bool:
    """A class from a header is known only by the capital that its name starts with."""
    tokens = source.tokens
    if name in _CONSTRUCTED:
        return True
    mentions = source.find([name])
    if any(tokens[at - 1] in (b"struct", b"class") and tokens[at + 1] in (b"{", b":") for at in mentions):
        return True
    is_alias = any(tokens[at - 1] in _TYPE_NAMERS or source.lead(at)[:1] == [b"typedef"] for at in mentions)
    is_class_like = name[:1].isupper() and not name.isupper()
    return is_class_like and not is_alias and name != b"TempStorage"


def _is_in_a_copying_lambda(source: Source, name: int) -> bool:
    """There Clang would take the reference for one to a constant."""
    blocks, end = scopes(source), source.partners[source.arounds[name]]
    for use in (at for at in range(name + 1, end) if source.tokens[at] == source.tokens[name]):
        block = blocks.around(use)
        while block.brace > name:
            if any(source.tokens[at : at + 2] == [b"[", b"="] for at in block.head):
                return True
            block = blocks.around(block.brace)
    return False


def _as_storage(file: File, shared: int, variable: Declarator) -> Iterator[Edit]:
    yield file.insert_before(shared + 1, b"HIPGEN_UNCONSTRUCTED((", "language/uninitialized_storage")
    yield file.insert_after(variable.name - 1, b"),")
    yield file.insert_after(variable.name, b", " if variable.extents else b",)")
    if variable.extents:
        yield file.insert_before(variable.after, b")")
