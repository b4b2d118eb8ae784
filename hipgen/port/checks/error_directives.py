"""An `#error` in a file that asks which compiler, toolkit or GPU it is built for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.cxx.conditionals import conditionals
from hipgen.cxx.source import Source
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Place, Site

_ABOUT_THE_GPU = re.compile(r"CUDA|CUDNN|NVCC|HIP\b|HIP_|HIPCC|ROCM")
_LONGEST_MESSAGE = 100


def _may_refuse_rocm(source: Source, _: object) -> bool:
    if b"error" not in [directive.name for directive in source.directives]:
        return False
    return any(_ABOUT_THE_GPU.search(branch.condition) for branch in conditionals(source).branches)


@check(when=_may_refuse_rocm, on_hip=True)
def error_directives(file: File) -> Iterator[Site]:
    source = file.source
    for directive in source.directives:
        if directive.name == b"error":
            text = source.text[directive.end - len(directive.rest) : directive.end].decode(errors="replace")
            said = " ".join(text.replace("\\\n", "").split())[:_LONGEST_MESSAGE]
            place = Place(source.line(directive.start))
            yield Site(place, "error-directive", "error", f"ROCm's compiler reaches #error {said}".strip())
