"""Asks the real compilers about each source of the ROCm targets, without generating code."""

from __future__ import annotations

import os
import shlex
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from hipgen.base import cache
from hipgen.base.errors import InputError
from hipgen.base.watch import signature
from hipgen.catalog.codes import load_codes
from hipgen.compile import CompileCommand, HipCompiler, Prepared, Store, depfile, prepare
from hipgen.compile.command import Language
from hipgen.compile.store import publish
from hipgen.plan.model import Condition, Target, TargetSource
from hipgen.plan.project import Project
from hipgen.port.context import release
from hipgen.report.compiler_messages import errors_in, remedy_for
from hipgen.report.model import Finding, Report

_MOST_ERRORS = 5  # of one source; later ones mostly follow from these


class InstalledLibrary(NamedTuple):
    include_folders: tuple[str, ...]
    defines: tuple[str, ...]


class Machine(NamedTuple):
    """What the generated CMake would find here."""

    compiler: HipCompiler
    libraries: Mapping[str, InstalledLibrary]  # by key
    defines: Mapping[str, Sequence[str]]  # of the probes and the optional libraries, by backend


def compiler_findings(project: Project, report: Report, machine: Machine, store: Store) -> list[Finding]:
    """`report` says which sources have an error already. Those are not compiled."""
    failing = {path for finding in report.findings if finding.stops_the_build for path in finding.sources}
    sources_of: dict[Finding, set[str]] = defaultdict(set)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = {}
        for target, source in _sources(project, machine):
            if source.path in failing:
                continue
            if obstacle := _obstacle(project, target, source, machine):
                sources_of[obstacle].add(source.path)
            elif (command := _command(project, target, source, machine)) not in jobs:
                prepared = prepare(command, machine.compiler, store, host_compiler=_host_compiler(command))
                jobs[command] = prepared, pool.submit(_complaints, command, prepared, store)
        try:
            for command, (prepared, job) in jobs.items():
                for finding in _findings(project, command, prepared, job.result()):
                    sources_of[finding].add(command.source)
        finally:
            pool.shutdown(cancel_futures=True)
    return [finding._replace(sources=frozenset(sources)) for finding, sources in sources_of.items()]


def _obstacle(project: Project, target: Target, source: TargetSource, machine: Machine) -> Finding | None:
    """Why the source cannot be compiled here, although a build could compile it."""
    for need in target.needs:
        if need.required and need.library not in machine.libraries:
            title = project.catalog[need.library].title
            message = f"{title} is not installed, so the sources that need it were not compiled"
            return _finding(need.path, need.line, "not-compiled", message)
    reached = project.scan.tree.includes.reach([source.path]) if target.generated else set()
    if generated := reached.intersection(target.generated):
        message = f"only a build makes {min(generated)}, so this source was not compiled"
        return _finding(source.path, 0, "not-compiled", message)._replace(
            remedy="check it with 'hipgen build'"
        )
    return None


def _sources(project: Project, machine: Machine) -> Iterator[tuple[Target, TargetSource]]:
    """Those of the ROCm targets and of the CPU libraries that they link."""

    def holds(condition: Condition) -> bool:
        if condition.option:
            return project.settings.options[condition.option].default
        if condition.library or condition.windows:
            return condition.library in machine.libraries
        return release(machine.compiler.rocm_version) >= release(condition.min_version)

    linked = {name for target in project.plan.on("rocm") for name in target.depends}
    for target in project.plan.targets:
        for source in target.sources:
            is_built = target.backend == "rocm" or not linked.isdisjoint([target.name, source.part])
            if is_built and all(map(holds, (*target.conditions, *source.conditions))):
                yield target, source


def _command(project: Project, target: Target, source: TargetSource, machine: Machine) -> CompileCommand:
    """The same as the generated CMake gives in a release build, with each option at its default."""
    keys = [need.library for need in target.needs if need.library in machine.libraries]
    libraries = [machine.libraries[key] for key in keys]
    language: Language = "cuda" if source.device else "c" if source.path.endswith(".c") else "c++"
    flags = [] if language == "c" else [f"-std=gnu++{target.standard}"]
    flags += [*(target.device_flags if source.device else target.host_flags), *source.flags]
    flags += ["-fopenmp"] if "openmp" in keys else []
    flags += ["-fgpu-rdc"] if target.relocatable and source.device else []
    defines = [*target.defines, *machine.defines[target.backend]]
    defines += [name for each in project.settings.options.values() if each.default for name in each.defines]
    defines += [] if target.asserts or target.type in ("test", "support") else ["NDEBUG"]
    return CompileCommand(
        source.path,
        language,
        include_folders=tuple(folder or "." for folder in (*source.include_dirs, *target.include_dirs)),
        system_folders=tuple(folder for library in libraries for folder in library.include_folders),
        defines=(*defines, *(define for library in libraries for define in library.defines)),
        flags=tuple(flags),
        folder=str(project.root),
    )


def _host_compiler(command: CompileCommand) -> list[str]:
    variable, usual = ("CC", "cc") if command.language == "c" else ("CXX", "c++")
    return shlex.split(os.environ.get(variable, "")) or [usual]


def _complaints(command: CompileCommand, prepared: Prepared, store: Store) -> str:
    """What the compiler printed if it failed. A success is remembered until a file that it read changes."""
    own_files = [signature(command.absolute(path)) for path in prepared.names]
    key = [prepared.arguments, own_files]
    path = store.path("compiles", command.folder, prepared.arguments)
    known = cache.load(path, key)
    if known and all(signature(file) == before for file, before in known):
        return ""
    with tempfile.TemporaryDirectory() as scratch:
        rules = Path(scratch, "rules")
        arguments = [
            *prepared.arguments,
            "-fsyntax-only",
            "-fdiagnostics-color=never",
            "-MD",
            "-MF",
            str(rules),
        ]
        try:
            environment = {**os.environ, "LC_ALL": "C"}
            result = subprocess.run(arguments, cwd=command.folder, env=environment, capture_output=True)
        except OSError as error:
            message, remedy = f"cannot run {arguments[0]}: {error.strerror}", "install it, or set CC and CXX"
            raise InputError(message, code="missing-tool", remedy=remedy) from None
        if result.returncode:
            return os.fsdecode(result.stderr) + f"\ncompiler: error: it ended with status {result.returncode}"
        read = [*map(command.absolute, depfile.prerequisites(os.fsdecode(rules.read_bytes()))), arguments[0]]
    publish(path, cache.dump(key, [(file, signature(file)) for file in read]))
    return ""


def _findings(
    project: Project, command: CompileCommand, prepared: Prepared, output: str
) -> Iterator[Finding]:
    def project_path(printed: str) -> str:
        path = os.path.relpath(command.absolute(prepared.original(printed)), project.root)
        return path if path in project.scan.files else ""

    errors = list(errors_in(output, project_path))
    # The last is the exit status, which tells something only where the compiler gave no reason.
    for error in errors[:-1][:_MOST_ERRORS] or errors:
        finding = _finding(error.path or command.source, error.line, "compile-error", error.message)
        yield finding._replace(remedy=remedy_for(error) or finding.remedy)


def _finding(path: str, line: int, code: str, message: str) -> Finding:
    record = load_codes()[code]
    return Finding(path, line, record.level, code, message, record.remedy)
