"""Every folder of cases/basics does what its EXPECT.md says. They are built as one tree."""

import json
import re
import shutil
from pathlib import Path

import pytest
from support import IN_ROCM_ROOT, hipgen

CASES = Path(__file__).parent / "cases" / "basics"
NAMES = sorted(path.name for path in CASES.iterdir() if path.is_dir())
EXPECTED = {name: (CASES / name / "EXPECT.md").read_text() for name in NAMES}
CANNOT_BE_PORTED = [name for name in NAMES if EXPECTED[name].startswith("Cannot be ported")]

# What the compiler's input must hold, where building does not prove the case by itself.
# The warp tests and tests/port check the values behind these names.
IN_THE_MIRROR = {
    "ballot-in-32-bits": "hipgen_ballot_sync(0xffffffffu,",
    "cub-sub-headers": "namespace prim = hipcub;",
    "existing-hip-branch": "#if defined(__HIPCC__)\n#include <hip/hip_runtime.h>",
    "launch-bounds-min-blocks": "HIPGEN_LAUNCH_BOUNDS(64, 8)",
    "own-header-named-cuda": '#include "backend/cuda.h"\n#include "tune-cuda.h"',
    "shuffle-full-mask": "hipgen_shfl_down_sync(kAll, v, d)",
    "vector-operators": "return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);",
    "warp-size-mixed": "threadIdx.x % hipgen_warp_size == 0",
}
DISTRIBUTION_HAS_HIPCUB = Path("/usr/include/hipcub").exists()


def copy_cases(folder, names):
    for name in names:
        shutil.copytree(CASES / name, folder / "cases" / name)
    return folder / "cases"


def build(tree, prefix, status):
    options = ["--backend", "rocm", "--arch", "gfx90a", "--keep-going"]
    return hipgen("build", *options, cwd=tree, prefix=prefix, status=status)


def findings(tree):
    return json.loads(hipgen("report", "--format", "json", "--arch", "gfx90a", cwd=tree, status=None).stdout)[
        "findings"
    ]


@pytest.fixture(
    scope="module",
    params=[
        pytest.param((), id="distribution", marks=pytest.mark.rocm),
        pytest.param(IN_ROCM_ROOT, id="6.4", marks=pytest.mark.rocm_root),
    ],
)
def built(request, tmp_path_factory):
    has_hipcub = request.param or DISTRIBUTION_HAS_HIPCUB
    names = [name for name in NAMES if has_hipcub or name != "cub-sub-headers"]
    tree = copy_cases(tmp_path_factory.mktemp("built"), names)
    result = build(tree, request.param, status=1)  # inline-ptx fails
    return tree, names, result.stdout + result.stderr


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    return findings(copy_cases(tmp_path_factory.mktemp("reported"), NAMES))


def programs(tree, name):
    return [path for path in (tree / "build/rocm/bin" / name).glob("*") if path.is_file()]


def mirrored(tree, name):
    (path,) = (tree / "build/rocm").glob(f"**/{name}/main.cu")
    return path.read_bytes()


def named_lines(name):
    return {int(line) for line in re.findall(r"main\.cu:(\d+)", EXPECTED[name])}


def test_each_expectation_says_whether_the_case_builds():
    builds = [name for name in NAMES if re.search(r"^Builds for ROCm|It builds", EXPECTED[name])]
    assert sorted(builds + CANNOT_BE_PORTED) == NAMES


def test_every_portable_case_builds_for_gfx90a(built):
    tree, names, log = built
    assert [name for name in names if not programs(tree, name)] == CANNOT_BE_PORTED, log
    for name in names:
        assert all(b"amdgcn-amd-amdhsa--gfx90a" in path.read_bytes() for path in programs(tree, name)), name


def test_the_compiler_was_given_what_the_cases_expect(built):
    tree, names, _ = built
    assert IN_THE_MIRROR.keys() <= set(NAMES)
    for name in IN_THE_MIRROR.keys() & names:
        assert IN_THE_MIRROR[name].encode() in mirrored(tree, name), name


def test_the_byte_order_mark_stays_first_and_line_ends_stay_crlf(built):
    text = mirrored(built[0], "bom-crlf-source")
    assert text.rfind(b"\xef\xbb\xbf") == 0
    assert not re.search(rb"(?<!\r)\n", text)


def test_the_error_for_inline_ptx_names_the_original_line(built):
    assert "inline-ptx/main.cu:5:" in built[2]


@pytest.mark.rocm
@pytest.mark.skipif(DISTRIBUTION_HAS_HIPCUB, reason="needs a ROCm without hipCUB")
def test_a_missing_hipcub_is_named(tmp_path):
    result = build(copy_cases(tmp_path, ["cub-sub-headers"]), (), status=1)
    assert "hipCUB" in result.stdout + result.stderr


def test_inline_ptx_is_the_only_error_finding(reported):
    (error,) = (finding for finding in reported if finding["level"] == "error")
    assert (error["path"], error["line"]) == ("inline-ptx/main.cu", *named_lines("inline-ptx"))
    assert "inline PTX" in error["message"]


def warnings_in(found, name):
    return {
        finding["line"]: finding["message"]
        for finding in found
        if finding["level"] == "warning" and finding["path"] == f"{name}/main.cu"
    }


def test_too_much_shared_memory_gets_a_warning(reported):
    warnings = warnings_in(reported, "shared-over-64k")
    assert warnings
    assert warnings.keys() <= named_lines("shared-over-64k")
    assert all("64 KiB" in message for message in warnings.values())


def test_native_warps_get_a_warning_where_the_size_matters(reported, tmp_path):
    assert not warnings_in(reported, "warp-size-mixed")
    tree = copy_cases(tmp_path, ["warp-size-mixed"])
    (tree / "hipgen.toml").write_text('[rocm]\nwarp_size = "native"\n')
    assert warnings_in(findings(tree), "warp-size-mixed").keys() & named_lines("warp-size-mixed")
