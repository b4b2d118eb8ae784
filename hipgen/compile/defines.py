"""Translates the macros of a command line, as in `-DSTREAM=cudaStreamPerThread`."""

from __future__ import annotations

import os
import re

from hipgen.compile.command import Strings
from hipgen.compile.store import Store

# One line with a word in it, which is not inside a string. Other values need no translator.
_MAY_NAME_CUDA = re.compile(r'[^"\n]*[A-Za-z][^\n]*(?<!\\)')


def translate_defines(defines: Strings, store: Store) -> tuple[Strings, frozenset[str]]:
    """The same macros for HIP, and the compatibility headers that they need."""
    translated, topics = [], frozenset[str]()
    for define in defines:
        name, _, value = define.partition("=")
        if _MAY_NAME_CUDA.fullmatch(value):
            value, needed = _translate(value, store)
            topics |= needed
        translated.append(f"{name}={value}" if value else define)
    return tuple(translated), topics


def _translate(value: str, store: Store) -> tuple[str, frozenset[str]]:
    start = b"#define VALUE "
    source = start + os.fsencode(value)
    text, topics, _ = store.remember(
        ("define", source), lambda: store.porter.translate(source, frozenset(), frozenset())
    )
    return os.fsdecode((text or source).removeprefix(start)), topics
