"""AMD's driver and GPUs, and whether they run what is built."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from hipgen.catalog import architectures
from hipgen.doctor import files
from hipgen.doctor.adapters import Adapter, has, no_device
from hipgen.doctor.knowledge import knowledge
from hipgen.doctor.model import Diagnosis, Driver, Gpu, Hardware
from hipgen.doctor.process import run_tool, tool_timeout

OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"
_VISIBILITY = ("ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES")
_IN_CONTAINER = "start the container with --device /dev/kfd --device /dev/dri"


def inspect(root: Path, adapters: Sequence[Adapter], rocm: str) -> Hardware:
    """`rocm` is the folder of the ROCm that was found, if any."""
    if rocm and files.exists(hip_info := Path(rocm, "bin", "hipInfo.exe")):
        return _ask_tool(str(hip_info), "AMD Adrenalin", adapters)
    if files.exists(root / "dev/dxg") and (rocminfo := _find_rocminfo(rocm)):  # WSL has no KFD
        return _ask_tool(rocminfo, "WSL", adapters)
    if sys.platform == "win32" and has(adapters, "amd"):
        return Hardware(findings=(_blocker("no-driver", "HIP's hipInfo is missing", "install the HIP SDK"),))

    nodes = files.matches(root, "sys/class/kfd/kfd/topology/nodes/*")
    driver = None
    if nodes or files.read(root / "sys/module/amdgpu/initstate") == "live":
        driver = Driver("amdgpu", files.read(root / "sys/module/amdgpu/version"))
    devices = tuple(filter(None, map(_kfd_device, nodes)))
    if devices or (driver and has(adapters, "amd")):
        findings = [*_check_access(root)] or [*_check_visibility(devices)]
    elif has(adapters, "amd"):
        remedy = (
            "sudo modprobe amdgpu (Debian: sudo apt install firmware-amd-graphics first); dmesg says more"
        )
        findings = [_blocker("no-driver", "there is an AMD GPU, but the amdgpu driver is not loaded", remedy)]
    else:
        findings = [no_device("AMD", adapters)]
    return Hardware(driver, devices, tuple(findings))


def _blocker(code: str, message: str, remedy: str) -> Diagnosis:
    return Diagnosis("warning", code, message, remedy, "run")


def _kfd_device(node: Path) -> Gpu | None:
    """A node's GPU. Nodes of CPUs have version 0, and those of another container's GPUs cannot be read."""
    version = _property(node / "properties", "gfx_target_version")
    if not version:
        return None
    target = f"gfx{version // 10000}{version // 100 % 100:x}{version % 100:x}"
    memory = sum(_property(bank, "size_in_bytes") for bank in files.matches(node, "mem_banks/*/properties"))
    return _gpu("", target, memory >> 20)


def _property(path: Path, name: str) -> int:
    line = re.search(rf"^{name} ([0-9]{{1,20}})$", files.read(path), re.MULTILINE)
    return int(line[1]) if line else 0


def _gpu(name: str, target: str, memory_mib: int = 0) -> Gpu:
    known = architectures.device(target)
    family = "/".join(known.products[-3:]) if known else ""
    return Gpu(name or f"AMD {family or 'GPU'}", target, memory_mib, bool(known and known.integrated))


def _find_rocminfo(rocm: str) -> str | None:
    return (rocm and shutil.which("rocminfo", path=os.path.join(rocm, "bin"))) or shutil.which("rocminfo")


def _ask_tool(program: str, driver: str, adapters: Sequence[Adapter]) -> Hardware:
    outcome = run_tool([program], seconds=tool_timeout())
    if devices := (*_parse_hip_info(outcome.output), *_parse_rocminfo(outcome.output)):
        return Hardware(Driver(driver), devices, tuple(_check_visibility(devices)))
    if has(adapters, "amd"):
        message = f"{program} finds no GPU ({outcome.failure or 'it lists none'})"
        return Hardware(findings=(_blocker("no-driver", message, "install AMD's current graphics driver"),))
    return Hardware(findings=(no_device("AMD", adapters),))


def _parse_hip_info(output: str) -> Iterator[Gpu]:
    for block in re.split("^device#", output, flags=re.MULTILINE)[1:]:
        fields = dict(re.findall(r"^(\w+): +(.+?) *\r?$", block, re.MULTILINE))
        gibibytes = re.match(r"([0-9]+(\.[0-9]+)?) GB", fields.get("totalGlobalMem", ""))
        if target := fields.get("gcnArchName", "").partition(":")[0]:
            yield _gpu(fields.get("Name", ""), target, int(float(gibibytes[1]) * 1024) if gibibytes else 0)


def _parse_rocminfo(output: str) -> Iterator[Gpu]:
    for block in re.split("^Agent [0-9]+", output, flags=re.MULTILINE)[1:]:
        if target := re.search("^ +Name: +(gfx[0-9a-f]+)", block, re.MULTILINE):
            name = re.search("Marketing Name: *(.*)", block)
            yield _gpu(name[1].strip() if name else "", target[1])


def _check_access(root: Path) -> Iterator[Diagnosis]:
    kfd = root / "dev/kfd"
    render_nodes = files.matches(root, "dev/dri/renderD*")
    if not files.exists(kfd) or not render_nodes:
        missing = "/dev/dri/renderD*" if files.exists(kfd) else "/dev/kfd"
        yield _blocker("no-device-file", f"the driver is loaded, but {missing} is missing", _IN_CONTAINER)
    elif not _is_open_to_us(kfd):
        yield _no_permission(kfd, "/dev/kfd")
    elif not any(map(_is_open_to_us, render_nodes)):
        yield _no_permission(render_nodes[0], f"/dev/dri/{render_nodes[0].name}")


def _is_open_to_us(path: Path) -> bool:
    return os.access(path, os.R_OK | os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def _no_permission(path: Path, shown: str) -> Diagnosis:
    import grp

    number = path.stat().st_gid
    try:
        group = grp.getgrgid(number)
    except KeyError:  # the host's group, seen from a container
        remedy = f"start the container with --group-add {number}"
    else:
        if number == 0:
            remedy = f"sudo chgrp render {shown} && sudo chmod g+rw {shown}, and be in the group render"
        elif os.environ.get("USER") in group.gr_mem:
            remedy = f"log in again, or run newgrp {group.gr_name}: you joined that group after this login"
        else:
            remedy = f"sudo usermod -aG {group.gr_name} $USER, then log in again"
    return _blocker("no-permission", f"you may not read and write {shown}", remedy)


def _check_visibility(devices: Sequence[Gpu]) -> Iterator[Diagnosis]:
    if not devices:
        remedy = "sudo dmesg | grep -i kfd says why; a newer kernel may know this GPU"
        yield _blocker("no-device", "the amdgpu driver offers no GPU for computing", remedy)
    for variable in _VISIBILITY:
        if os.environ.get(variable) == "-1":
            yield _blocker("no-device", f"{variable} is -1, which hides every GPU", f"unset {variable}")


def effective_target(target: str) -> str:
    """The target that the runtime takes a GPU for."""
    return architectures.override_target(os.environ.get(OVERRIDE, "")) or target


def runs_on(built: str, target: str) -> bool:
    name = built.partition(":")[0]
    return bool(re.fullmatch(knowledge().generic.get(name, re.escape(name)), target))


def check_fit(hardware: Hardware, built: Sequence[str]) -> Iterator[Diagnosis]:
    """What keeps code for the architectures `built` from running on the hardware."""
    yield from _check_override(hardware.devices)
    targets = sorted({effective_target(device.target) for device in hardware.devices})
    lacking = [target for target in targets if built and not any(runs_on(name, target) for name in built)]
    if lacking:
        yield Diagnosis(
            "warning",
            "wrong-architecture",
            f"code for {', '.join(built)} does not run on {', '.join(lacking)}",
            "hipgen build " + " ".join(f"--arch {target}" for target in targets),
            "run" if lacking == targets else None,
        )


def _check_override(devices: Sequence[Gpu]) -> Iterator[Diagnosis]:
    value = os.environ.get(OVERRIDE)
    if not value:
        return
    target = architectures.override_target(value)
    if not target:
        yield _blocker(
            "bad-override", f"{OVERRIDE} is '{value}', not a version like 11.0.0", f"unset {OVERRIDE}"
        )
    elif strangers := [device.target for device in devices if device.target[:-2] != target[:-2]]:
        message = f"{OVERRIDE} passes {strangers[0]} off as {target}, which has another instruction set"
        yield _blocker("bad-override", message, f"unset {OVERRIDE}")
    else:
        yield Diagnosis("note", "override-set", f"{OVERRIDE} is set, so every GPU runs code for {target}")
