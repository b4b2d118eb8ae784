"""Files that hold part of a command line."""

from __future__ import annotations

import os
import shlex

from hipgen.base.errors import InputError

DEEPEST = 20


def read_words(path: str, depth: int) -> list[str]:
    """`depth` counts the response files that led here."""
    if depth > DEEPEST:
        raise InputError("this file of options includes itself", code="bad-option", path=path)
    with open(path, "rb") as file:
        return split_words(os.fsdecode(file.read()).removeprefix("\ufeff"), path)


def split_words(text: str, path: str = "") -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        message = f"a quote is not closed in the options {text.strip()[:80]}"
        raise InputError(message, code="bad-option", remedy="close it", path=path) from None
