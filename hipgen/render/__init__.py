"""Renders a plan as files: sorted, relative, and the same on every machine."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from hipgen.base import layout, stamps
from hipgen.base.resources import TEMPLATES
from hipgen.catalog.architectures import resolve
from hipgen.catalog.backends import BACKENDS, GPU_BACKENDS
from hipgen.catalog.presets import PRESETS
from hipgen.compile.recipe import Recipe
from hipgen.mirror import Mirror, Request
from hipgen.mirror.translations import Translations
from hipgen.plan.conditional_needs import conditional_needs
from hipgen.plan.model import Target
from hipgen.plan.modules import Module, place_modules
from hipgen.plan.project import Project
from hipgen.plan.usage import Usage
from hipgen.render.calls import target_calls
from hipgen.render.cmake_modules import features_of, modules_for
from hipgen.render.cmake_syntax import call, pattern_as_regex
from hipgen.render.declarations import declarations
from hipgen.render.library_calls import exclusion_calls, library_calls, probe_call
from hipgen.render.top_files import TopFiles, hand_written
from hipgen.scan.includes import normal
from hipgen.scan.naming import is_source
from hipgen.settings.checks import NOT_IN_A_PATH

_HEADER = f"# {stamps.PLACEHOLDER}. Do not edit.\n"
_C_HEADER = f"/* {stamps.PLACEHOLDER}. Do not edit. */\n"
_EVERY_CMAKE_KNOWS = 17  # the C++ standard
_ATTRIBUTES = (
    "# Code review on GitHub and GitLab collapses these files.\n* linguist-generated gitlab-generated\n"
)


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
    features = features_of(project, included, has_own_cmake=top.lists_path is None)
    values = _project(project, included, has_gpu="gpu" in features)
    texts = {
        layout.PROJECT_FILE: templates.get_template("Project.cmake.j2").render(values),
        layout.SOURCE_LIST: _known_sources(project),
    }
    if top.lists_path:
        include = layout.PROJECT_FILE if top.lists_path == layout.CMAKE_LISTS else "Project.cmake"
        lists = templates.get_template("CMakeLists.txt.j2")
        texts[top.lists_path] = lists.render(name=project.settings.name, include=include)
    texts |= _attributes(project, layout.GENERATED)
    texts |= {f"{layout.MODULES}/{path}": text for path, text in modules_for(features).items()}
    texts = {path: (_C_HEADER if path.endswith(".inc") else _HEADER) + text for path, text in texts.items()}
    texts[top.presets_path] = _presets(top.presets_path)
    return {path: stamps.sign(text.encode()) for path, text in texts.items()}


def shipped_mirror(project: Project) -> dict[str, bytes]:
    """The translated tree that `rocm.mirror` asks for, with checksums that show CMake if it is outdated."""
    if not project.settings.rocm.mirror:
        return {}
    mirror = Mirror(Translations(project), Request.of_plan(project))
    files = mirror.files()
    originals = "".join(
        f"{hashlib.sha256(stamps.with_unix_line_ends(mirror.read(path))).hexdigest()} {path}\n"
        for path in mirror.paths
    )
    files[layout.SHIPPED_MARK] = stamps.sign(os.fsencode(_HEADER + originals))
    folder = normal(project.settings.rocm.mirror)
    marks = {
        path: stamps.sign((_HEADER + text).encode()) for path, text in _attributes(project, folder).items()
    }
    return {f"{folder}/{path}": content for path, content in files.items()} | marks


def _attributes(project: Project, folder: str) -> dict[str, str]:
    """Marks a folder as generated, unless the user has a file of attributes there."""
    path = f"{folder}/.gitattributes"
    return {} if hand_written(project.watch, path) is not None else {path: _ATTRIBUTES}


def _project(project: Project, included: Collection[str], *, has_gpu: bool) -> dict[str, Any]:
    settings, plan = project.settings, project.plan
    modules = place_modules(plan.targets, project.scan, project.config)
    usage = cache(lambda: Usage(project.scan.tree, project.catalog))
    translations = Translations(project)

    def calls_of(target: Target, indent: int) -> str:
        has_conditions = any(source.conditions for source in target.sources)
        later = conditional_needs(target, usage()) if has_conditions else {}
        return target_calls(
            translations.with_translated_defines(target), indent, later, modules.get(target.name)
        )

    about = {
        "VERSION": settings.version,
        "SHIPPED_MIRROR": settings.rocm.mirror and f"./{normal(settings.rocm.mirror)}",
        **(Recipe.of(torch=project.scan.uses_torch).as_cmake_arguments() if has_gpu else {}),
        "EXCLUDED": [pattern_as_regex(line) for line in settings.exclude if not line.startswith("!")],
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
        "needs_torch_on_gpus": any(
            (need := plan.needs(backend).get("torch")) and need.required for backend in GPU_BACKENDS
        ),
        "prepare_wheel": modules and _prepare_wheel(plan.on("cpu"), modules),
        "enable_backends": _enable_backends(project) if has_gpu else "hipgen_disable_backends()",
        "declarations": list(declarations(project, translations)),
        "backends": backends,
    }


def _enable_backends(project: Project) -> str:
    arguments: dict[str, str | list[str]] = {}
    for backend in GPU_BACKENDS:
        names = project.settings.gpu(backend).architectures
        on_device = (each for each in project.plan.on(backend) if any(file.device for file in each.sources))
        standard = max((target.standard for target in on_device), default=0)
        arguments[f"{backend.upper()}_ARCHITECTURES"] = [resolve(name).name for name in names]
        arguments[f"{backend.upper()}_STANDARD"] = str(standard) if standard > _EVERY_CMAKE_KNOWS else ""
    return call("hipgen_enable_backends", [], arguments)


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
