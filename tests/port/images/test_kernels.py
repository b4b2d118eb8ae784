"""What AMD's compilers make of fetches, with and without texture hardware."""

import re

import pytest
from support import IN_ROCM_7_ROOT, IN_ROCM_ROOT

ROCM_6 = pytest.param(IN_ROCM_ROOT, id="6.4", marks=pytest.mark.rocm_root)
ROCM_7 = pytest.param(IN_ROCM_7_ROOT, id="7.2", marks=pytest.mark.rocm_7_root)
EVERY_KIND = b"""
    __global__ void k(cudaTextureObject_t t, cudaSurfaceObject_t s, float4* x, uchar2* small, int i) {
      x[0] = tex2D<float4>(t, x->x, x->y);
      x[1] = tex2Dgather<float4>(t, x->x, x->y, 1);
      x[2].x = tex3D<float>(t, x->x, x->y, x->z) + texCubemapLod<float>(t, x->x, x->y, x->z, 1);
      tex1DLayered(small, t, x->x, i);
      surf2DLayeredwrite(surf1Dread<int2>(s, i, cudaBoundaryModeClamp), s, i, i, i);
    }
    int main() {
      cudaArray_t array;
      cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
      return cudaMalloc3DArray(&array, &format, make_cudaExtent(4, 4, 4));
    }"""


@pytest.mark.parametrize("rocm", [ROCM_6, ROCM_7])
def test_one_program_holds_targets_of_both_kinds(compile_translated, tmp_path):
    flags = ["--offload-arch=gfx942", "-Wall", "-Wextra", "-save-temps", "-o", "program"]
    assert "/images/" not in compile_translated(EVERY_KIND, *flags).stderr
    (with_hardware,), (without,) = (tmp_path.glob(f"*{gpu}.s") for gpu in ("gfx90a", "gfx942"))
    assert "image_sample" in with_hardware.read_text() and "global_load" in with_hardware.read_text()
    assert not re.search(r"^\s+image_", without.read_text(), re.MULTILINE)


def test_a_fetch_from_linear_memory_is_a_plain_load(compile_translated):
    source = (
        b"__global__ void k(cudaTextureObject_t t, float4* x) { *x = tex1Dfetch<float4>(t, threadIdx.x); }"
    )
    assembly = compile_translated(source, "-O3", "-S", "--cuda-device-only", "-o", "-").stdout
    assert "global_load_dwordx4" in assembly
    assert not re.search(r"buffer_load_format|s_swappc|flat_load|ScratchSize: [1-9]", assembly)
