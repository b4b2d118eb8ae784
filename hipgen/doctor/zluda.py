"""What ZLUDA, a CUDA driver for Radeon GPUs, can and cannot run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from hipgen.doctor.knowledge import knowledge
from hipgen.doctor.model import Diagnosis, Hardware, NeededLibrary

_WORDS = {"absent": "has no {}", "stub": "has only a stub of {}", "partial": "has only part of {}"}


def zluda_gaps(keys: Iterable[str]) -> dict[str, str]:
    """Of these CUDA library keys, those that ZLUDA does not have in full: "absent", "stub" or "partial"."""
    support = knowledge().zluda
    return {key: support[key] for key in sorted(keys) if key in support}


def describe_gap(title: str, gap: str) -> str:
    return "ZLUDA " + _WORDS[gap].format(title)


def is_active(hardware: Hardware) -> bool:
    return hardware.driver is not None and hardware.driver.name == "ZLUDA"


def check_cuda_build(hardware: Hardware) -> Iterator[Diagnosis]:
    if is_active(hardware):
        yield Diagnosis(
            "warning",
            "zluda",
            "the CUDA driver is ZLUDA: it runs only PTX, replaces only shared libraries, "
            "and makes up the compute capability",
            "hipgen build --backend zluda, or --backend rocm for native code",
        )


def check_preset(
    cuda: Hardware, radeons: Hardware, libraries: Sequence[NeededLibrary]
) -> Iterator[Diagnosis]:
    active = is_active(cuda)
    gaps = zluda_gaps(library.key for library in libraries)
    for library in libraries:
        if gap := gaps.get(library.key):
            fatal = active and gap != "partial" and not library.optional
            yield Diagnosis(
                "warning" if active else "note",
                "zluda-library",
                f"{describe_gap(library.name, gap)}, which {library.needed_by} uses",
                "" if gap == "partial" else "hipgen build --backend rocm",
                "run" if fatal else None,
            )
    if cuda.devices and not cuda.findings:
        return  # NVIDIA's own driver runs this form too
    # ZLUDA needs RDNA, whose targets have four digits.
    if any(len(device.target) == len("gfx1010") for device in radeons.devices):
        remedy = "install ZLUDA and put its folder on LD_LIBRARY_PATH (Windows: zluda.exe -- PROGRAM)"
        yield Diagnosis(
            "note", "no-zluda", "the Radeon here suits ZLUDA, but it is not loaded", remedy, "run"
        )
    else:
        yield Diagnosis("note", "no-device", "no Radeon RX 5000 or newer, and no NVIDIA GPU", "", "run")
