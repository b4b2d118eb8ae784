from __future__ import annotations

import os
import re
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

from hipgen import architectures, executables, layout
from hipgen.architectures import Architecture
from hipgen.commands.configure import configure
from hipgen.errors import InputError
from hipgen.presets import PRESETS, Preset
from hipgen.settings.checks import NOT_IN_A_PATH
from hipgen.settings.model import GPU_BACKENDS


def run(arguments: Namespace) -> int:
    root: Path = arguments.directory
    unsafe = NOT_IN_A_PATH.search(root.as_posix().removeprefix(root.drive))
    if unsafe:
        message = f"CMake cannot build in a folder whose path holds {unsafe[0]!a}"
        raise InputError(message, code="unbuildable-name", remedy="move the project", path=str(root))
    wanted = [architectures.resolve(name) for name in arguments.arch]
    _refuse_unused(wanted, arguments.backend)
    configure(root)

    results: dict[str, str] = {}
    names = list(dict.fromkeys(arguments.backend)) or _usable_backends(wanted, results)
    failed = False
    for name in names:
        if failed and not arguments.keep_going:
            results[name] = "not tried; --keep-going goes on after a failure"
            continue
        print(f"\n== {name} ==", flush=True)
        succeeded, results[name] = _build(root, PRESETS[name], wanted, arguments)
        failed |= not succeeded
    print()
    for name in sorted(results, key=list(PRESETS).index):
        print(f"{name}: {results[name]}")
    return 1 if failed else 0


def _refuse_unused(wanted: list[Architecture], backends: list[str]) -> None:
    vendors = {PRESETS[name].vendor for name in backends}
    for architecture in wanted:
        if backends and architecture.backend and architecture.backend not in vendors:
            message = f"--arch {architecture.name} is for {architecture.backend}, which is not being built"
            raise InputError(message, code="usage", remedy=f"add --backend {architecture.backend}")


def _usable_backends(wanted: list[Architecture], results: dict[str, str]) -> list[str]:
    """One that `--arch` names was asked for, and so fails if its toolchain is missing."""
    from hipgen.doctor import missing_toolchain

    usable = ["cpu"]
    for backend in GPU_BACKENDS:
        is_asked_for = any(each.backend == backend for each in wanted)
        for_any_vendor = [each.name for each in wanted if not each.backend]
        why_not = None if is_asked_for else missing_toolchain(backend, for_any_vendor)
        if why_not:
            results[backend] = f"left out: {why_not}"
        else:
            usable.append(backend)
    return usable


def _build(root: Path, preset: Preset, wanted: list[Architecture], arguments: Namespace) -> tuple[bool, str]:
    source = root / layout.GENERATED if (root / layout.GENERATED / layout.CMAKE_LISTS).exists() else root
    folder, cache = _build_folder(root, preset)
    is_fresh = Path(cache.get("CMAKE_HOME_DIRECTORY", "")) != source
    generator = os.environ.get("CMAKE_GENERATOR", "Ninja") if is_fresh else cache.get("CMAKE_GENERATOR", "")
    variables = {**preset.cache, "HIPGEN_KEEP_GOING": "ON" if arguments.keep_going else "OFF"}
    chosen = [each.name for each in wanted if each.backend in ("", preset.vendor)]
    if chosen and preset.architectures_variable:
        variables[preset.architectures_variable] = ";".join(chosen)
    variables |= dict(variable.partition("=")[::2] for variable in arguments.variables)

    cmake, shown = executables.cmake(), os.path.relpath(folder)
    is_ready = not is_fresh and any((folder / name).exists() for name in ("build.ninja", "Makefile"))
    if not is_ready or any(cache.get(name) != value for name, value in variables.items()):
        command = [cmake, "-S", str(source), "-B", str(folder)]
        if is_fresh:
            command += ["--fresh", "-G", generator]
            command += [f"-DCMAKE_MAKE_PROGRAM={executables.ninja()}"] if "Ninja" in generator else []
        if not _run([*command, *(f"-D{name}={value}" for name, value in variables.items())]):
            _forget_configuration(folder)
            return False, "CMake could not configure it; 'hipgen doctor' may say why"

    command = [cmake, "--build", str(folder)]
    if arguments.jobs or ("Ninja" not in generator and "CMAKE_BUILD_PARALLEL_LEVEL" not in os.environ):
        command += ["--parallel", str(arguments.jobs or os.cpu_count() or 1)]
    if arguments.keep_going:
        command += (
            ["--", "-k", "0"] if "Ninja" in generator else ["--", "-k"] if "Makefiles" in generator else []
        )
    is_built = _run(command)
    tests_pass = True
    if arguments.test and (is_built or arguments.keep_going):
        tests_pass = _run([executables.ctest(), "--test-dir", str(folder), "--output-on-failure"])
    if not is_built:
        return False, "the build failed" + (
            "; 'hipgen report' lists what cannot port" if preset.backend == "rocm" else ""
        )
    return tests_pass, f"built in {shown}" + ("" if tests_pass else ", but tests failed")


def _build_folder(root: Path, preset: Preset) -> tuple[Path, dict[str, str]]:
    """`build/PRESET` with its cache, unless that is a build of the user's own CMake."""
    folder = root / layout.BUILD / preset.name
    cache = _read_cache(folder)
    is_users = (
        (root / layout.GENERATED / layout.CMAKE_LISTS).exists() and cache and "HIPGEN_KEEP_GOING" not in cache
    )
    if is_users:
        folder = root / layout.BUILD / f"hipgen-{preset.name}"
        print(
            f"build/{preset.name} is another build's, so this one is in build/{folder.name}", file=sys.stderr
        )
    return folder, _read_cache(folder)


def _read_cache(folder: Path) -> dict[str, str]:
    path = folder / "CMakeCache.txt"
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    return dict(re.findall(r"^([\w.+-]+):\w+=(.*)$", text, re.MULTILINE))


def _forget_configuration(folder: Path) -> None:
    """The cache now has the new settings and the build files the old, so they must not count as ready."""
    for name in ("build.ninja", "Makefile"):
        (folder / name).unlink(missing_ok=True)


def _run(command: list[str]) -> bool:
    return subprocess.run(command, env=executables.environment(), check=False).returncode == 0
