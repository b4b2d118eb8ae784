"""What a user should hear about a plan before CMake runs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.errors import InputError
from hipgen.plan.model import Group, Target, linked_sources
from hipgen.plan.module_names import possible_names
from hipgen.scan import Scan
from hipgen.scan.branches import ALWAYS
from hipgen.scan.includes import is_outside, join
from hipgen.scan.naming import folder_of
from hipgen.settings import Config
from hipgen.settings.checks import NOT_FOR_NVCC, NOT_IN_A_PATH
from hipgen.settings.model import Settings

_NOT_FOR_MAKE = re.compile(r"%|[+!]=")


def refuse_unbuildable_names(targets: Sequence[Target], scan: Scan) -> None:
    """CMake, Make or nvcc would read these characters as code of their own."""
    every_path = " ".join(scan.tree.facts)
    if not any(unsafe.search(every_path) for unsafe in (NOT_IN_A_PATH, _NOT_FOR_MAKE, NOT_FOR_NVCC)):
        return
    sources = [(target.backend, source) for target in targets for source in target.sources]
    headers = [path for target in targets if target.interface for path in target.interface.headers]
    reach = scan.tree.includes.reach
    for_nvcc = reach(source.path for backend, source in sources if backend == "cuda" and source.device)
    for path in sorted(reach([*(source.path for _, source in sources), *headers])):
        found = NOT_IN_A_PATH.search(path) or _NOT_FOR_MAKE.search(path)
        if found or (path in for_nvcc and (found := NOT_FOR_NVCC.search(path))):
            raise InputError(
                f"the build tools cannot take a path that holds {found[0]!a}",
                code="unbuildable-name",
                remedy="rename it, or add it to 'exclude'",
                path=path,
            )


def refuse_equal_names(targets: Sequence[Target] | Sequence[Group], config: Config) -> None:
    seen = set()
    for target in targets:
        if target.name in seen:
            message = f"two targets would be named '{target.name}'"
            remedy = "rename one under [targets]; GPU targets get the suffixes _cuda and _hip"
            raise InputError(message, code="target-clash", remedy=remedy, path=config.path)
        seen.add(target.name)


def untranslated_includes(targets: Sequence[Target], scan: Scan) -> Iterator[Diagnostic]:
    """The mirror holds the tree alone, so an include that climbs out of it finds nothing there."""
    climbing = [
        (path, edge)
        for path, edges in sorted(scan.tree.outside_includes.items())
        for edge in edges
        if edge.spelling.startswith("../") and edge.guard == ALWAYS
        if is_outside(join(folder_of(path), edge.spelling))
    ]
    sources = (source.path for target in targets if target.backend == "rocm" for source in target.sources)
    mirrored = scan.tree.includes.reach(sources) if climbing else set()
    for path, edge in climbing:
        if path in mirrored:
            message = f"{edge.spelling} is outside the tree, so ROCm targets will not find it"
            remedy = "run hipgen in a folder that holds both files"
            yield Diagnostic(path, edge.line, "warning", "outside-include", message, remedy)


def unbuilt_test_cases(targets: Sequence[Target], scan: Scan) -> Iterator[Diagnostic]:
    """Test cases in a library or a program, which no test links."""
    sources_of = linked_sources(targets)
    in_tests = {
        source.path
        for name in {name for each in targets if each.type == "test" for name in (each.name, *each.depends)}
        for source in sources_of[name]
    }
    compiled = {source.path for target in targets if target.type == "library" for source in target.sources}
    for path in sorted((compiled - in_tests) & scan.with_tests.cases & scan.with_tests.framework):
        message = "this has test cases that no test runs: it is in a library, as it also defines functions"
        remedy = "list it as test under [classify], or add a test that links the library"
        yield Diagnostic(path, 0, "warning", "tests-not-built", message, remedy)


def guessed_module_names(targets: Sequence[Target], scan: Scan, settings: Settings) -> Iterator[Diagnostic]:
    stated = {target.output for target in settings.targets.values()}
    guesses = {
        (target.entry, target.output, names[-1])
        for target in targets
        if target.type == "module" and target.entry and target.output not in stated
        if len(names := possible_names(target.entry, target.defines, scan.tree)) > 1
    }
    for path, chosen, other in sorted(guesses):
        message = f"an #if chooses the module's name, and hipgen guessed {chosen} and not {other}"
        remedy = "add the macro that decides to 'defines', or give the target an 'output'"
        yield Diagnostic(path, 0, "warning", "module-name", message, remedy)
