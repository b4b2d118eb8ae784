"""Renders a plan as files: sorted, relative, and the same on every machine."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any

from hipgen.base import layout, stamps
from hipgen.base.resources import TEMPLATES
from hipgen.catalog.architectures import resolve
from hipgen.catalog.backends import BACKENDS
from hipgen.catalog.presets import PRESETS
from hipgen.mirror import Mirror, Request
from hipgen.plan.conditional_needs import conditional_needs
from hipgen.plan.model import Target
from hipgen.plan.modules import Module, place_modules
from hipgen.plan.project import Project
from hipgen.plan.usage import Usage
from hipgen.port import ROCM_DEFINES
from hipgen.render.calls import target_calls
from hipgen.render.cmake_syntax import call, pattern_as_regex
from hipgen.render.library_calls import exclusion_calls, libraries_of, library_calls, probe_call
from hipgen.render.top_files import TopFiles
from hipgen.scan.includes import normal
from hipgen.scan.naming import is_source
from hipgen.settings.checks import NOT_IN_A_PATH

_HEADER = f"# {stamps.PLACEHOLDER}. Do not edit.\n"
_C_HEADER = f"/* {stamps.PLACEHOLDER}. Do not edit. */\n"
_MODULES = TEMPLATES / "cmake"
# Only the projects that use these get them.
_LAZY_FILES = ("HipgenLazy.cmake", "lazy_loader.inc", "lazy_stubs.inc")
_PYTHON_FILES = ("HipgenPython.cmake", "HipgenPythonSearch.cmake")


def render(project: Project, top: TopFiles) -> dict[str, bytes]:
    """Every generated file, by its path in the project."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    included = {edge.spelling for edges in project.scan.tree.outside_includes.values() for edge in edges}
    texts = {
        layout.PROJECT_FILE: templates.get_template("Project.cmake.j2").render(_project(project, included)),
        f"{layout.GENERATED}/Sources.txt": _known_sources(project),
    }
    if top.lists_path:
        include = layout.PROJECT_FILE if top.lists_path == layout.CMAKE_LISTS else "Project.cmake"
        lists = templates.get_template("CMakeLists.txt.j2")
        texts[top.lists_path] = lists.render(name=project.settings.name, include=include)
    unused = set(_unused_modules(project, included))
    for module in sorted(_MODULES.rglob("*")):
        if module.suffix in (".cmake", ".inc") and module.name not in unused:
            texts[f"{layout.MODULES}/{module.relative_to(_MODULES).as_posix()}"] = module.read_text(
                encoding="utf-8"
            )
    texts = {path: (_C_HEADER if path.endswith(".inc") else _HEADER) + text for path, text in texts.items()}
    texts[top.presets_path] = _presets(top.presets_path)
    return {path: stamps.sign(text.encode()) for path, text in texts.items()}


def shipped_mirror(project: Project) -> dict[str, bytes]:
    """The translated tree that `rocm.mirror` asks for, with the checksums by which CMake sees it age."""
    if not project.settings.rocm.mirror:
        return {}
    mirror = Mirror(project, Request.of_plan(project))
    files = mirror.files()
    originals = "".join(
        f"{hashlib.sha256(stamps.with_unix_line_ends(mirror.read(path))).hexdigest()} {path}\n"
        for path in mirror.paths
    )
    files[layout.SHIPPED_MARK] = stamps.sign(os.fsencode(_HEADER + originals))
    return {f"{normal(project.settings.rocm.mirror)}/{path}": content for path, content in files.items()}


def _unused_modules(project: Project, included: Collection[str]) -> Iterator[str]:
    plan, catalog = project.plan, project.catalog
    libraries = [
        library for backend in BACKENDS for library in libraries_of(plan, backend, catalog, included)
    ]
    is_queried = any(library.query_header in included for library in catalog.records.values())
    if not is_queried and not any(library.link == "lazy" or library.driver for library in libraries):
        yield from _LAZY_FILES
    has_modules = any(target.type == "module" for target in plan.targets)
    if not has_modules and not any(library.python for library in libraries):
        yield from _PYTHON_FILES


