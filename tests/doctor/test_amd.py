import grp
import os

import pytest

from hipgen.doctor import amd
from hipgen.doctor.adapters import find_adapters
from hipgen.doctor.model import Gpu

HIP_INFO = """
device#                           0
Name:                             AMD Radeon RX 7900 XTX
totalGlobalMem:                   24.00 GB
gcnArchName:                      gfx1100:xnack-
non-peers:                        device#0
"""
ROCMINFO = """
Agent 1
  Name:                    AMD Ryzen 9
  Marketing Name:          AMD Ryzen 9
Agent 2
  Name:                    gfx1201
  Marketing Name:          AMD Radeon RX 9070 XT
"""


def inspect(machine, rocm=""):
    return amd.inspect(machine.root, find_adapters(machine.root), str(rocm))


def codes(findings):
    return [finding.code for finding in findings]


def test_devices_come_from_the_kernel(machine):
    hardware = inspect(machine.radeon(110003, 90010, 80003, 190203, "garbage"))
    assert [(gpu.target, gpu.integrated) for gpu in hardware.devices] == [
        ("gfx1103", True),
        ("gfx90a", False),
        ("gfx803", False),
        ("gfx1923", False),
    ]
    assert hardware.devices[0] == Gpu("AMD 740M/760M/780M", "gfx1103", 2048, True)
    assert (hardware.driver.name, hardware.findings) == ("amdgpu", ())


def test_no_device_and_no_driver(machine):
    assert codes(inspect(machine).findings) == ["no-device"]
    (finding,) = inspect(machine.pci("1002")).findings
    assert (finding.code, finding.blocks) == ("no-driver", "run")
    assert "modprobe amdgpu" in finding.remedy


@pytest.mark.parametrize("device", ["dev/kfd", "dev/dri/renderD128"])
def test_a_container_without_the_devices(machine, device):
    (machine.radeon(90010).root / device).unlink()
    (finding,) = inspect(machine).findings
    assert finding.code == "no-device-file"
    assert "--device /dev/kfd --device /dev/dri" in finding.remedy


@pytest.mark.parametrize("device", ["dev/kfd", "dev/dri/renderD128"])
def test_no_permission(machine, monkeypatch, device):
    machine.radeon(110003)
    adapters = find_adapters(machine.root)
    before = inspect(machine)  # this also loads the tables, which another user may not be able to read
    os.chmod(machine.root / "dev/kfd", 0o666)
    os.chmod(machine.root / device, 0)
    user = os.geteuid()
    if user == 0:
        os.chown(machine.root / device, 0, grp.getgrnam("video").gr_gid)
        os.chmod(machine.root, 0o755)
    group = grp.getgrgid((machine.root / device).stat().st_gid).gr_name
    monkeypatch.chdir(machine.root)
    monkeypatch.setenv("USER", "someone")
    os.seteuid(user or 65534)  # root may open anything
    try:
        hardware = amd.inspect(machine.root.relative_to(machine.root), adapters, "")
    finally:
        os.seteuid(user)
    assert hardware.devices == before.devices
    (finding,) = hardware.findings
    assert (finding.code, finding.message) == ("no-permission", f"you may not read and write /{device}")
    assert finding.remedy == f"sudo usermod -aG {group} $USER, then log in again"


def test_windows_and_wsl_are_asked_through_their_tools(machine):
    machine.program("sdk/bin/hipInfo.exe", f"echo '{HIP_INFO}'")
    assert inspect(machine, machine.root / "sdk").devices == (
        Gpu("AMD Radeon RX 7900 XTX", "gfx1100", 24576),
    )
    machine.add({"dev/dxg": ""}).program("rocm/bin/rocminfo", f"echo '{ROCMINFO}'")
    assert inspect(machine, machine.root / "rocm").devices == (Gpu("AMD Radeon RX 9070 XT", "gfx1201"),)


def test_a_tool_that_hangs(machine, monkeypatch):
    monkeypatch.setenv("HIPGEN_TOOL_TIMEOUT", "1")
    machine.pci("1002").program("sdk/bin/hipInfo.exe", "sleep 600")
    (finding,) = inspect(machine, machine.root / "sdk").findings
    assert "no answer in 1 s" in finding.message


@pytest.mark.parametrize(
    ("built", "override", "expected"),
    [
        (["gfx1103"], "", []),
        (["gfx11-generic"], "", []),
        (["gfx90a", "gfx1030"], "", ["wrong-architecture"]),
        (["gfx1100"], "11.0.0", ["override-set"]),
        (["gfx1103"], "11.0.0", ["override-set", "wrong-architecture"]),
        (["gfx1030"], "10.3.0", ["bad-override"]),
        (["gfx1103"], "gfx1100", ["bad-override"]),
    ],
)
def test_whether_the_build_runs_on_a_780m(machine, monkeypatch, built, override, expected):
    monkeypatch.setenv(amd.OVERRIDE, override)
    assert codes(amd.check_fit(inspect(machine.radeon(110003)), built)) == expected


def test_an_idle_integrated_gpu_does_not_block_the_other(machine):
    (finding,) = amd.check_fit(inspect(machine.radeon(110000, 100306)), ["gfx1100"])
    assert (finding.code, finding.blocks) == ("wrong-architecture", None)
