"""Derives a project's CI jobs from its plan and settings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.errors import InputError
from hipgen.catalog.architectures import NATIVE, resolve
from hipgen.catalog.backends import BACKENDS, Backend
from hipgen.catalog.presets import PRESETS, Preset
from hipgen.matrix import combinations, toolkits
from hipgen.matrix.combinations import Combination, Requirements
from hipgen.plan.model import Need
from hipgen.plan.project import Project
from hipgen.settings.matrix import ExcludedJob, IncludedJob
from hipgen.settings.model import Strings
from hipgen.settings.schema import Key, SettingError


class Job(NamedTuple):
    name: str  # unique, and plain enough for a cache key
    backend: str
    preset: str
    version: str
    architectures: Strings
    image: str
    packages: Strings
    runner: Strings  # empty for the service's own
    gpu_options: str  # empty unless the runner has a GPU
    test: bool  # whether there are tests, and the runner can run them
    variables: Strings
    wheels: Strings  # for pip, where apt lacks a package
    torch_build: str  # PyTorch's name for the build that the job needs, such as `rocm6.4`; may be empty

    @property
    def arguments(self) -> list[str]:
        """The arguments of `hipgen build` for this job."""
        architectures = (word for name in self.architectures for word in ("--arch", name))
        variables = (f"-D{variable}" for variable in self.variables)
        return ["--backend", self.preset, *architectures, *variables, *(["--test"] if self.test else [])]


class Matrix(NamedTuple):
    jobs: Sequence[Job]
    diagnostics: Sequence[Diagnostic]


def matrix(project: Project) -> Matrix:
    settings = project.settings.matrix
    try:
        derived = [job for backend in BACKENDS for job in _derived(project, backend)]
        added = [job for index in range(len(settings.include)) for job in _included(project, index)]
    except SettingError as error:
        raise project.config.error(error.key, error.message, error.remedy, "bad-matrix") from None
    kept = [job for job in derived if not any(_drops(wish, job) for wish in settings.exclude)]
    jobs = list(dict.fromkeys([*kept, *added]))
    if not jobs:
        why = "'matrix.exclude' drops every job" if derived else "the tree has nothing to build"
        remedy = "a CI service fails on an empty matrix, so keep or add a job"
        raise InputError(why, code="empty-matrix", remedy=remedy, path=project.config.path)
    warnings = [*_idle_exclusions(project, derived), *_unprovided(project), *_other_versions(project, jobs)]
    return Matrix(_with_unique_names(jobs), warnings)


def _derived(project: Project, backend: Backend) -> list[Job]:
    settings, wish = project.settings.matrix, IncludedJob(backend=backend)
    if not project.plan.on(backend):
        return []
    if backend == "cpu":
        return [_job(project, wish, None)]
    if ExcludedJob(backend=backend) in settings.exclude:
        return []  # before its releases are chosen, since that can fail
    toolkit, requirements = toolkits.toolkit(backend), _requirements(project, wish)
    versions, key = settings.cuda if backend == "cuda" else settings.rocm, ("matrix", backend)
    if versions:
        pairs = [
            combinations.named(toolkit, version, requirements, key, own_image=False) for version in versions
        ]
        combinations.refuse_uncovered(toolkit, pairs, requirements, key)
    else:
        pairs = list(combinations.fewest(toolkit, requirements, (backend, "architectures")))
    return [_job(project, wish, pair) for pair in pairs]


def _included(project: Project, index: int) -> list[Job]:
    wish = project.settings.matrix.include[index]
    key: Key = ("matrix", "include", index)
    if wish.backend == "cpu":
        return [_job(project, wish, None)]
    if not wish.image and (wish.backend == "hip-nvidia" or (wish.backend == "zluda" and wish.gpu)):
        what = "nvcc and HIP's headers" if wish.backend == "hip-nvidia" else "nvcc, ROCm and ZLUDA"
        raise SettingError("lacks 'image'", f"name an image of your own that has {what}", key)
    toolkit, requirements = toolkits.toolkit(PRESETS[wish.backend].vendor), _requirements(project, wish)
    if wish.version:
        pairs = [combinations.named(toolkit, wish.version, requirements, key, own_image=bool(wish.image))]
        if wish.architectures:
            combinations.refuse_uncovered(toolkit, pairs, requirements, key)
    elif wish.image:
        pairs = [Combination(toolkits.Release(""), requirements.architectures)]
    else:
        pairs = list(combinations.fewest(toolkit, requirements, key))
    return [_job(project, wish, pair) for pair in pairs]


def _backend(preset: Preset) -> Backend:
    return next(backend for backend in BACKENDS if backend == preset.backend)


def _requirements(project: Project, wish: IncludedJob) -> Requirements:
    preset = PRESETS[wish.backend]
    configured = project.settings.gpu("cuda" if preset.vendor == "cuda" else "rocm").architectures
    of_preset = preset.cache.get(preset.architectures_variable, "").split()
    resolved = (resolve(name).name for name in wish.architectures or of_preset or configured)
    names = tuple(dict.fromkeys(name for name in resolved if wish.gpu or name != NATIVE))
    default = [NATIVE] if wish.gpu else toolkits.toolkit(preset.vendor).architectures
    backend = _backend(preset)
    return Requirements(
        architectures=names or tuple(default),
        required_libraries=frozenset(key for key, need in _needs(project, backend).items() if need.required),
        standard=max((target.standard for target in project.plan.on(backend)), default=0),
    )


def _needs(project: Project, backend: Backend) -> dict[str, Need]:
    """Every preset builds the CPU targets too."""
    return project.plan.needs("cpu") | project.plan.needs(backend)


def _job(project: Project, wish: IncludedJob, pair: Combination | None) -> Job:
    preset, settings = PRESETS[wish.backend], project.settings.matrix
    backend = _backend(preset)
    libraries = [library.key for library in project.catalog.with_requirements(_needs(project, backend))]
    packages = {package for key in libraries for package in toolkits.library_packages().get(key, ())}
    image, version = toolkits.cpu_image(), ""
    if pair:
        image = toolkits.toolkit(preset.vendor).image_of(pair.release, libraries)
        version = wish.version if wish.image else pair.release.short_version
    ubuntu = toolkits.ubuntu_of(wish.image or image)
    gpu_vendor = "rocm" if preset.name == "zluda" else preset.vendor
    has_tests = any(target.type == "test" for name in ("cpu", backend) for target in project.plan.on(name))
    return Job(
        name="-".join(filter(None, [preset.name, version, "gpu" if wish.gpu else ""])),
        backend=backend,
        preset=preset.name,
        version=version,
        architectures=pair.architectures if pair else (),
        image=wish.image or image,
        packages=tuple(sorted(packages.difference(ubuntu.lacks).union(settings.packages))),
        runner=wish.runner,
        gpu_options=toolkits.toolkit(gpu_vendor).gpu_options if wish.gpu else "",
        test=has_tests and (backend == "cpu" or wish.gpu),
        variables=(*(["HIPGEN_REQUIRE_GPU=ON"] if wish.gpu else []), *wish.variables),
        wheels=tuple(ubuntu.wheels[key] for key in libraries if key in ubuntu.wheels),
        torch_build=_torch_build(preset, version) if "torch" in project.plan.needs(backend) else "",
    )


def _torch_build(preset: Preset, version: str) -> str:
    if preset.backend == "cpu":
        return "cpu"
    numbers = version.split(".")[:2]
    return version and (f"cu{''.join(numbers)}" if preset.vendor == "cuda" else f"rocm{'.'.join(numbers)}")


def _drops(wish: ExcludedJob, job: Job) -> bool:
    if wish.backend != job.preset or not wish.version:
        return wish.backend == job.preset
    return bool(job.version) and toolkits.is_within(job.version, toolkits.numbers(wish.version)[:2])


def _with_unique_names(jobs: Sequence[Job]) -> list[Job]:
    seen: Counter[str] = Counter()
    named = []
    for job in jobs:
        seen[job.name] += 1
        named.append(job._replace(name=f"{job.name}-{seen[job.name]}") if seen[job.name] > 1 else job)
    return named


def _idle_exclusions(project: Project, derived: Sequence[Job]) -> Iterator[Diagnostic]:
    for index, wish in enumerate(project.settings.matrix.exclude):
        if (wish.version or wish.backend not in BACKENDS) and not any(_drops(wish, job) for job in derived):
            key, remedy = ("matrix", "exclude", index), "it drops only jobs that hipgen derives"
            yield project.config.diagnostic("warning", key, "matches no job", remedy, "idle-setting")


def _unprovided(project: Project) -> Iterator[Diagnostic]:
    """Warns of libraries that no image or known package has, unless the user has named packages."""
    if project.settings.matrix.packages:
        return
    needs = {key: need for backend in BACKENDS for key, need in project.plan.needs(backend).items()}
    for key, need in needs.items():
        library = project.catalog[key]
        is_known = key in toolkits.library_packages() or "cpu" not in library.backends
        if need.required and not library.optional and not is_known:
            message = f"no job installs {library.title}"
            remedy = "name its apt package in 'matrix.packages'"
            yield Diagnostic(need.path, need.line, "warning", "no-package", message, remedy)


def _other_versions(project: Project, jobs: Sequence[Job]) -> Iterator[Diagnostic]:
    """Headers that the version of a library in a job's Ubuntu release does not have."""
    includes = [
        (path, edge) for path, edges in sorted(project.scan.tree.outside_includes.items()) for edge in edges
    ]
    for image in sorted({job.image for job in jobs}):
        ubuntu = toolkits.ubuntu_of(image)
        for key, start in ubuntu.without_headers.items():
            for path, edge in [each for each in includes if each[1].spelling.startswith(start)][:1]:
                message = f"the {project.catalog[key].title} of {image} has no <{edge.spelling}>"
                remedy = "copy the library into the tree, or name another image in [[matrix.include]]"
                yield Diagnostic(path, edge.line, "warning", "no-package", message, remedy)
