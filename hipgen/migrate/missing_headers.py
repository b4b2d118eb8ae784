"""What `configure` says of the includes that neither the tree nor a known library has."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.phrases import some
from hipgen.migrate.old_build import read_start
from hipgen.plan.missing_headers import MissingHeader, find_missing_headers
from hipgen.plan.project import Project

_BLANK = re.compile(rb"@(\w+)@|\$\{(\w+)\}|#\s*(?:cmakedefine(?:01)?|mesondefine)\s+(\w+)")
_USES_CUDA = re.compile(rb"\bcuda[A-Z]\w+|include\s*[<\"]cuda")


def missing_headers(project: Project) -> Iterator[Diagnostic]:
    unknown = []
    for header in find_missing_headers(project, project.plan.targets):
        if header.outside:
            yield from _untranslated(project, header)
        elif header.template:
            yield _generated(project, header)
        else:
            unknown.append(header)
    if unknown:
        message = (
            f"neither the tree nor a library that hipgen knows has {some([h.spelling for h in unknown])}"
        )
        remedy = "declare its library under [libraries], or say how to make it under [generate]"
        yield Diagnostic(*unknown[0].places[0], "note", "header-not-in-tree", message, remedy)


def _generated(project: Project, header: MissingHeader) -> Diagnostic:
    found = _BLANK.findall(read_start(project, header.template))
    blanks = list(dict.fromkeys(b"".join(groups).decode() for groups in found))
    message = f"{header.spelling} is missing: the old build makes it from {header.template}"
    remedy = f'add template = "{header.template}" under [generate."{header.template.rpartition(".")[0]}"]'
    remedy += f", and fill in {some(blanks)} under its 'values'" if blanks else ""
    return Diagnostic(*header.places[0], "warning", "generated-header", message, remedy)


def _untranslated(project: Project, header: MissingHeader) -> Iterator[Diagnostic]:
    path = header.outside
    if project.plan.on("rocm") and (path.endswith(".cuh") or _USES_CUDA.search(read_start(project, path))):
        message = f"{header.spelling} uses CUDA but is outside the tree, so ROCm targets get it untranslated"
        remedy = "copy its folder into the tree"
        yield Diagnostic(*header.places[0], "warning", "outside-include", message, remedy)
