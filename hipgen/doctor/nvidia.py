"""NVIDIA's driver and GPUs, and whether they run what a toolkit builds."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hipgen.catalog import architectures
from hipgen.doctor import files
from hipgen.doctor.adapters import Adapter, has, no_device
from hipgen.doctor.knowledge import knowledge
from hipgen.doctor.model import Diagnosis, Driver, Gpu, Hardware, version_numbers
from hipgen.doctor.process import run_tool, tool_timeout

ZLUDA_SUFFIX = " [ZLUDA]"
_QUERY = Path(__file__).with_name("query_cuda.py")
_INSTALL_DRIVER = "sudo apt install nvidia-driver (Ubuntu: sudo ubuntu-drivers install), then reboot"
# Results of cuInit
_STUB_LIBRARY, _NO_DEVICE, _VERSION_MISMATCHES = 34, 100, (803, 804)


def inspect(root: Path, adapters: Sequence[Adapter]) -> Hardware:
    outcome = run_tool([sys.executable, "-I", "-S", str(_QUERY)], seconds=tool_timeout())
    line = re.search("^answer: (.*)", outcome.output, re.MULTILINE)
    answer: dict[str, Any] = json.loads(line[1]) if line else {}
    smi_version, smi_devices = _ask_nvidia_smi()
    module = re.search(r" ([0-9]{3,}\.[0-9.]+) ", files.read(root / "proc/driver/nvidia/version"))
    version = smi_version or (module[1] if module else "")

    devices = tuple(Gpu(**device) for device in answer.get("devices", ()))
    if any(device.name.endswith(ZLUDA_SUFFIX) for device in devices):
        return Hardware(Driver("ZLUDA", "", answer["version"]), devices)
    has_library = answer.get("loaded") and answer["status"] != _STUB_LIBRARY
    driver = Driver("NVIDIA", version, answer.get("version", "")) if version or has_library else None
    if devices:
        return Hardware(driver, devices)
    if not answer:
        message = f"the driver's library does not work: {outcome.failure or 'it ended the process'}"
        finding = _blocker("broken-driver", message, "reboot; if that does not help, reinstall the driver")
    elif answer["loaded"]:
        finding = _explain_status(answer["status"], adapters)
    elif driver:
        remedy = "sudo apt install libcuda1; in a container, set NVIDIA_DRIVER_CAPABILITIES=compute,utility"
        finding = _blocker("no-driver", "the driver's CUDA library, libcuda.so.1, is missing", remedy)
    elif has(adapters, "nvidia"):
        finding = _blocker("no-driver", "there is an NVIDIA GPU but no driver", _INSTALL_DRIVER)
    else:
        finding = no_device("NVIDIA", adapters)
    return Hardware(driver, smi_devices, (finding,))


def _blocker(code: str, message: str, remedy: str) -> Diagnosis:
    return Diagnosis("warning", code, message, remedy, "run")


def _ask_nvidia_smi() -> tuple[str, tuple[Gpu, ...]]:
    """The driver's own version, which the CUDA API does not tell, and the GPUs even where that fails."""
    program = shutil.which("nvidia-smi")
    if not program:
        return "", ()
    query = ["--query-gpu=driver_version,name", "--format=csv,noheader"]
    output = run_tool([program, *query], seconds=tool_timeout()).output
    rows = re.findall(r"^([0-9]+\.[0-9.]+), (.+?)\r?$", output, re.MULTILINE)
    return rows[0][0] if rows else "", tuple(Gpu(name, "") for _, name in rows)


