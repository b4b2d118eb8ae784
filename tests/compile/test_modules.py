"""nvcc's `-ptx`, `-cubin` and `-fatbin` give AMD code."""

import pytest

pytestmark = pytest.mark.rocm

KERNEL = 'extern "C" __global__ void fill(int* x) { *x = __shfl_sync(~0u, *x, 1); }\n'


def test_each_kind_of_module_holds_the_kernel(shell, tmp_path):
    shell(
        "nvcc -ptx k.cu; nvcc -rdc=true -gencode arch=compute_70,code=sm_70 -fatbin k.cu -o k64.bin",
        {"k.cu": KERNEL},
    )
    first, *digits = (tmp_path / "k.ptx").read_text().splitlines()
    from_text = bytes.fromhex("".join(digits))
    assert first == f"// hipgen module 1, bytes: {len(from_text)}"
    for bundle in (from_text, (tmp_path / "k64.bin").read_bytes()):
        assert bundle.startswith(b"__CLANG_OFFLOAD_BUNDLE__")
        assert b"amdhsa--gfx90a" in bundle and b"fill.kd" in bundle


def test_a_host_source_makes_no_module(shell):
    assert "add -x cu [bad-option]" in shell("nvcc -cubin k.cpp", {"k.cpp": KERNEL}, 1).stderr


def test_loading_is_a_finding_only_where_the_file_is_nvidias(shell):
    loader = '#include <cuda.h>\nvoid load(CUmodule* module) { cuModuleLoad(module, "k.ptx"); }\n'
    files = {"k.cu": KERNEL, "load.c": loader + "int main(void) { load(0); }\n"}
    assert shell("gcc -c load.c; nvcc -ptx k.cu; gcc -c load.c", files).stderr == ""
    assert "[nvidia-binary]" in shell("gcc -c load.c", {"data/k.ptx": ".version 8.0\n"}).stderr
