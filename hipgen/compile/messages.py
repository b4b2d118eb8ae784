"""Joins the compiler's messages with hipgen's findings."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from hipgen.compile.findings import Place, causes_of_errors
from hipgen.compile.prepare import Prepared

_COLOR = re.compile(r"\x1b\[[0-9;]*[mK]")
_HEADLINE = re.compile(r"(.+?):(\d+):(?:\d+:)? (fatal error|error|warning|note): ")
_CONTEXT = re.compile(r"In file included from |\s+from \S+:\d+[,:]$|\S.*: In ")
_SUMMARY = re.compile(r"\d+ (?:warning|error)s? .*generated|compilation terminated")


class _Message(NamedTuple):
    """An error or a warning, with the lines that lead to it and the notes that follow."""

    text: str
    is_error: bool
    places: list[Place]


def without_colors(text: str) -> str:
    return _COLOR.sub("", text)


def with_causes(said: str, prepared: Prepared) -> str:
    """The compiler's messages, with a finding in place of each error whose cause hipgen knows."""
    said = said.replace(prepared.copy, "") if prepared.copy else said
    causes = causes_of_errors(prepared)
    parts = []
    for message in _messages(said):
        known = [cause for place in message.places for cause in causes.get(place, ())]
        parts += [f"{cause}\n" for cause in known] if message.is_error and known else [message.text]
    # The passes for the host and for each GPU repeat one another.
    return "".join(dict.fromkeys(parts))


def _messages(said: str) -> Iterator[_Message]:
    lines: list[str] = []
    places: list[Place] = []
    is_error = False
    context: list[str] = []
    for line in said.splitlines(keepends=True):
        plain = without_colors(line)
        headline = _HEADLINE.match(plain)
        if not headline and _CONTEXT.match(plain):
            context.append(line)
        elif not _SUMMARY.match(plain):
            if (headline and headline[3] != "note") or plain.startswith(("clang", "cc1")):
                yield _Message("".join(lines), is_error, places)
                lines, places, is_error = [], [], bool(headline and "error" in headline[3])
            # A note on a candidate or a declaration does not say where the error is.
            if headline and (headline[3] != "note" or re.search("macro|inlined|instantiat", plain)):
                places.append((os.path.abspath(headline[1]), int(headline[2])))
            lines += [*context, line]
            context = []
    yield _Message("".join([*lines, *context]), is_error, places)