def _explain_status(status: int, adapters: Sequence[Adapter]) -> Diagnosis:
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if status == _STUB_LIBRARY:
        message = "libcuda.so.1 is the toolkit's stub, which is for linking only"
        return _blocker("no-driver", message, "take the stubs folder off LD_LIBRARY_PATH; install the driver")
    if status in _VERSION_MISMATCHES:
        message = "the driver's library does not match the kernel module that is loaded"
        return _blocker("mixed-versions", message, "reboot; take any cuda/compat folder off LD_LIBRARY_PATH")
    if status not in (0, _NO_DEVICE):
        remedy = "sudo modprobe nvidia_uvm, or reboot; nvidia-smi and dmesg say more"
        return _blocker("broken-driver", f"the driver fails to start with error {status}", remedy)
    if visible is not None:
        message = f"CUDA_VISIBLE_DEVICES is '{visible}', which leaves no GPU"
        return _blocker("no-device", message, "unset CUDA_VISIBLE_DEVICES")
    if has(adapters, "nvidia"):
        remedy = "sudo modprobe nvidia; start a container with --gpus all"
        return _blocker("no-driver", "there is an NVIDIA GPU, but the driver does not reach it", remedy)
    return no_device("NVIDIA", adapters)


def check_fit(hardware: Hardware, cuda_version: str, built: Sequence[str]) -> Iterator[Diagnosis]:
    """What keeps code for the architectures `built`, from this CUDA, from running on the hardware."""
    toolkit = version_numbers(cuda_version)[:2]
    if not (hardware.driver and toolkit) or hardware.driver.name == "ZLUDA":
        return
    supported = version_numbers(hardware.driver.cuda_version) or _cuda_of_driver(hardware.driver.version)
    if supported and supported[0] < toolkit[0]:
        yield _driver_too_old(hardware.driver, toolkit[0], supported[0])
        return

    for target in sorted({device.target for device in hardware.devices if device.target} if built else ()):
        has_binary, has_ptx = _code_for(int(target.removeprefix("sm_")), built)
        known = architectures.device(target)
        if not (has_binary or has_ptx):
            remedy = f"hipgen build --arch {target}"
            if known and known.dropped and toolkit >= version_numbers(known.dropped):
                remedy = f"install a CUDA older than {known.dropped}, then {remedy}"
            yield _blocker(
                "wrong-architecture", f"code for {', '.join(built)} does not run on {target}", remedy
            )
        elif not has_binary and len(supported) == 2 and supported < toolkit:
            message = f"{target} would run from PTX, and this driver cannot read that of CUDA {cuda_version}"
            yield _blocker("driver-too-old", message, f"hipgen build --arch {target}, or update the driver")


def _cuda_of_driver(version: str) -> tuple[int, ...]:
    if not version:
        return ()
    minimums = {int(major): minimum for major, minimum in knowledge().drivers.items()}
    runs = [major for major, minimum in minimums.items() if version_numbers(version)[0] >= minimum]
    return (max(runs, default=min(minimums) - 1),)


def _driver_too_old(driver: Driver, needed: int, supported: int) -> Diagnosis:
    minimum = knowledge().drivers.get(str(needed))
    newer = f"driver {minimum} or newer" if minimum else "a newer driver"
    name = f"driver {driver.version}" if driver.version else "the driver"
    return _blocker(
        "driver-too-old",
        f"{name} runs CUDA {supported} at most, and the toolkit is CUDA {needed}",
        f"install {newer}, or an older toolkit: conda install -c conda-forge cuda-toolkit={supported}",
    )


def _code_for(device: int, built: Sequence[str]) -> tuple[bool, bool]:
    """Whether the architectures give machine code, and PTX, that runs on a device such as 90."""
    has_binary = has_ptx = False
    for name in built:
        parts = re.fullmatch("([0-9]+)([af]?)(-real|-virtual)?", name)
        if not parts:  # all, all-major: whatever this nvcc has
            return True, True
        number, variant, kind = int(parts[1]), parts[2], parts[3]
        in_family = number == device or (variant != "a" and number // 10 == device // 10 and number < device)
        has_binary |= kind != "-virtual" and in_family
        has_ptx |= kind != "-real" and (in_family or (not variant and number < device))
    return has_binary, has_ptx
