"""What the other files of a target, and the settings, change in a file's translation and findings."""

import pytest
from findings import expect
from trees import MAIN, load

from hipgen.mirror import Mirror, Request
from hipgen.mirror.translations import Translations

BLOCKED = (
    '__device__ int f(int x) {\n#if __CUDA_ARCH__ >= 800\nasm("wgmma.fence.sync;");\n#else\nx++;\n#endif\n}\n'
)
PAIRED = "__device__ int g(int x) {\n#if !(__CUDA_ARCH__ < 800)\nx *= 2;\n#else\nx--;\n#endif\n}\n"
ALONE = "__device__ int g(int x) {\n#if __CUDA_ARCH__ > 790\nx *= 2;\n#endif\n}\n"
LOWERED = "HIPGEN_CUDA_ARCH_AS(790)"
PORT = "#define __shfl_xor_sync(mask, value, step) __shfl_xor(value, step)\n"


def translated(root, files):
    translations = Translations(load(root, files))
    return {
        path: translations.translate(path, (root / path).read_bytes())[0].decode()
        for path in files
        if "toml" not in path
    }


def test_guards_with_one_test_agree_throughout_a_target(tmp_path):
    texts = translated(tmp_path, {"a/main.cu": BLOCKED + MAIN, "a/g.cu": PAIRED, "b/main.cu": PAIRED + MAIN})
    assert [LOWERED in text for text in texts.values()] == [True, True, False]


def test_a_shared_header_joins_two_targets(tmp_path):
    include = '#include "../f.cuh"\n'
    texts = translated(
        tmp_path, {"f.cuh": BLOCKED, "a/main.cu": include + MAIN, "b/main.cu": include + PAIRED + MAIN}
    )
    assert LOWERED in texts["f.cuh"] and LOWERED in texts["b/main.cu"]


def test_a_guard_without_an_alternative_keeps_the_whole_target_on_the_newest_branch(tmp_path):
    texts = translated(tmp_path, {"a/main.cu": BLOCKED + MAIN, "a/g.cu": ALONE, "b/main.cu": BLOCKED + MAIN})
    assert [LOWERED in text for text in texts.values()] == [False, False, True]


def test_a_guard_with_another_test_is_left_alone(tmp_path):
    (text,) = translated(tmp_path, {"main.cu": BLOCKED + ALONE.replace("790", "600") + MAIN}).values()
    assert text.count("HIPGEN_CUDA_ARCH_AS") == 1


@pytest.mark.parametrize(("switch", "is_kept"), [('defines = ["MY_USE_HIP"]', True), ("", False)])
def test_a_port_in_a_header_keeps_its_warps_when_it_is_switched_on(tmp_path, switch, is_kept):
    files = {
        "hipgen.toml": f"[rocm]\n{switch}",
        "vendors/amd.h": "#include <hip/hip_runtime.h>\n" + PORT,
        "main.cu": '#ifdef MY_USE_HIP\n#include "vendors/amd.h"\n#endif\n__shfl_xor_sync(1, 2, warpSize);',
    }
    assert ("__shfl_xor_sync(1, 2, warpSize)" in translated(tmp_path, files)["main.cu"]) == is_kept


def test_a_switch_that_cuda_builds_define_too_is_not_hips(tmp_path):
    files = {
        "hipgen.toml": 'defines = ["HAS_HIP_DOCS"]',
        "k.cu": "#ifdef HAS_HIP_DOCS\nint x = warpSize;\n#endif",
    }
    assert "hipgen_warp_size" in translated(tmp_path, files)["k.cu"]


def test_two_warp_widths_in_one_source_are_an_error(tmp_path):
    header = (
        "__device__ inline int votes(int x) {\n#ifdef __HIPCC__\nreturn __ballot(x); // MARK\n#endif\n}\n"
    )
    kernel = '#include "votes.cuh"\n__global__ void k(int* p) { *p = votes(*p) LANES; }\n' + MAIN
    mixed = {
        "votes.cuh": header.replace("MARK", "error mixed-warp-widths"),
        "main.cu": kernel.replace("LANES", "% warpSize"),
    }
    expect(tmp_path / "mixed", mixed)
    expect(tmp_path / "wide", {"votes.cuh": header, "main.cu": kernel.replace("LANES", "")})
    expect(
        tmp_path / "uncalled", {"votes.cuh": header, "main.cu": kernel.replace("votes(*p) LANES", "warpSize")}
    )


def test_a_header_that_is_only_probed_for_is_in_the_mirror(tmp_path):
    project = load(tmp_path, {"main.cu": '#if __has_include("extra.h")\n#endif\n' + MAIN, "extra.h": ""})
    assert Mirror(Translations(project), Request.of_plan(project)).paths == ["extra.h", "main.cu"]


def test_overlapping_edits_show(translator):
    from hipgen.port.results import Edit

    translation = translator.translate(b"cudaFree(0);")
    assert list(translation._without_overlaps([Edit(0, 8, b"a"), Edit(4, 9, b"b")])) == [Edit(0, 8, b"a")]
    assert [finding.code for finding in translation.findings] == ["conflicting-rewrites"]
