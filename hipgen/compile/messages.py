"""Joins the compiler's messages with hipgen's findings."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.errors import InputError
from hipgen.compile.prepare import Prepared
from hipgen.compile.session import Session

_COLOR = re.compile(r"\x1b\[[0-9;]*[mK]")
_HEADLINE = re.compile(r"(.+?):(\d+):(?:\d+:)? (fatal error|error|warning|note): ")
_CONTEXT = re.compile(r"In file included from |\s+from \S+:\d+[,:]$|\S.*: In ")
_SUMMARY = re.compile(r"\d+ (?:warning|error)s? .*generated|compilation terminated")
_UNKNOWN_FLAG = re.compile(r"error: (?:unknown argument:?|unsupported option) '([^']+)'")
_LINE_MARKER = re.compile(rb'# (\d+) "(.*)"')
# GCC's flags that Clang lacks, and that change what a program computes.
_CHANGES_RESULTS = re.compile(r"-f(?:single-precision-constant|cx-|excess-precision|short-double)")

Place = tuple[str, int]


class _Message(NamedTuple):
    """An error or a warning, with the lines that lead to it and the notes that follow."""

    text: str
    is_error: bool
    places: list[Place]


def unknown_flags(messages: str, arguments: Sequence[str]) -> list[str]:
    return [
        flag for flag in dict.fromkeys(_UNKNOWN_FLAG.findall(_COLOR.sub("", messages))) if flag in arguments
    ]


def about_dropped_flags(flags: Sequence[str], source: str) -> list[Diagnostic]:
    for flag in filter(_CHANGES_RESULTS.match, flags):
        message = f"{flag} changes results, and Clang, which compiles this file's host code, does not have it"
        raise InputError(message, code="unsupported-option", remedy="build without it", path=source)
    message = f"Clang compiles this file's host code, and does so without {' '.join(flags)}, which it lacks"
    return [Diagnostic(source, 0, "warning", "dropped-option", message)]


def with_findings(status: int, said: str, prepared: Prepared, session: Session) -> tuple[int, str]:
    """The exit status and messages of a compile, with the findings of the lines that were compiled."""
    said = said.replace(prepared.copy, "") if prepared.copy else said
    if session.is_dry_run or not (said or prepared.findings):
        return status, said
    # The passes for the host and for each GPU repeat one another.
    messages = list({message.text: message for message in _messages(said)}.values())
    findings: dict[Place, list[Diagnostic]] = {}
    for finding in prepared.findings:
        findings.setdefault((os.path.abspath(finding.path), finding.line), []).append(finding)
    parts, shown = [], set()
    for message in messages:
        at_places = (finding for place in message.places for finding in findings.get(place, ()))
        causes = [finding for finding in at_places if finding.level == "error"] if message.is_error else []
        parts += [f"{cause}\n" for cause in causes if cause not in shown] if causes else [message.text]
        shown.update(causes)
    if rest := [each for each in prepared.findings if each not in shown and "-w" not in prepared.arguments]:
        live = _compiled_lines(prepared, {os.path.abspath(each.path) for each in rest})
        for finding in (each for each in rest if (os.path.abspath(each.path), each.line) in live):
            # What the compiler took can only go wrong when it runs, which is no reason to stop a build.
            parts.append(f"{finding._replace(level='warning') if finding.level == 'error' else finding}\n")
    return status, "".join(parts)


def _messages(said: str) -> Iterator[_Message]:
    lines: list[str] = []
    places: list[Place] = []
    is_error = False
    context: list[str] = []
    for line in said.splitlines(keepends=True):
        plain = _COLOR.sub("", line)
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


def _compiled_lines(prepared: Prepared, paths: set[str]) -> set[Place]:
    """The lines of these files that the preprocessor keeps in any pass."""
    result = subprocess.run([*prepared.arguments, "-E", "-dD", "-o", "-"], capture_output=True, check=False)
    live = set()
    path, number = "", 0
    for line in result.stdout.split(b"\n"):
        if line.startswith(b"# ") and (marker := _LINE_MARKER.match(line)):
            number, path = int(marker[1]), os.path.abspath(os.fsdecode(marker[2]))
            continue
        if path in paths and line.strip():
            live.add((path, number))
        number += 1
    return live
