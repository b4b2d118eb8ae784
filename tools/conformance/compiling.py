"""Translates a tree of probes as a user would, and asks a HIP compiler and the report about it."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from hipgen.compile import Recipe

Place = tuple[str, int]

_MESSAGE = re.compile(
    r"^(?:In file included from )?([^:\n]+):(\d+):(?:\d+: (?:fatal )?(error|note): (.*))?$", re.M
)


def run(command: Sequence[str], folder: Path, *, check: bool = True) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "HIP_PLATFORM": "amd"}
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if check and result.returncode:
        raise RuntimeError(f"{' '.join(command)}\n{result.stderr[-6000:]}")
    return result


class Tree:
    """`files` are written to FOLDER/cuda, and their translation to FOLDER/hip."""

    def __init__(self, folder: Path, files: Mapping[str, str]) -> None:
        self.folder, self.names = folder, list(files)
        (folder / "cuda").mkdir(parents=True)
        for name, text in files.items():
            (folder / "cuda" / name).write_text(text)
        # This file gets the headers that any of the others needs.
        (folder / "cuda/all.cu").write_text("".join(files.values()))
        run([sys.executable, "-m", "hipgen", "hipify", "cuda", "-o", "hip"], folder)

    def hipcc(self, prefix: Sequence[str], prelude_of: str, architecture: str = "gfx90a") -> list[str]:
        """The command for the device pass, with the headers that the file `prelude_of` gets."""
        support = "hip/.hipgen-mirror"
        return [
            *(
                *prefix,
                "hipcc",
                "-xhip",
                f"--offload-arch={architecture}",
                "--cuda-device-only",
                "-std=c++17",
            ),
            *(
                "-w",
                "-ferror-limit=0",
                "-fno-spell-checking",
                "-fshow-overloads=best",
                "-fno-caret-diagnostics",
            ),
            *Recipe().flags(device=True),
            *("-isystem", f"{support}/include", "-include", f"{support}/sources/{prelude_of}.h"),
        ]

    def alike(self) -> list[list[str]]:
        """The files, in groups that get the same headers. Compiling a group is compiling each alone."""
        groups = defaultdict(list)
        for name in self.names:
            prelude = (self.folder / f"hip/.hipgen-mirror/sources/{name}.h").read_text()
            text = prelude + (self.folder / "hip" / name).read_text()
            groups[frozenset(re.findall(r"#include <.*>", text))].append(name)
        return list(groups.values())

    def errors(self, prefix: Sequence[str], names: Sequence[str], prelude_of: str) -> dict[Place, str]:
        """The first error of each line of these files. A missing header does not hide the other errors."""
        found: dict[Place, str] = {}
        remaining = list(names)
        while remaining:
            (self.folder / "unit.hip").write_text("".join(f'#include "hip/{name}"\n' for name in remaining))
            result = run(
                [*self.hipcc(prefix, prelude_of), "-fsyntax-only", "unit.hip"], self.folder, check=False
            )
            errors = _by_line(result.stderr, set(remaining))
            if result.returncode and not errors:
                raise RuntimeError(result.stderr[-6000:])
            found |= errors
            missing = [text.split("'")[1] for text in errors.values() if text.endswith("file not found")]
            if not missing:
                break
            # The compiler stopped there, so it runs again without the files that include this header.
            include = f"#include <{missing[0]}>"
            for name in remaining[:]:
                lines = (self.folder / "hip" / name).read_text().splitlines()
                if include in lines:
                    found[name, lines.index(include)] = f"'{missing[0]}' file not found"
                    remaining.remove(name)
        return found

    def generate_code(self, prefix: Sequence[str], left_out: Iterable[Place], architecture: str) -> None:
        """Compiles and links all other lines, which shows functions that are declared and not defined."""
        skipped = set(left_out)
        lines = [
            line
            for name in self.names
            for number, line in enumerate((self.folder / "hip" / name).read_text().splitlines()[1:], 1)
            if (name, number) not in skipped
        ]
        (self.folder / "unit.hip").write_text("\n".join(lines))
        run([*self.hipcc(prefix, "all.cu", architecture), "-O0", "-c", "unit.hip"], self.folder)


def reported(folder: Path, files: Mapping[str, str], rocm_version: str) -> set[Place]:
    """The lines of these files at which `hipgen report` has an error."""
    folder.mkdir()
    for name, text in {**files, "hipgen.toml": f'[report]\nrocm_version = "{rocm_version}"\n'}.items():
        (folder / name).write_text(text)
    command = [sys.executable, "-m", "hipgen", "report", "--format", "json", "--arch", "gfx90a"]
    result = run(command, folder, check=False)
    if result.returncode > 1:
        raise RuntimeError(result.stderr)
    findings = json.loads(result.stdout)["findings"]
    return {(finding["path"], finding["line"]) for finding in findings if finding["level"] == "error"}


def _by_line(output: str, names: set[str]) -> dict[Place, str]:
    """An error within a header belongs to the line that includes the header, or instantiates the template."""
    found: dict[Place, str] = {}
    including: Place | None = None
    unplaced = ""
    for path, number, kind, message in _MESSAGE.findall(output):
        name = os.path.basename(path)
        place = (name, int(number)) if name in names else None
        if not kind:
            including = place or including
            continue
        if kind == "error":
            unplaced, place = message, place or including
        if place and unplaced:
            found.setdefault(place, unplaced)
            unplaced = ""
        including = None
    return found
