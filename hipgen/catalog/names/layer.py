"""Mappings that go on top of the built-in table."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_NAME = re.compile(r"[A-Za-z_]\w*(?:::[A-Za-z_]\w*)*", re.ASCII)
_HEADER = re.compile(r"[\w.+/-]*(?:\.(?:h|hh|hpp|hxx|cuh|inl|inc)|\w/)", re.ASCII)
# hipify-torch keeps a header from matching inside longer text by adding what stands around it.
_AROUND_HEADER = re.compile(r'^(?:#?include\s*)?[<"]|[>"]$')


class Layer(NamedTuple):
    names: Mapping[str, str]
    headers: Mapping[str, str]


def sort_replacements(replacements: Iterable[tuple[str, str]]) -> tuple[Layer, list[str]]:
    """Split hipify-torch's replacements of text into names, headers and the keys that are neither."""
    names: dict[str, str] = {}
    headers: dict[str, str] = {}
    unusable: list[str] = []
    for old, new in replacements:
        old_header, new_header = _AROUND_HEADER.sub("", old), _AROUND_HEADER.sub("", new)
        old_name, new_name = old, new
        if old.endswith("::") and new.endswith("::"):
            old_name, new_name = old[:-2], new[:-2]
        # A line break would move the lines of the translated file.
        if _NAME.fullmatch(old_name) and new_name.strip() and new_name.isprintable():
            names[old_name] = new_name
        elif _HEADER.fullmatch(old_header) and _HEADER.fullmatch(new_header):
            headers[old_header] = new_header
        else:
            unusable.append(old)
    return Layer(names, headers), unusable
