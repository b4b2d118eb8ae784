"""Puts what CMake finds, what the machine has and what the tree needs together, a section for each preset."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from hipgen.base.diagnostics import Level
from hipgen.catalog import architectures
from hipgen.catalog.presets import PRESETS
from hipgen.doctor import amd, nvidia, rocblas, versions, zluda
from hipgen.doctor.adapters import check_software, find_adapters
from hipgen.doctor.knowledge import knowledge
from hipgen.doctor.model import Compiler, Diagnosis, Hardware, InstalledToolkit, NeededLibrary, Section
from hipgen.doctor.toolchain import Facts, discover, items
from hipgen.doctor.tree import Wishes

# A machine need not have every toolchain, or every vendor's GPU.
_UNASKED_LEVELS: Mapping[str, Level] = {
    "no-compiler": "note",
    "no-native-device": "note",
    "runtime-only": "warning",
}


def examine(wishes: Mapping[str, Wishes], root: Path = Path("/")) -> list[Section]:
    """`root` is where /sys, /dev and /proc are."""
    adapters = find_adapters(root)
    with ThreadPoolExecutor(max_workers=5) as pool:
        nvidia_job = pool.submit(nvidia.inspect, root, adapters)
        jobs = {
            backend: pool.submit(
                discover,
                PRESETS[backend],
                architectures=wish.architectures,
                libraries=[library.key for library in wish.libraries],
                declarations=wish.declarations,
                thorough=True,
            )
            for backend, wish in wishes.items()
        }
        pair_job = pool.submit(discover, PRESETS["hip-nvidia"], architectures=wishes["cuda"].architectures)
        facts = {backend: job.result() for backend, job in jobs.items()}
        amd_hardware = amd.inspect(root, adapters, facts["rocm"].get("ROOT", ""))
        nvidia_hardware = nvidia_job.result()

    cuda = cuda_section(facts["cuda"], wishes["cuda"], nvidia_hardware)
    has_gpu = nvidia_hardware.devices or amd_hardware.devices
    return [
        _with(cpu_section(facts["cpu"], wishes["cpu"]), *check_software(() if has_gpu else adapters)),
        cuda,
        rocm_section(facts["rocm"], wishes["rocm"], amd_hardware),
        zluda_section(facts["cuda"], cuda, nvidia_hardware, amd_hardware),
        hip_nvidia_section(pair_job.result(), nvidia_hardware),
    ]


def cpu_section(facts: Facts, wish: Wishes) -> Section:
    name, _, version = facts.get("CXX_VERSION", "").partition(" ")
    libraries = _looked_up(wish.libraries, facts)
    return Section(
        "cpu",
        compiler=Compiler(name, version, facts["CXX_COMPILER"]) if "CXX_COMPILER" in facts else None,
        libraries=libraries,
        findings=(*_problem(facts, asked=True), *_missing(libraries)),
    )


def cuda_section(facts: Facts, wish: Wishes, hardware: Hardware) -> Section:
    libraries = tuple(versions.pin_remedy(library, facts.get("VERSION", "")) for library in wish.libraries)
    section = _gpu_section("cuda", facts, wish._replace(libraries=libraries), hardware)
    return _with(
        section,
        *versions.check_cuda(facts, section.libraries),
        *nvidia.check_fit(hardware, facts.get("COMPILER_VERSION", ""), section.architectures),
        *zluda.check_cuda_build(hardware),
        *_integrated(section),
    )


def rocm_section(facts: Facts, wish: Wishes, hardware: Hardware) -> Section:
    section = _gpu_section("rocm", facts, wish, hardware)
    section = _with(
        section,
        *versions.check_rocm(facts, section.libraries),
        *amd.check_fit(hardware, section.architectures),
    )
    if section.toolkit:
        # The default architectures are nobody's GPU, so only those that someone named or has are checked.
        named = [name for name in wish.architectures if name != architectures.NATIVE]
        present = [amd.effective_target(device.target) for device in hardware.devices]
        users = [library.name for library in wish.libraries if library.key in knowledge().rocblas_users]
        root, version = Path(section.toolkit.root), section.toolkit.version
        section = _with(section, *rocblas.check_kernels(root, version, named + present, users))
    return _with(section, *_integrated(section))


def zluda_section(facts: Facts, cuda: Section, cuda_hardware: Hardware, amd_hardware: Hardware) -> Section:
    built = (PRESETS["zluda"].cache["CMAKE_CUDA_ARCHITECTURES"],)
    # The preset has its own architecture, so only the other obstacles of the CUDA build are in its way.
    own_matters = ("unsupported-architecture", "no-native-device")
    blockers = [found for found in cuda.findings if found.blocks == "build" and found.code not in own_matters]
    findings = [
        *(Diagnosis("note", "no-cuda", "it needs what cuda lacks", "", "build") for _ in blockers[:1]),
        *nvidia.check_fit(cuda_hardware, facts.get("COMPILER_VERSION", ""), built),
        *zluda.check_preset(cuda_hardware, amd_hardware, cuda.libraries),
    ]
    return Section("zluda", architectures=built, findings=tuple(findings))


def hip_nvidia_section(facts: Facts, hardware: Hardware) -> Section:
    section = _gpu_section("hip-nvidia", facts, Wishes(), Hardware())
    findings = [*section.findings]
    if hardware.findings:
        findings.append(Diagnosis("note", "no-device", "no usable NVIDIA GPU", "", "run"))
    findings += nvidia.check_fit(hardware, facts.get("COMPILER_VERSION", ""), section.architectures)
    # Few machines have the pair, and few need it.
    return replace(section, findings=tuple(replace(finding, level="note") for finding in findings))


def _gpu_section(preset: str, facts: Facts, wish: Wishes, hardware: Hardware) -> Section:
    compiler = toolkit = None
    if facts.get("COMPILER_VERSION"):
        name = "Clang" if preset == "rocm" else "nvcc"
        compiler = Compiler(name, facts["COMPILER_VERSION"], facts["COMPILER"])
    if facts.get("VERSION"):
        name, root = ("CUDA", facts["CUDA_ROOT"]) if preset == "cuda" else ("ROCm", facts["ROOT"])
        toolkit = InstalledToolkit(name, facts["VERSION"], root)
    libraries = _looked_up(wish.libraries, facts)
    named = tuple(name for name in wish.architectures if name != architectures.NATIVE)
    return Section(
        preset,
        compiler=compiler,
        toolkit=toolkit,
        searched=items(facts, "SEARCHED"),
        architectures=items(facts, "ARCHITECTURES") or named,
        libraries=libraries,
        driver=hardware.driver,
        devices=hardware.devices,
        findings=(*_problem(facts, asked=wish.asked), *_missing(libraries), *hardware.findings),
    )


def _with(section: Section, *findings: Diagnosis) -> Section:
    return replace(section, findings=(*section.findings, *findings))


def _problem(facts: Facts, *, asked: bool) -> Iterator[Diagnosis]:
    if complaint := facts.get("PASSED_OVER"):
        yield Diagnosis(
            "warning", "broken-compiler", complaint, "reinstall or remove it; builds pass it over"
        )
    if code := facts.get("PROBLEM"):
        level = "error" if asked else _UNASKED_LEVELS.get(code, "error")
        yield Diagnosis(level, code, facts["REASON"], facts["REMEDY"], "build")


def _looked_up(libraries: Sequence[NeededLibrary], facts: Facts) -> tuple[NeededLibrary, ...]:
    return tuple(
        replace(library, found=bool(facts[fact]), path=facts.get(f"PATH_{library.key}", ""))
        if (fact := f"FOUND_{library.key}") in facts
        else library
        for library in libraries
    )


def _missing(libraries: Sequence[NeededLibrary]) -> Iterator[Diagnosis]:
    for library in libraries:
        if library.found is False and not library.optional:
            message = f"{library.name} was not found, and {library.needed_by} needs it"
            yield Diagnosis("error", "missing-library", message, library.install, "build")


def _integrated(section: Section) -> Iterator[Diagnosis]:
    """The limits of an integrated GPU that is present, or is built for."""
    built = filter(None, map(architectures.device, section.architectures))
    memory = {known.target: 0 for known in built if known.integrated}
    memory.update({device.target: device.memory_mib for device in section.devices if device.integrated})
    for target, mebibytes in memory.items():
        amount = f" ({mebibytes} MiB of it)" if mebibytes else ""
        yield Diagnosis(
            "note",
            "integrated-gpu",
            f"{target} is an integrated GPU: it uses the CPU's memory{amount} at the CPU's bandwidth, "
            "and a long kernel can freeze the display",
            "if allocations fail, raise the UMA frame buffer size in the firmware" if "gfx" in target else "",
        )
