"""In device code, nvcc accepts `object.send<3>(x)` even where a template hides the object's type."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import Scopes, after_template_arguments, outside_brackets, scopes
from hipgen.cxx.source import MEMBER_ACCESS, Source
from hipgen.cxx.spaces import is_space
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit

# With one of these between them, the angle brackets may be two comparisons.
_JOINING = frozenset(b"&& || & | ^ ? = == != and or".split())


@rewrite()
def missing_template_keyword(file: File) -> Iterator[Edit]:
    """The keyword is allowed where the type is known, too."""
    source, tokens = file.source, file.tokens
    for opener in _angle_brackets(source) if b"template" in source.code else ():
        name = opener - 1
        is_member = (
            tokens[name - 1] in MEMBER_ACCESS and is_word(tokens[name]) and tokens[name] != b"operator"
        )
        if (
            is_member
            and _is_call_of_template(source, opener)
            and _is_in_device_template(scopes(source), name)
        ):
            yield file.insert_before(name, b"template ")


def _angle_brackets(source: Source) -> Iterator[int]:
    index = 0
    with suppress(ValueError):
        while True:
            index = source.tokens.index(b"<", index + 1, source.first_directive)
            yield index


def _is_call_of_template(source: Source, opener: int) -> bool:
    tokens, call = source.tokens, after_template_arguments(source, opener)
    if tokens[call] != b"(" or tokens[opener + 1] == b"<":
        return False
    between = {tokens[at] for at in outside_brackets(source, range(opener, call))}
    # In `f(a.x < b, c > (d))` the comma may part two arguments.
    may_be_two = b"," in between and tokens[source.arounds[opener]] != b"{" and len(source.inside(call)) == 1
    return not may_be_two and _JOINING.isdisjoint(between)


def _is_in_device_template(blocks: Scopes, index: int) -> bool:
    block = blocks.function_around(index)
    if block is None or not any(map(is_space, blocks.head(block))):
        return False
    while block.brace and b"template" not in blocks.head(block):
        block = blocks.around(block.brace)
    return bool(block.brace)
