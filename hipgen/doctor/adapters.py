"""The machine's display adapters, which show a GPU that has no driver, or that there is no real one."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hipgen.doctor import files
from hipgen.doctor.knowledge import knowledge
from hipgen.doctor.model import Diagnosis
from hipgen.doctor.process import run_tool, tool_timeout

# PCI classes: display controllers, and processing accelerators such as the MI300.
_GPU_CLASSES = ("0x03", "0x12")
_SOFTWARE_DRIVERS = {"simple-framebuffer", "vkms", "vgem", "hyperv_drm", "virtio_gpu"}
_SOFTWARE_RENDERERS = (
    "usr/share/vulkan/icd.d/lvp_icd*.json",
    "usr/lib*/dri/swrast*",
    "usr/lib/*/dri/swrast*",
)
_WINDOWS_QUERY = "Get-CimInstance Win32_VideoController | ForEach-Object { $_.PNPDeviceID + '|' + $_.Name }"


class Adapter(NamedTuple):
    name: str
    kind: str  # "amd", "nvidia", "virtual" or "other"


def find_adapters(root: Path) -> list[Adapter]:
    if sys.platform == "win32":
        listing = run_tool(["powershell", "-NoProfile", "-Command", _WINDOWS_QUERY], seconds=tool_timeout())
        return parse_video_controllers(listing.output)
    return _pci_adapters(root) or _software_adapters(root)


def parse_video_controllers(listing: str) -> list[Adapter]:
    """Read Windows' lines of `device ID|name`. An adapter that is not on the PCI bus is software."""
    adapters = []
    for identifier, name in re.findall(r"^(.*?)\|(.+?)\r?$", listing, re.MULTILINE):
        vendor = re.match(r"PCI\\VEN_([0-9A-F]{4})", identifier)
        adapters.append(Adapter(name, _of_vendor(vendor[1].lower()).kind if vendor else "virtual"))
    return adapters


def _of_vendor(vendor: str) -> Adapter:
    return Adapter(**knowledge().adapters.get(vendor, {"name": f"PCI vendor {vendor}", "kind": "other"}))


def _pci_adapters(root: Path) -> list[Adapter]:
    return [
        _of_vendor(files.read(device / "vendor").removeprefix("0x"))
        for device in files.matches(root, "sys/bus/pci/devices/*")
        if files.read(device / "class").startswith(_GPU_CLASSES)
    ]


def _software_adapters(root: Path) -> list[Adapter]:
    events = "\n".join(map(files.read, files.matches(root, "sys/class/drm/card?/device/uevent")))
    drivers = sorted(set(re.findall("^DRIVER=(.+)", events, re.MULTILINE)))
    if not drivers and files.matches(root, *_SOFTWARE_RENDERERS):
        return [Adapter("Mesa's llvmpipe renderer", "virtual")]
    return [Adapter(driver, "virtual" if driver in _SOFTWARE_DRIVERS else "other") for driver in drivers]


def has(adapters: Sequence[Adapter], kind: str) -> bool:
    return any(adapter.kind == kind for adapter in adapters)


def no_device(vendor: str, adapters: Sequence[Adapter]) -> Diagnosis:
    remedy = ""
    if vendor == "NVIDIA" and has(adapters, "amd"):
        remedy = "for the AMD GPU here: hipgen build --backend rocm"
    elif vendor == "AMD" and has(adapters, "nvidia"):
        remedy = "to run the translation on the NVIDIA GPU here: hipgen build --backend hip-nvidia --test"
    return Diagnosis(
        "note", "no-device", f"no {vendor} GPU, so CTest skips the tests that need one", remedy, "run"
    )


def check_software(adapters: Sequence[Adapter]) -> Iterator[Diagnosis]:
    """For a machine where no driver offers a GPU: what looks like one may be none."""
    if adapters and all(adapter.kind == "virtual" for adapter in adapters):
        names = ", ".join(sorted({adapter.name for adapter in adapters}))
        yield Diagnosis(
            "note",
            "software-adapter",
            f"the only graphics here are virtual or software ({names}) and run no CUDA or HIP",
            "build here and run on a machine with a GPU, or pass one through to this one",
        )
