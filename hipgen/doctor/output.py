"""Doctor's sections as text and as JSON."""

from __future__ import annotations

import dataclasses
import json
from collections import Counter
from collections.abc import Iterator, Sequence

from hipgen.base.diagnostics import printable
from hipgen.catalog.backends import BACKENDS
from hipgen.catalog.presets import PRESETS
from hipgen.doctor.model import Driver, Gpu, NeededLibrary, Section

_LABEL_WIDTH = 11


def is_backend(section: Section) -> bool:
    return section.preset in BACKENDS


def as_json(sections: Sequence[Section]) -> str:
    document: dict[str, list[dict[str, object]]] = {"backends": [], "presets": []}
    for section in sections:
        fields = dataclasses.asdict(section)
        kind = "backend" if is_backend(section) else "preset" if section.preset in PRESETS else "command"
        verdict = {"can_build": section.can_build, "can_run": section.can_run}
        document.setdefault(f"{kind}s", []).append({kind: fields.pop("preset"), **verdict, **fields})
    return json.dumps(document, indent=2)


def as_text(sections: Sequence[Section]) -> str:
    return "\n\n".join("\n".join(map(printable, _lines(section))) for section in sections)


def _lines(section: Section) -> Iterator[str]:
    yield f"{section.preset}: {_verdict(section)}"
    for label, text in _rows(section):
        for index, line in enumerate(text):
            yield f"  {'' if index else label:{_LABEL_WIDTH}}{line}"


def _verdict(section: Section) -> str:
    if section.can_build:
        return "builds and runs" if section.can_run else "builds, but does not run here"
    return "does not build, though its programs would run" if _could_run(section) else "does not build"


def _could_run(section: Section) -> bool:
    return section.can_run and bool(section.devices)


def _rows(section: Section) -> Iterator[tuple[str, Sequence[str]]]:
    # An extra preset shows its toolchain only where that works, and shares the rest with a backend.
    if is_backend(section) or section.can_build:
        if compiler := section.compiler:
            yield "compiler", [f"{compiler.name} {compiler.version}, {compiler.path}"]
        if toolkit := section.toolkit:
            yield "toolkit", [f"{toolkit.name} {toolkit.version}, {toolkit.root}"]
    if is_backend(section):
        yield "looked in", _joined(section.searched)
        yield "targets", _joined([_spelled(name) for name in section.architectures])
        yield "libraries", [_library(library) for library in section.libraries]
        if section.preset != "cpu":
            yield "driver", [_driver(section.driver)]
            counts = Counter(map(_device, section.devices))
            yield "devices", [f"{n} x {text}" if n > 1 else text for text, n in counts.items()] or ["none"]
    for finding in section.findings:
        yield finding.level, [f"{finding.message} [{finding.code}]"]
        yield "  remedy", finding.remedy.splitlines()


def _joined(words: Sequence[str]) -> list[str]:
    return [", ".join(words)] if words else []


def _spelled(architecture: str) -> str:
    return f"sm_{architecture}" if architecture[:1].isdigit() else architecture


def _library(library: NeededLibrary) -> str:
    state = {True: library.path or "found", False: "missing", None: "not looked for"}[library.found]
    return f"{library.name}{' (optional)' if library.optional else ''}: {state}"


def _driver(driver: Driver | None) -> str:
    if driver is None:
        return "none"
    limit = f", for CUDA up to {driver.cuda_version}" if driver.cuda_version else ""
    return f"{driver.name} {driver.version}".strip() + limit


def _device(device: Gpu) -> str:
    memory = f"{device.memory_mib / 1024:.1f} GiB" if device.memory_mib else ""
    return ", ".join(filter(None, [device.name, device.target, memory]))
