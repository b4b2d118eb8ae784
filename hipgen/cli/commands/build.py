from __future__ import annotations

import os
import re
import subprocess
import sys
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from hipgen.base import executables, layout, write
from hipgen.base.diagnostics import Diagnostic, emit
from hipgen.base.errors import InputError
from hipgen.catalog import architectures
from hipgen.catalog.architectures import Architecture
from hipgen.catalog.backends import GPU_BACKENDS
from hipgen.catalog.presets import PRESETS, Preset
from hipgen.cli.commands.configure import configure
from hipgen.settings.checks import NOT_FOR_NVCC, NOT_IN_A_PATH

_ARCH_WAS_GIVEN = "CMakeFiles/hipgen-arch-was-given"  # --arch holds for one run, unlike a CMake variable


class _Result(NamedTuple):
    succeeded: bool
    text: str
    tests: int = 0
    did_not_compile: bool = False


def run(arguments: Namespace) -> int:
    root: Path = arguments.directory
    unsafe = NOT_IN_A_PATH.search(root.as_posix().removeprefix(root.drive))
    if unsafe:
        message = f"CMake cannot build in a folder whose path holds {unsafe[0]!a}"
        raise InputError(message, code="unbuildable-name", remedy="move the project", path=str(root))
    wanted = [architectures.resolve(name) for name in arguments.arch]
    _refuse_unused(wanted, arguments.backend)
    configure(root)

    results: dict[str, _Result] = {}
    names = list(dict.fromkeys(arguments.backend)) or _usable_backends(wanted, results)
    failed = False
    for name in names:
        if failed and not arguments.keep_going:
            results[name] = _Result(False, "not tried; --keep-going goes on after a failure")
            continue
        print(f"\n== {name} ==", flush=True)
        results[name] = _build(root, PRESETS[name], wanted, arguments)
        failed |= not results[name].succeeded
    print(flush=True)
    if any(result.did_not_compile for result in results.values()):
        _repeat_hints(root)
    for name in sorted(results, key=list(PRESETS).index):
        print(f"{name}: {results[name].text}")
    if arguments.test and not failed and not any(result.tests for result in results.values()):
        remedy = "'hipgen scan' shows each file's role; list your tests under [classify], or leave out --test"
        emit([Diagnostic("", 0, "error", "no-tests", "--test found no test to run", remedy)])
        return 1
    return 1 if failed else 0


def _repeat_hints(root: Path) -> None:
    """A likely cause would otherwise be far above, before all the compilers' output."""
    from hipgen.migrate.hints import all_hints
    from hipgen.migrate.own_build import about_own_build
    from hipgen.pipeline.project import load

    project = load(root)
    emit(all_hints(project))
    for line in about_own_build(project):
        print(line)


def _refuse_unused(wanted: list[Architecture], backends: list[str]) -> None:
    vendors = {PRESETS[name].vendor for name in backends}
    for architecture in wanted:
        if backends and architecture.backend and architecture.backend not in vendors:
            message = f"--arch {architecture.name} is for {architecture.backend}, which is not being built"
            raise InputError(message, code="usage", remedy=f"add --backend {architecture.backend}")


def _usable_backends(wanted: list[Architecture], results: dict[str, _Result]) -> list[str]:
    """One that `--arch` names was asked for, and so fails if its toolchain is missing."""
    from hipgen.doctor import missing_toolchain

    usable = ["cpu"]
    for backend in GPU_BACKENDS:
        is_asked_for = any(each.backend == backend for each in wanted)
        for_any_vendor = [each.name for each in wanted if not each.backend]
        why_not = None if is_asked_for else missing_toolchain(backend, for_any_vendor)
        if why_not:
            results[backend] = _Result(True, f"left out: {why_not}")
        else:
            usable.append(backend)
    return usable


