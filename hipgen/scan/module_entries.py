"""Finds where a file starts a Python module, and what decides that module's name."""

from __future__ import annotations

import re
from collections.abc import Sequence

from hipgen.cxx import lexer

MACROS = frozenset({b"PYBIND11_MODULE", b"NB_MODULE"})
_BY_MACRO = re.compile(rb"\b(PYBIND11|NB)_MODULE\s*\(\s*(\w+)")
_BY_FUNCTION = re.compile(r"PyInit_(?<!\SPyInit_)(\w+)")
_ENTRY = re.compile(rb"\b(?:PYBIND11|NB)_MODULE\s*\(\s*(\w+)|\bPyInit_(\w+)\s*\([^(){};]*\)\s*[{#]")
_DECIDING = (b"if", b"elif", b"else", b"endif", b"define", b"undef")


def find(
    code: bytes, body: bytes, sure_words: set[bytes], all_words: set[bytes], exports: Sequence[str]
) -> tuple[tuple[str, str] | None, bytes]:
    """The binding library with the first name; and, if directives choose the name, a text of just those.

    In that text each name stands on a line of its own, where the file has it.
    """
    by_macro = _BY_MACRO.findall(body) if all_words & MACROS else []
    # A single entry under an `#if` is a binding that a build may ask for. Several are alternatives.
    if by_macro and (sure_words & MACROS or len(by_macro) > 1):
        module = "nanobind" if by_macro[0][0] == b"NB" else "pybind11", by_macro[0][1].decode()
    elif by_function := _BY_FUNCTION.search(" ".join(exports)):
        module = "cpython", by_function[1]
    else:
        return None, b""
    directives = lexer.directives(code)
    entries = [(found.start(), found[1] or found[2]) for found in _ENTRY.finditer(code)]
    names = {name for _, name in entries}
    defined = {word for each in directives if each.name == b"define" for word in each.rest.split()[:1]}
    if len(names) < 2 and names.isdisjoint(defined):
        return module, b""
    lines = [
        (each.start, b"#%s %s" % (each.name, each.rest.strip()))
        for each in directives
        if each.name.startswith(_DECIDING)
    ]
    return module, b"\n".join(line for _, line in sorted([*lines, *entries])) + b"\n"
