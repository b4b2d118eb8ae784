"""An `#error` in a file that asks which compiler, toolkit or GPU it is built for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.report.detect.subject import Subject
from hipgen.report.model import Place, Site

_ABOUT_THE_GPU = re.compile(r"CUDA|CUDNN|NVCC|HIP\b|HIP_|HIPCC|ROCM")
_ERROR = re.compile(rb"#[ \t]*error\b")
_LONGEST_MESSAGE = 100


def suspects(subject: Subject) -> bool:
    return _ABOUT_THE_GPU.search(" ".join(subject.facts.tested_macros)) is not None


def sites(subject: Subject) -> Iterator[Site]:
    if not suspects(subject) or not _ERROR.search(subject.source):
        return
    view = subject.original
    for directive in view.directives:
        if directive.name == b"error":
            text = view.text[directive.end - len(directive.rest) : directive.end].decode(errors="replace")
            said = " ".join(text.replace("\\\n", "").split())[:_LONGEST_MESSAGE]
            place = Place(view.line(directive.start))
            yield Site(place, "error-directive", "error", f"ROCm's compiler reaches #error {said}".strip())
