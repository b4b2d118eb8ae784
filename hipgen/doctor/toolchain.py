"""Asks the CMake modules what they find, by configuring a scratch project."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from hipgen.base import executables
from hipgen.base.resources import TEMPLATES
from hipgen.catalog.presets import Preset
from hipgen.doctor.process import ProcessResult, run_tool, tool_timeout

Facts = Mapping[str, str]  # by the names that the modules give them: COMPILER, VERSION, PROBLEM, ...

_PROJECT = Path(__file__).parent / "scratch"
# The modules stop each tool themselves; this bounds the compiler checks that CMake runs without a limit.
_TOOLS_PER_RUN = 8


def discover(
    preset: Preset,
    *,
    architectures: Sequence[str] = (),
    libraries: Sequence[str] = (),
    declarations: str = "",
    thorough: bool = False,
) -> Facts:
    """What a build with `preset` would find. `thorough` also enables the language and finds `libraries`,
    which the CMake code of `declarations` describes."""
    cache = {
        # AUTO reports a problem where ON would stop at it.
        **{name: "AUTO" if value == "ON" else value for name, value in preset.cache.items()},
        "CMAKE_MAKE_PROGRAM": executables.ninja(),
        "MODULES": (TEMPLATES / "cmake").as_posix(),
        "BACKEND": preset.backend.upper(),
        "ARCHITECTURES": ";".join(architectures),
        "LIBRARIES": ";".join(libraries),
        "THOROUGH": str(thorough),
    }
    with tempfile.TemporaryDirectory(prefix="hipgen-doctor-", ignore_cleanup_errors=True) as build:
        Path(build, "libraries.cmake").write_text(declarations, encoding="utf-8")
        command = [executables.cmake(), "-G", "Ninja", "-S", str(_PROJECT), "-B", build]
        outcome = run_tool(
            [*command, *(f"-D{name}={value}" for name, value in cache.items())],
            seconds=tool_timeout() * _TOOLS_PER_RUN,
            environment={**executables.environment(), "HIPGEN_TOOL_TIMEOUT": str(tool_timeout())},
        )
        facts = {
            path.name: path.read_text(encoding="utf-8", errors="replace")
            for path in Path(build).glob("facts/*")
        }
    if outcome.failure and not facts.get("PROBLEM"):
        facts.update(_explain_failure(outcome, has_cxx="CXX_COMPILER" in facts))
    return facts


def items(facts: Facts, name: str) -> tuple[str, ...]:
    """A fact that is a CMake list."""
    return tuple(filter(None, facts.get(name, "").split(";")))


def _explain_failure(outcome: ProcessResult, *, has_cxx: bool) -> Facts:
    error = re.search(r"CMake Error[^\n]*\n((?:(?: .*)?\n)+)", outcome.output)
    detail = " ".join(error[1].split())[:240] if error else outcome.failure
    if not has_cxx:
        return {
            "PROBLEM": "no-cxx-compiler",
            "REASON": f"there is no working C++ compiler: {detail}",
            "REMEDY": "sudo apt install g++, or name a compiler with CXX",
        }
    return {
        "PROBLEM": "broken-compiler",
        "REASON": f"CMake cannot use the toolchain: {detail}",
        "REMEDY": "hipgen build with this --backend shows CMake's whole message",
    }
