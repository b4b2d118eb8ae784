"""Spellings that compile on ROCm and mean something else there, which no rewrite can mend."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.catalog.knowledge import listed
from hipgen.port.text import NEAR, before
from hipgen.report.aim import Aim
from hipgen.report.detect.subject import Subject
from hipgen.report.model import Site

WORDS = listed("renumbered_enums") | listed("vector_types") | listed("wave_wide")

_C_CAST = re.compile(rb"\s*\)\s*(?!const\b|noexcept\b|override\b)[\w(!]")
_NAMED_CAST = re.compile(rb"static_cast\s*<\Z")
_OPERATOR_TEMPLATE = re.compile(
    rb"template\s{0,9}<([^;{}]{1,300}?)>[^;{}()]{1,300}\boperator\s{0,9}(?:[-+*/%&|^]=?|[=!]=)\s{0,9}"
    rb"\(\s{0,9}(?:const\s{1,9})?(\w+)[\s&]{1,9}\w+\s{0,9},"
)
_TYPE_PARAMETER = re.compile(rb"(?:class|typename)\s+(\w+)\s*(?:,|\Z)")


def sites(subject: Subject, aim: Aim) -> Iterator[Site]:
    if subject.is_hip:
        return
    if enums := subject.words & listed("renumbered_enums"):
        yield from _numbered(subject, enums)
    if not subject.words.isdisjoint(listed("vector_types")) and b"operator" in subject.source:
        yield from _operator_templates(subject)
    wide = subject.words & listed("wave_wide")
    for word in subject.original.words(wide) if wide and aim.has_wide_waves() else ():
        message = f"{word.text.decode()} is hipCUB's, and stripes over 64 lanes on a 64-lane wave"
        yield Site(subject.original.place(word.start), "wave-stripes", "warning", message, device_only=True)


def _numbered(subject: Subject, enums: frozenset[str]) -> Iterator[Site]:
    view = subject.original
    for word in view.words(enums):
        lead = before(view.code, word.start)
        if _NAMED_CAST.search(lead) or (
            lead.endswith(b"(") and _C_CAST.match(view.code, word.end, word.end + NEAR)
        ):
            message = f"a number is cast to {word.text.decode()}, whose enumerators have other values on ROCm"
            yield Site(view.place(word.start), "enum-value", "warning", message)


def _operator_templates(subject: Subject) -> Iterator[Site]:
    view = subject.original
    for found in _OPERATOR_TEMPLATE.finditer(view.code):
        if (
            found[2] in _TYPE_PARAMETER.findall(found[1])
            and view.blocks.around(found.start()).kind != "class"
        ):
            message = "for float4 and its kind, HIP's element-wise operator is called and not this template"
            yield Site(view.place(found.start(2)), "vector-operator", "warning", message)
