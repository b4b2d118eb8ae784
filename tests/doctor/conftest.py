"""Machines that are not at hand, as trees in the layout that Linux documents for /sys and /dev."""

import os

import pytest
from support import make_tree

STEERING = """
    CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES HSA_OVERRIDE_GFX_VERSION LD_LIBRARY_PATH ROCBLAS_TENSILE_LIBPATH
    ROCR_VISIBLE_DEVICES
"""


class Machine:
    def __init__(self, root):
        self.root = root

    def add(self, files):
        make_tree(self.root, files)
        return self

    def pci(self, vendor, kind="0x030000"):
        device = f"sys/bus/pci/devices/0000:{vendor}:00.0"
        return self.add({f"{device}/vendor": f"0x{vendor}\n", f"{device}/class": f"{kind}\n"})

    def radeon(self, *versions):
        """A working amdgpu with a CPU node and these values of gfx_target_version."""
        for index, version in enumerate((0, *versions)):
            node = f"sys/class/kfd/kfd/topology/nodes/{index}"
            self.add({f"{node}/properties": f"simd_count 24\ngfx_target_version {version}\nvendor_id 4098\n"})
            self.add({f"{node}/mem_banks/0/properties": "heap_type 1\nsize_in_bytes 2147483648\n"})
        self.add({"sys/module/amdgpu/initstate": "live\n", "dev/kfd": "", "dev/dri/renderD128": ""})
        return self.pci("1002")

    def program(self, path, text):
        self.add({path: f"#!/bin/sh\n{text}\n"})
        os.chmod(self.root / path, 0o755)
        return self.root / path


@pytest.fixture
def machine(tmp_path, monkeypatch):
    for variable in STEERING.split():
        monkeypatch.delenv(variable, raising=False)
    return Machine(tmp_path)
