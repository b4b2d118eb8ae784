"""Marks the project's device functions that HIP may have too, such as atomicMax for float."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.catalog.rules import load_list
from hipgen.cxx.declarations import is_declared
from hipgen.cxx.scopes import scopes
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit

_FOR_THE_DEVICE = re.compile(rb"__device__|\b_*[A-Z][A-Z_]{2}\w*[^<>]*\Z")  # or a macro that may say so
# A quick look, since nearly every use of these names is a call.
_OF_TWO_VALUES = re.compile(rb"m(?:in|ax)\s*\(\s*(?:const\s+)?\w+[\s&]+\w+\s*,")
# Another file is unlikely to declare a function that has one of these.
_NOT_SHARED = frozenset({b"inline", b"static", b"__inline__", b"__forceinline__"})
_PREFERRED = b"HIPGEN_PREFERRED"


@rewrite(lambda _: load_list("own_overloads"))
def prefer_own_functions(file: File) -> Iterator[Edit]:
    return _preferred(file, file.find(load_list("own_overloads")), are_templates=False)


@rewrite()
def prefer_own_min_and_max(file: File) -> Iterator[Edit]:
    """HIP's are templates, and only a template collides with one."""
    may_have_one = b"template" in file.source.code and _OF_TWO_VALUES.search(file.source.code)
    return _preferred(file, file.find([b"min", b"max"]) if may_have_one else [], are_templates=True)


def _preferred(file: File, names: list[int], *, are_templates: bool) -> Iterator[Edit]:
    source = file.source
    for index in names:
        if file.tokens[index + 1] != b"(" or source.in_directive(index) or not is_declared(source, index):
            continue
        specifiers = source.lead(index)
        if (
            (b"template" in specifiers) == are_templates
            and _PREFERRED not in specifiers
            and (not are_templates or len(source.inside(index + 1)) == 2)
            and _FOR_THE_DEVICE.search(b" ".join(specifiers))
            and _may_meet_hips(file, index, are_templates=are_templates)
        ):
            yield file.insert_before(index, _PREFERRED + b" ", "language/project_overloads")


def _may_meet_hips(file: File, name: int, *, are_templates: bool) -> bool:
    """One in a namespace does through `using namespace`. It is marked if its definition stands alone."""
    source, blocks = file.source, scopes(file.source)
    if blocks.around(name).kind != "namespace" or are_templates:
        return blocks.around(name).kind == "global"
    mentions = source.find([file.tokens[name]])
    has_body = file.tokens[source.next_of(name, (b"{",))] == b"{"
    is_defined_here = has_body and not _NOT_SHARED.isdisjoint(source.lead(name))
    return is_defined_here and all(
        at == name or blocks.function_around(at) for at in mentions if _has_same_parameters(file, at, name)
    )


def _has_same_parameters(file: File, one: int, other: int) -> bool:
    """Going by the first word of each, which the parameters' names do not change."""
    first_words = [[file.tokens[each.start] for each in file.source.inside(at + 1)] for at in (one, other)]
    return first_words[0] == first_words[1]
