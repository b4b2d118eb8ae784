"""Chooses the CMake modules that a project gets a copy of."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from hipgen.base.resources import TEMPLATES
from hipgen.catalog.backends import BACKENDS, GPU_BACKENDS
from hipgen.plan.project import Project
from hipgen.render.library_calls import libraries_of
from hipgen.scan.includes import join
from hipgen.scan.naming import folder_of

_FOLDER = TEMPLATES / "cmake"
_INCLUDE = re.compile(r'^include\("\$\{CMAKE_CURRENT_LIST_DIR\}/([^"]+)"\)\n', re.MULTILINE)
# A module belongs to the feature of the first prefix that its path has. Every project gets the others.
_FEATURES = {
    "project/HipgenPackage": "package",
    "project/HipgenGenerate": "generate",
    "project/HipgenKeepGoing": "keep going",
    "project/HipgenKernels": "kernels",
    "project/HipgenLinking": "linking",
    "project/HipgenOptions": "options",
    "project/HipgenParts": "parts",
    "project/HipgenSourceOptions": "source options",
    "project/HipgenTests": "tests",
    "libraries/HipgenLazy": "lazy loading",
    "libraries/lazy_": "lazy loading",
    "libraries/HipgenOpenMP": "openmp",
    "libraries/HipgenProbes": "probes",
    "libraries/": "libraries",
    "python/HipgenTorch": "torch",
    "python/": "python",
    "toolchains/HipgenDiscovery": "discovery",
    "toolchains/": "gpu",
    "cuda/": "gpu",
    "rocm/": "gpu",
}
# A hand-written CMakeLists.txt that includes Project.cmake may call the functions of these too.
_FOR_OWN_CMAKE = ("package", "source options", "tests", "openmp", "probes", "libraries", "discovery", "gpu")


def features_of(project: Project, included: Collection[str], *, has_own_cmake: bool) -> frozenset[str]:
    """`included` holds the tree's includes from outside."""
    return frozenset([*_used_features(project, included), *(_FOR_OWN_CMAKE if has_own_cmake else ())])


def modules_for(features: Collection[str]) -> dict[str, str]:
    """The text of each module by its path, without the lines that include the modules that are left out."""
    paths = (path.relative_to(_FOLDER).as_posix() for path in _FOLDER.rglob("*"))
    wanted = {path for path in paths if path.endswith((".cmake", ".inc")) and _is_wanted(path, features)}
    return {path: _without_other_includes(path, wanted) for path in sorted(wanted)}


def _is_wanted(path: str, features: Collection[str]) -> bool:
    return next((name in features for prefix, name in _FEATURES.items() if path.startswith(prefix)), True)


def _without_other_includes(path: str, wanted: Collection[str]) -> str:
    def kept(include: re.Match[str]) -> str:
        other = join(folder_of(path), include[1])
        return include[0] if other in wanted or not (_FOLDER / other).is_file() else ""

    return _INCLUDE.sub(kept, (_FOLDER / path).read_text(encoding="utf-8"))


def _used_features(project: Project, included: Collection[str]) -> Iterator[str]:
    plan, catalog = project.plan, project.catalog
    libraries = [each for backend in BACKENDS for each in libraries_of(plan, backend, catalog, included)]
    types = {target.type for target in plan.targets}
    sources = [source for target in plan.targets for source in target.sources]
    has_gpu = any(plan.on(backend) for backend in GPU_BACKENDS)
    has_python = "module" in types or any(library.python for library in libraries)
    is_queried = any(library.query_header in included for library in catalog.records.values())
    uses = {
        "package": any(target.interface for target in plan.targets),
        "generate": project.settings.generate,
        "keep going": any(target.depends for target in plan.targets),
        "kernels": "kernels" in types,
        "linking": any(
            each.file_name or each.link_libraries or not each.whole_archive for each in plan.targets
        ),
        "options": project.settings.options,
        "parts": any(source.part for source in sources),
        "source options": any(
            source.include_dirs or source.flags or source.nvidia_flags for source in sources
        ),
        "tests": "test" in types,
        "lazy loading": is_queried or any(each.link == "lazy" or each.driver for each in libraries),
        "openmp": any(library.key == "openmp" for library in libraries),
        "probes": plan.probes or any(project.settings.gpu(backend).exclude for backend in GPU_BACKENDS),
        "libraries": libraries or has_gpu or has_python,
        "python": has_python,
        "torch": any(library.key == "torch" for library in libraries),
        "discovery": has_gpu or has_python,
        "gpu": has_gpu,
    }
    return (feature for feature, is_used in uses.items() if is_used)