def _project(project: Project, included: Collection[str]) -> dict[str, Any]:
    settings, plan = project.settings, project.plan
    modules = place_modules(plan.targets, project.scan, project.config)
    usage = cache(lambda: Usage(project.scan.tree, project.catalog))

    def calls_of(target: Target, indent: int) -> str:
        has_conditions = any(source.conditions for source in target.sources)
        later = conditional_needs(target, usage()) if has_conditions else {}
        return target_calls(target, indent, later, modules.get(target.name))

    about = {
        "VERSION": settings.version,
        "SHIPPED_MIRROR": settings.rocm.mirror and f"./{normal(settings.rocm.mirror)}",
        "TRANSLATION_DEFINES": [*ROCM_DEFINES, *(["USE_ROCM=1"] if project.scan.uses_torch else [])],
        "EXCLUDED": [pattern_as_regex(line) for line in settings.exclude if not line.startswith("!")],
    }
    architectures = {
        "CUDA_ARCHITECTURES": [resolve(name).name for name in settings.cuda.architectures],
        "ROCM_ARCHITECTURES": [resolve(name).name for name in settings.rocm.architectures],
    }
    backends = []
    for backend in BACKENDS:
        indent = 0 if backend == "cpu" else 2
        targets = plan.on(backend)
        for_tests = [target for target in targets if target.type in ("support", "test")]
        backends.append(
            {
                "name": backend,
                "libraries": list(library_calls(plan, backend, project.catalog, indent, included)),
                "probes": [
                    *(probe_call(each, settings, indent) for each in plan.probes if each.backend == backend),
                    *exclusion_calls(settings, backend, indent),
                ],
                "targets": [calls_of(t, indent) for t in targets if t.type not in ("support", "test")],
                "tests": [calls_of(target, indent + 2) for target in for_tests],
            }
        )
    return {
        "project": call("hipgen_project", [settings.name], about),
        "has_c": any(source.path.endswith(".c") for target in plan.targets for source in target.sources),
        "prepare_wheel": modules and _prepare_wheel(plan.on("cpu"), modules),
        "enable_backends": call("hipgen_enable_backends", [], architectures),
        "backends": backends,
    }


def _prepare_wheel(on_cpu: list[Target], modules: Mapping[str, Module]) -> str:
    without_gpu = {modules[target.name] for target in on_cpu if target.name in modules}
    return call("hipgen_prepare_wheel", [], {"NEEDS_GPU": without_gpu != set(modules.values())})


def _known_sources(project: Project) -> str:
    sources = [
        path for path in project.scan.listing.files if is_source(path) and not NOT_IN_A_PATH.search(path)
    ]
    explanation = "# The sources that hipgen has seen. The build warns about any other that it finds.\n"
    return explanation + "".join(f"./{path}\n" for path in sorted(sources))


def _presets(path: str) -> str:
    top = "${sourceDir}" if path == layout.CMAKE_PRESETS else "${fileDir}/../.."
    document = {
        "version": 4,
        "vendor": {"hipgen": f"{stamps.PLACEHOLDER}. Add your own presets in CMakeUserPresets.json."},
        "configurePresets": [
            {
                "name": preset.name,
                "displayName": preset.description,
                "binaryDir": f"{top}/{layout.BUILD}/${{presetName}}",
                "cacheVariables": dict(preset.cache),
            }
            for preset in PRESETS.values()
        ],
        "buildPresets": [{"name": name, "configurePreset": name} for name in PRESETS],
        "testPresets": [
            {"name": name, "configurePreset": name, "output": {"outputOnFailure": True}} for name in PRESETS
        ],
    }
    return json.dumps(document, indent=2) + "\n"
