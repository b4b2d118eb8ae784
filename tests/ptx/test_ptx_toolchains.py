"""Translated PTX under AMD's compilers, and under the others that read translated files."""

import re
import shutil

import pytest
from support import IN_ROCM_ROOT, run

from hipgen.base.resources import TEMPLATES
from hipgen.catalog.names import load_table
from hipgen.port.preludes import prelude
from hipgen.port.translator import Translator
from tests.ptx.probes import PROGRAMS, all_programs, one_form_of_each_record

ROCMS = [
    pytest.param((), id="distribution", marks=pytest.mark.rocm),
    pytest.param(IN_ROCM_ROOT, id="6.4", marks=pytest.mark.rocm_root),
]

KERNELS = r"""
#define ADD_CC(sum, a, b) asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b))
#define OPERATE(name) asm volatile(#name ".u32 %0, %0, %1;" : "+r"(sum) : "r"(b))
__device__ inline unsigned add_with_carry(unsigned sum, unsigned b) { OPERATE(addc.cc); return sum; }

extern "C" __global__ void add_wide(unsigned* sums, const unsigned* a, const unsigned* b) {
  const unsigned at = 8 * threadIdx.x;
  ADD_CC(sums[at], a[at], b[at]);
#pragma unroll
  for (int limb = 1; limb < 8; ++limb) sums[at + limb] = add_with_carry(a[at + limb], b[at + limb]);
}

extern "C" __global__ void dequantize(uint4* words, unsigned scale) {
  uint4 w;
  asm volatile("{ .reg .pred p; setp.eq.u32 p, %0, 0; @p exit; }" :: "r"(scale));
  asm("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
      : "=r"(w.x), "=r"(w.y), "=r"(w.z), "=r"(w.w) : "l"(words + threadIdx.x));
  asm("lop3.b32 %0, %0, %1, %2, %3;" : "+r"(w.x) : "n"(0x000f000f), "n"(0x64006400), "n"(0xea));
  asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(w.x) : "r"(scale), "r"(w.y));
  asm("sub.f16x2 %0, %0, %1;" : "+r"(w.z) : "r"(scale));
  asm("prmt.b32 %0, %0, %1, 0x5140;" : "+r"(w.w) : "r"(w.y));
  words[threadIdx.x] = w;
}
"""


@pytest.fixture
def translate(tmp_path):
    shutil.copytree(TEMPLATES / "compat", tmp_path, dirs_exist_ok=True)
    shutil.copy(PROGRAMS / "probe.h", tmp_path)

    def write(text, *, device=True):
        translation = Translator(load_table(tmp_path)).translate(text.encode())
        assert [each.message for each in translation.findings if each.level == "error"] == []
        (tmp_path / "unit.cu").write_bytes(translation.text)
        (tmp_path / "prelude.h").write_text(prelude(translation.topics, device=device))

    return write


def assembly(folder, rocm, *flags):
    command = (
        "hipcc",
        "-x",
        "hip",
        "--cuda-device-only",
        "-I.",
        "-include",
        "prelude.h",
        "-S",
    )
    messages = run(
        *command, *flags, "unit.cu", "-ounit.s", cwd=folder, prefix=rocm, env={"HIP_PLATFORM": "amd"}
    ).stderr
    assert not re.search(r"(unit\.cu|hipgen/ptx/\w+\.h):\d+:\d+: warning", messages), messages
    return (folder / "unit.s").read_text()


@pytest.mark.parametrize("rocm", ROCMS)
def test_every_record_compiles_for_amd_without_a_warning(translate, tmp_path, rocm):
    by_hand = [program for program in all_programs() if not program.name[-1].isdigit()]
    forms, functions = one_form_of_each_record()
    calls = " ^ ".join(f"{name}(*out)" for name in (*functions, *by_hand[0].probes, *by_hand[1].probes))
    kernel = f'__global__ void all(u64* out) {{ *out = {calls}; if (!*out) asm("brkpt; trap;"); }}'
    translate("".join(path.read_text() for path in sorted(PROGRAMS.glob("*.cu"))) + forms + kernel)
    target = "gfx1100" if rocm else "gfx90a"
    flags = ("-std=c++14", "-O1", "-Wall", "-Wshadow", "-Wno-unused-variable")
    assert "s_trap" in assembly(tmp_path, rocm, f"--offload-arch={target}", *flags)


@pytest.mark.parametrize("rocm", ROCMS)
def test_the_usual_idioms_cost_no_memory_and_use_amds_instructions(translate, tmp_path, rocm):
    translate(KERNELS)
    code = assembly(tmp_path, rocm, "--offload-arch=gfx90a", "-std=c++11", "-O3", "-Wall")
    assert set(re.findall(r"\.(?:group|private)_segment_fixed_size: (\d+)", code)) == {"0"}
    assert all(each in code for each in ("v_pk_fma_f16", "v_pk_add_f16", "v_perm_b32", "global_load_dwordx"))


@pytest.mark.cuda
def test_nvcc_still_gets_the_ptx(translate, tmp_path):
    translate(KERNELS)
    run(
        "nvcc",
        "-I.",
        "-include",
        "hipgen/ptx/carry.h",
        "-include",
        "hipgen/ptx/replacement.h",
        "-ptx",
        "unit.cu",
        cwd=tmp_path,
    )
    code = (tmp_path / "unit.ptx").read_text()
    assert (code.count("add.cc.u32"), code.count("addc.cc.u32"), code.count("lop3.b32")) == (1, 7, 1)
