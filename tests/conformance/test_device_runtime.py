"""Runtime calls in kernels keep CUDA's contract. The program passes its checks on an NVIDIA GPU too."""

import ctypes
from pathlib import Path

import pytest
from support import HIP_NVIDIA, IN_ROCM_ROOT, run

from tools.conformance import replay

PROGRAMS = Path(__file__).parent / "programs"


@pytest.mark.rocm_root
def test_the_kernels_pass_their_checks(tmp_path):
    source = (PROGRAMS / "device_runtime.cu").read_text()
    library = replay.for_the_cpu(tmp_path, IN_ROCM_ROOT, source, PROGRAMS / "one_block.c", "-nogpulib")
    state = (ctypes.c_byte * 1024)()
    for kernel, threads in [("copy", 1), ("inspect", 1), ("wrap", 1), ("fail", 20), ("fail", 20)]:
        library.launch(library[kernel], threads, state)
    assert [line for line in range(128) if state[line]] == []
    assert any(state[128:])


@pytest.mark.hip_nvidia
def test_the_kernels_are_valid_cuda(tmp_path):
    run(
        HIP_NVIDIA / "bin/nvcc",
        "-arch=sm_80",
        "-rdc=true",
        "-w",
        "-c",
        PROGRAMS / "device_runtime.cu",
        cwd=tmp_path,
    )
