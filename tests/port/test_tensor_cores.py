"""wmma and libcu++ on real compilers. tests/tensor_cores checks their values."""

import re
import shutil
from pathlib import Path

import pytest
from support import IN_ROCM_ROOT, run
from tensor_cores.matrix_forms import FORMS, source

TESTS = Path(__file__).parent.parent
PROGRAMS = TESTS / "tensor_cores" / "programs"
ON_ROCM_6 = pytest.mark.parametrize(
    "rocm", [pytest.param(IN_ROCM_ROOT, id="6.4", marks=pytest.mark.rocm_root)]
)

PRODUCTS = b"""
    #include <mma.h>
    using namespace nvcuda;
    template <class T, class Sum>
    __global__ void product(const T* a, const T* b, Sum* c, int depth) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, T, wmma::row_major> left;
      wmma::fragment<wmma::matrix_b, 16, 16, 16, T, wmma::col_major> right;
      wmma::fragment<wmma::accumulator, 16, 16, 16, Sum> sum;
      wmma::fill_fragment(sum, 0);
      for (int k = 0; k < depth; k += 16) {
        wmma::load_matrix_sync(left, a + k, depth);
        wmma::load_matrix_sync(right, b + k, depth);
        wmma::mma_sync(sum, left, right, sum);
      }
      for (int i = 0; i < sum.num_elements; ++i) sum.x[i] *= 2;
      wmma::store_matrix_sync(c, sum, 16, wmma::mem_row_major);
    }
    template __global__ void product(const half*, const half*, float*, int);
    template __global__ void product(const __nv_bfloat16*, const __nv_bfloat16*, float*, int);
    template __global__ void product(const signed char*, const signed char*, int*, int);"""
INSTRUCTIONS = {
    "gfx90a": "mfma_f32_16x16x16f16 mfma_f32_16x16x16bf16_1k mfma_i32_16x16x16i8",
    "gfx942": "mfma_f32_16x16x16_f16 mfma_f32_16x16x16_bf16 mfma_i32_16x16x32_i8",
    "gfx1100": "wmma_f32_16x16x16_f16 wmma_f32_16x16x16_bf16 wmma_i32_16x16x16_iu8",
    "gfx1201": "wmma_f32_16x16x16_f16 wmma_f32_16x16x16_bf16 wmma_i32_16x16x16_iu8",
    "gfx1030": "",
}


def compile_without_warnings(compile_translated, text, *flags):
    result = compile_translated(text, "-Wall", "-Wextra", *flags)
    assert re.findall(r"hipgen/(?:std|tensor)/\w+\.h:\d+:\d+: warning.*", result.stderr) == []
    return result.stdout


def assembly(compile_translated, text, gpu, *flags):
    targets = () if gpu == "gfx90a" else (f"--offload-arch={gpu}", "--no-offload-arch=gfx90a")
    return compile_without_warnings(
        compile_translated, text, *targets, "-O2", "-S", "--cuda-device-only", "-o", "-", *flags
    )


def matrix_instructions(text):
    return set(re.findall(r"\bv_((?:mfma|wmma)_\w+)", text))


def scratch_sizes(text):
    return re.findall(r"\.amdhsa_private_segment_fixed_size (\d+)", text)


@ON_ROCM_6
@pytest.mark.parametrize("gpu", INSTRUCTIONS)
def test_products_use_matrix_instructions_and_no_scratch_memory(compile_translated, gpu):
    text = assembly(compile_translated, PRODUCTS, gpu)
    assert matrix_instructions(text) == set(INSTRUCTIONS[gpu].split())
    assert scratch_sizes(text) == ["0"] * 3


def test_a_macro_turns_the_matrix_instructions_off(compile_translated):
    text = assembly(compile_translated, PRODUCTS, "gfx90a", "-DHIPGEN_PORTABLE_MATRICES")
    assert (matrix_instructions(text), scratch_sizes(text)) == (set(), ["0"] * 3)


def test_every_form_compiles_without_scratch_memory(compile_translated):
    slots = (PROGRAMS / "slots.cuh").read_text()
    text = source().replace('#include "slots.cuh"', slots)
    sizes = scratch_sizes(assembly(compile_translated, text.encode(), "gfx90a"))
    assert [name for name, size in zip(FORMS, sizes, strict=True) if size != "0"] == []


def test_libcudacxx_compiles(compile_translated, tmp_path):
    shutil.copy(TESTS / "warp" / "calls" / "call.h", tmp_path)
    text = b"".join((PROGRAMS / name).read_bytes() for name in ("libcudacxx.cuh", "by_rule.cuh"))
    compile_without_warnings(compile_translated, text, "-c")


@pytest.mark.cxx
@pytest.mark.parametrize("rocm", [()], ids=["host"])
def test_libcudacxx_works_between_threads_of_the_host(compile_translated, tmp_path):
    text = (PROGRAMS / "host_threads.cpp").read_bytes()
    compile_translated(text, "-O1", "-Wall", "-Werror", "-pthread", "-o", "program", language="c++")
    run("./program", cwd=tmp_path)
