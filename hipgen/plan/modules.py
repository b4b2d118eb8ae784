"""Python extension modules: which sources belong to one, and which package it goes into."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from hipgen.plan.model import Target
from hipgen.scan import Scan
from hipgen.scan.branches import ALWAYS
from hipgen.scan.includes import ancestors
from hipgen.scan.naming import folder_of
from hipgen.scan.tree import Tree
from hipgen.settings import Config
from hipgen.settings.schema import did_you_mean

_BINDING_HEADERS = ("Python.h", "numpy/", "pybind11/", "nanobind/")
_PACKAGE_MARK = "/__init__.py"
_PACKAGE_ROOTS = ("src", "python", "")  # where scikit-build-core looks for a project's package
_NOT_SHIPPED = frozenset({"test", "tests", "docs", "examples", "benchmarks", "scripts", "tools"})


class Module(NamedTuple):
    name: str
    package: str  # as `import` spells it; empty for a top-level module
    python_files: str  # the folder of the outermost package around it, if that is in the tree


def binding_owners(loose: Collection[str], modules: Sequence[str], tree: Tree) -> dict[str, str]:
    """A source with bindings goes to the nearest module, so that it ties no program to Python."""
    if not modules:
        return {}
    binding = {
        path: [True]
        for path, edges in tree.edges.items()
        for edge in edges
        if edge.spelling.startswith(_BINDING_HEADERS) and edge.guard == ALWAYS
    }
    binds = tree.certain_includes.gather(binding)
    below: dict[str, list[str]] = defaultdict(list)
    for module in modules:
        for folder in ancestors(folder_of(module)):
            below[folder].append(module)
    nearest = {
        source: next(below[folder] for folder in ancestors(folder_of(source)) if folder in below)
        for source in loose
        if binds[source]
    }
    return {source: near[0] for source, near in nearest.items() if len(near) == 1}


def place_modules(targets: Sequence[Target], scan: Scan, config: Config) -> dict[str, Module]:
    """By the name of each target that is a module."""
    modules = [target for target in targets if target.type == "module"]
    stated = config.settings.python.packages
    packages = _packages(scan.listing.files) if modules else {}
    placed = {}
    for target in modules:
        package, _, name = _module_name(target).rpartition(".")
        paths = [source.path for source in target.sources]
        entry = max(paths, key=lambda path: scan.tree.facts[path].python_module is not None)
        if not package:
            package = stated[name] if name in stated else _infer(entry, packages, config.settings.name)
        top = package.partition(".")[0]
        folders = sorted((folder for folder, dotted in packages.items() if dotted == top), key=_usual_first)
        placed[target.name] = Module(name, package, folders[0] if folders else "")
    names = {module.name for module in placed.values()}
    for name in sorted(stated.keys() - names):
        remedy = did_you_mean(name, names) if names else "remove it"
        raise config.error(("python", "packages", name), "is no module that a source defines", remedy)
    return placed


def _module_name(target: Target) -> str:
    """The name in `PYBIND11_MODULE` may be a macro that the settings define."""
    values = dict(define.partition("=")[::2] for define in target.defines)
    return values.get(target.output) or target.output


def _packages(files: Collection[str]) -> dict[str, str]:
    """The folders that are Python packages, each with its dotted name."""
    packages: dict[str, str] = {}
    for folder in sorted(path.removesuffix(_PACKAGE_MARK) for path in files if path.endswith(_PACKAGE_MARK)):
        parent, _, name = folder.rpartition("/")
        if name.isidentifier():
            packages[folder] = f"{packages[parent]}.{name}" if parent in packages else name
    return packages


def _infer(source: str, packages: dict[str, str], project: str) -> str:
    """The package around the source, else the project's own, else the only one."""
    around = next((folder for folder in ancestors(folder_of(source)) if folder in packages), None)
    if around:
        return packages[around]
    top = {
        name for folder, name in packages.items() if "." not in name and folder_of(folder) in _PACKAGE_ROOTS
    }
    top -= _NOT_SHIPPED
    own = re.sub(r"[-.]", "_", project).lower()
    return next((name for name in sorted(top) if name.lower() == own or len(top) == 1), "")


def _usual_first(folder: str) -> tuple[bool, str]:
    return folder_of(folder) not in _PACKAGE_ROOTS, folder