def _build(root: Path, preset: Preset, wanted: list[Architecture], arguments: Namespace) -> _Result:
    unsafe = NOT_FOR_NVCC.search(str(root)) if preset.vendor == "cuda" else None
    if unsafe:
        return _Result(
            False, f"nvcc cannot build in {root}, whose path holds {unsafe[0]!a}; move the project"
        )
    folder, cache = _build_folder(root, preset)
    variables = _variables(preset, wanted, arguments)
    is_configured = _run_cmake(root, folder, cache, variables, preset)
    if wanted and preset.architectures_variable in variables:
        write.replace(str(folder / _ARCH_WAS_GIVEN), b"")
    else:
        write.remove(folder, [_ARCH_WAS_GIVEN])
    if not is_configured:
        return _Result(False, "CMake could not configure it; 'hipgen doctor' may say why")
    is_built, lacking = _compile(root, folder, preset, arguments)
    passed, tests, remark = True, 0, ""
    if arguments.test and (is_built or arguments.keep_going):
        from hipgen.cli.commands.run_tests import run_tests
        from hipgen.pipeline.project import load

        passed, tests, remark = run_tests(folder, load(root), preset.backend)
    if not is_built:
        advice = f"; {_porting_advice(root)}" if preset.backend == "rocm" else ""
        text = "the build failed" + (lacking and f", and {lacking}") + advice
        return _Result(False, text, tests, did_not_compile=True)
    if preset.backend != "cpu" and not _has_targets_for(preset.backend, root):
        return _Result(
            passed, f"no GPU code; built the CPU targets in {os.path.relpath(folder)}{remark}", tests
        )
    return _Result(passed, f"built in {os.path.relpath(folder)}{remark}", tests)


def _has_targets_for(backend: str, root: Path) -> bool:
    return f"BACKEND {backend}".encode() in (root / layout.PROJECT_FILE).read_bytes()


def _porting_advice(root: Path) -> str:
    from hipgen.pipeline.project import load
    from hipgen.report.make import make_report

    report = make_report(load(root))[0]
    if report.count("error") or report.count("warning"):
        return "'hipgen report' lists what cannot port"
    return "'hipgen report' knows no blocker, so see whether the cuda backend fails too"


def _compile(root: Path, folder: Path, preset: Preset, arguments: Namespace) -> tuple[bool, str]:
    command = _build_command(folder, arguments)
    if arguments.keep_going and (folder / "build.ninja").exists():
        from hipgen.cli.commands.keep_going import build_all_that_can_be

        return build_all_that_can_be(command, root, folder, preset.backend)
    return _run(command), ""


def _variables(preset: Preset, wanted: list[Architecture], arguments: Namespace) -> dict[str, str]:
    variables = {**preset.cache, "HIPGEN_KEEP_GOING": "ON" if arguments.keep_going else "OFF"}
    chosen = [each.name for each in wanted if each.backend in ("", preset.vendor)]
    if chosen and preset.architectures_variable:
        variables[preset.architectures_variable] = ";".join(chosen)
    return variables | dict(variable.partition("=")[::2] for variable in arguments.variables)


def _run_cmake(
    root: Path, folder: Path, cache: dict[str, str], variables: dict[str, str], preset: Preset
) -> bool:
    """Configures the folder, unless it already has these variables."""
    source = root / layout.GENERATED if (root / layout.GENERATED / layout.CMAKE_LISTS).exists() else root
    options = []
    if Path(cache.get("CMAKE_HOME_DIRECTORY", "")) != source:
        generator = os.environ.get("CMAKE_GENERATOR") or "Ninja"
        options += ["--fresh", "-G", generator]
        options += [f"-DCMAKE_MAKE_PROGRAM={executables.ninja()}"] if "Ninja" in generator else []
    elif (folder / _ARCH_WAS_GIVEN).exists() and preset.architectures_variable not in variables:
        options.append(f"-U{preset.architectures_variable}")
    build_files = [folder / "build.ninja", folder / "Makefile"]
    if not options and variables.items() <= cache.items() and any(map(Path.exists, build_files)):
        return True
    options += [f"-D{name}={value}" for name, value in variables.items()]
    if _run([executables.cmake(), "-S", str(source), "-B", str(folder), *options]):
        return True
    for path in build_files:  # the cache now has the new variables, and these the old ones
        path.unlink(missing_ok=True)
    return False


def _build_command(folder: Path, arguments: Namespace) -> list[str]:
    generator = _read_cache(folder).get("CMAKE_GENERATOR", "")
    command = [executables.cmake(), "--build", str(folder), "--config", "Release"]
    if arguments.jobs or ("Ninja" not in generator and "CMAKE_BUILD_PARALLEL_LEVEL" not in os.environ):
        command += ["--parallel", str(arguments.jobs or os.cpu_count() or 1)]
    if arguments.keep_going and "Ninja" in generator:
        command += ["--", "-k", "0"]
    elif arguments.keep_going and "Makefiles" in generator:
        command += ["--", "-k"]
    return command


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


def _run(command: list[str]) -> bool:
    return subprocess.run(command, env=executables.environment(), check=False).returncode == 0
