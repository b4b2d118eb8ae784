"""NVIDIA's driver in states that no machine here is in, played by a small library with the same functions."""

import os

import pytest
from support import run

from hipgen.doctor import nvidia
from hipgen.doctor.adapters import find_adapters
from hipgen.doctor.examine import cuda_section, zluda_section
from hipgen.doctor.model import Driver, Gpu, Hardware, NeededLibrary
from hipgen.doctor.tree import Wishes

pytestmark = pytest.mark.cxx

DRIVER = """
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static int is(const char* state) { return strcmp(getenv("STATE"), state) == 0; }
int cuDriverGetVersion(int* version) { *version = 12040; return 0; }
int cuInit(unsigned flags) {
  if (is("crash")) abort();
  if (is("hang")) sleep(600);
  return atoi(getenv("STATE"));
}
int cuDeviceGetCount(int* count) { *count = 1; return 0; }
int cuDeviceGet(int* device, int index) { *device = index; return 0; }
int cuDeviceGetName(char* name, int size, int device) {
  strcpy(name, is("zluda") ? "AMD Radeon RX 7900 XTX [ZLUDA]" : "NVIDIA A10");
  return 0;
}
int cuDeviceTotalMem_v2(size_t* bytes, int device) { *bytes = (size_t)24 << 30; return 0; }
int cuDeviceGetAttribute(int* value, int which, int device) {
  *value = which == 75 ? 8 : which == 76 ? 6 : 0;
  return 0;
}
"""
FACTS = {"COMPILER": "nvcc", "COMPILER_VERSION": "13.0.88", "ARCHITECTURES": "86"}


@pytest.fixture(scope="module")
def driver_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    (folder / "driver.c").write_text(DRIVER)
    run("cc", "-shared", "-fPIC", "driver.c", "-o", "libcuda.so.1", cwd=folder)
    return folder


@pytest.fixture
def inspect(machine, driver_folder, monkeypatch):
    def inspect(state, smi="echo '550.54.15, NVIDIA A10'"):
        machine.program("bin/nvidia-smi", smi)
        monkeypatch.setenv("PATH", f"{machine.root}/bin:{os.environ['PATH']}")
        # An unreadable library stands for a missing one, also on a machine that has the real driver.
        machine.add({"none/libcuda.so.1": ""})
        monkeypatch.setenv(
            "LD_LIBRARY_PATH", str(machine.root / "none" if state == "none" else driver_folder)
        )
        monkeypatch.setenv("STATE", state)
        return nvidia.inspect(machine.root, find_adapters(machine.root))

    return inspect


def test_a_working_driver(inspect):
    assert inspect("0") == Hardware(
        Driver("NVIDIA", "550.54.15", "12.4"), (Gpu("NVIDIA A10", "sm_86", 24576),)
    )


def test_a_driver_older_than_the_toolkit(inspect):
    section = cuda_section(FACTS, Wishes(), inspect("0"))
    (finding,) = section.findings
    assert (section.can_build, section.can_run, finding.code) == (True, False, "driver-too-old")
    assert finding.message == "driver 550.54.15 runs CUDA 12 at most, and the toolkit is CUDA 13"
    assert finding.remedy.startswith("install driver 580 or newer")


def test_a_gpu_without_a_driver(inspect, machine):
    assert [finding.code for finding in inspect("none", smi="exit 9").findings] == ["no-device"]
    machine.pci("10de", kind="0x030200")
    hardware = inspect("none", smi="exit 9")
    assert (hardware.driver, hardware.findings[0].message) == (None, "there is an NVIDIA GPU but no driver")


def test_a_container_with_nvidia_smi_alone(inspect):
    section = cuda_section(FACTS, Wishes(), inspect("none"))
    assert [finding.code for finding in section.findings] == ["no-driver", "driver-too-old"]
    assert "NVIDIA_DRIVER_CAPABILITIES" in section.findings[0].remedy


@pytest.mark.parametrize(
    ("state", "code", "words"),
    [
        ("34", "no-driver", "stub"),
        ("100", "no-device", "no NVIDIA GPU"),
        ("803", "mixed-versions", "kernel module"),
        ("999", "broken-driver", "error 999"),
        ("crash", "broken-driver", "signal 6"),
    ],
)
def test_a_driver_that_does_not_start(inspect, state, code, words):
    (finding,) = inspect(state, smi=r"printf '\377\0garbage'; kill -SEGV $$").findings
    assert (finding.code, finding.blocks) == (code, "run")
    assert words in finding.message


def test_a_driver_that_hangs(inspect, monkeypatch):
    monkeypatch.setenv("HIPGEN_TOOL_TIMEOUT", "1")
    assert "no answer in 1 s" in inspect("hang", smi="sleep 600").findings[0].message


def test_hidden_devices(inspect, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert inspect("100").findings[0].remedy == "unset CUDA_VISIBLE_DEVICES"


def test_zluda(inspect):
    hardware = inspect("zluda", smi="exit 1")
    libraries = (NeededLibrary("cublas", "cuBLAS", "a.cu"), NeededLibrary("cusolver", "cuSOLVER", "b.cu"))
    cuda = cuda_section(FACTS, Wishes(libraries=libraries), hardware)
    assert [finding.code for finding in cuda.findings] == ["zluda"]
    preset = zluda_section(FACTS, cuda, hardware, Hardware())
    assert [(finding.message, finding.blocks) for finding in preset.findings] == [
        ("ZLUDA has only part of cuBLAS, which a.cu uses", None),
        ("ZLUDA has no cuSOLVER, which b.cu uses", "run"),
    ]


@pytest.mark.parametrize(
    ("device", "toolkit", "built", "remedy"),
    [
        ("sm_86", "13.0", ["80-real"], None),
        ("sm_90", "13.0", ["75"], None),
        ("sm_103", "13.0", ["100f"], None),
        ("sm_90", "13.0", ["all-major"], None),
        ("sm_90", "13.0", ["80-real", "100"], "hipgen build --arch sm_90"),
        ("sm_100", "13.0", ["90a"], "hipgen build --arch sm_100"),
        ("sm_90", "13.2", ["90"], None),
        ("sm_90", "13.2", ["75"], "hipgen build --arch sm_90, or update the driver"),
        ("sm_70", "13.0", ["75"], "install a CUDA older than 13.0, then hipgen build --arch sm_70"),
    ],
)
def test_whether_the_build_runs_on_the_device(device, toolkit, built, remedy):
    hardware = Hardware(Driver("NVIDIA", "580.1", "13.0"), (Gpu("", device),))
    assert [finding.remedy for finding in nvidia.check_fit(hardware, toolkit, built)] == [remedy] * bool(
        remedy
    )
