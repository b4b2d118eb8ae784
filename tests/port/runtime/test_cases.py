"""Each folder of cases/meaning, cases/host-dialect and cases/host-reports does what its EXPECT.md says.

All are built as one tree for ROCm 7.2. Since no AMD GPU can run them, a further check for each looks at
its findings or its machine code, or runs its host code.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from support import IN_ROCM_7_ROOT, IN_ROCM_ROOT, hipgen, run

from hipgen.compile.recipe import Recipe

CASES = Path(__file__).parents[2] / "cases"
FOLDERS = {
    path.name: path
    for group in ("meaning", "host-dialect", "host-reports")
    for path in (CASES / group).iterdir()
}
# Its hipgen.toml holds for a whole tree.
BUILT_APART = "per-thread-stream-half-applied"
on_rocm_6 = pytest.mark.parametrize(
    "rocm", [pytest.param(IN_ROCM_ROOT, id="6.4", marks=pytest.mark.rocm_root)]
)

ONLY_BUILDS = [
    "cu-ctx-detach",
    "curand-h-in-c-file",
    "curand-state-members",
    "scalar-symbol",
    "texture-in-surface-handle",
    "texture-reference",
    "thrust-cuda-par-header",
]
FINDINGS = {
    "atomic-min-host-memory": (1, "warning", "host-memory-atomic"),
    "curand-h-in-c-file": (2, "note", "other-random-numbers"),
    "device-heap-limit": (5, "note", "heap-limit"),
    "grid-over-four-billion": (6, "error", "grid-size"),
    "l2-window-fails-on-rocm7": (7, "note", "ignored-hint"),
    "spin-lock-in-warp": (4, "warning", "lock-in-warp"),
}
# What the objects must take from HIP's runtime, and what they must not.
CALLS = {
    "l2-window-fails-on-rocm7": ("hipStreamCreate", "hipStreamSetAttribute"),
    "per-thread-stream-macro": ("hipStreamBeginCapture_spt hipStreamEndCapture_spt", "hipStreamBeginCapture"),
    "printf-buffer-limit": ("hipDeviceSynchronize", "hipDeviceSetLimit"),
    "runtime-stubs": ("hipGetLastError", "hipRuntimeGetVersion hipProfilerStart hipDeviceSetLimit"),
    BUILT_APART: ("hipLaunchKernel_spt hipStreamSynchronize_spt", "hipLaunchKernel hipStreamSynchronize"),
}
# The GPU, and what its assembly must and must not have.
ASSEMBLY = {
    "clock-wraps-on-rdna": ("gfx1100", r"MSG_RTN_GET_REALTIME", "SHADER_CYCLES"),
    "device-function-no-return": ("gfx90a", r", 11\n(?s:.*), 22\n(?s:.*)global_store", "s_trap"),
    "layered-surface-is-mip-level": (
        "gfx1030",
        r"image_store .*2D_ARRAY(?s:.*)global_load",
        "_mip",
    ),
    "layered-surface-write": ("gfx1030", r"image_store .*2D_ARRAY(?s:.*)image_load .*2D_ARRAY", "_mip"),
    "linear-filter-volume": ("gfx90a", r"(?:global_load_dword (?s:.*?)){8}", "s_trap"),
    "symbol-that-no-kernel-uses": ("gfx90a", r"\.globl\s+\w*unused_table", "s_trap"),
}
# What the host's code passes to HIP.
ARGUMENTS = {
    "graph-copy-attributes-swapped": r"@hipGraphKernelNodeCopyAttributes\(ptr \w* ?%1, ptr \w* ?%0\)",
    "legacy-stream-event": r"@hipEventRecord\(ptr [^,]*, ptr \w* ?null\)",
}
SIMULATED = [
    "attributes-of-stack-pointer",
    "blocks-per-multiprocessor",
    "fft-handle-is-integer",
    "fft-keeps-real-input",
    "fft-null-work-area",
    "free-async-null",
    "managed-memory-type",
    "shared-memory-opt-in",
]
# These need no GPU.
PRINTS = {
    "blas-math-mode-refused": r"(?:.* HIPBLAS_STATUS_NOT_INITIALIZED\n){10}",
    "curand-same-seed": r"1051977992\n",
    "runtime-stubs": r"CUDART_VERSION 12040, cudaRuntimeGetVersion 12040\nprofiler: hipSuccess\n"
    r"printf buffer: hipSuccess\n(?s:.*)",
}
LAST_ERROR = "last-error-survives"


def source_of(name):
    (path,) = FOLDERS[name].glob("*.c[up]*")
    return path


def copy_tree(folder, names):
    for name in names:
        shutil.copytree(FOLDERS[name], folder / "cases" / name)
    return folder / "cases"


def build(tree):
    hipgen("build", "--backend", "rocm", "--arch", "gfx90a", cwd=tree, prefix=IN_ROCM_7_ROOT)
    return tree / "build" / "rocm"


def findings(tree):
    report = json.loads(
        hipgen("report", "--format", "json", "--arch", "gfx90a", cwd=tree, status=None).stdout
    )
    return sorted(
        (it["path"].partition("/")[0], (it["line"], it["level"], it["code"])) for it in report["findings"]
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(copy_tree(tmp_path_factory.mktemp("built"), FOLDERS.keys() - {BUILT_APART}))


def objects(built, name):
    return list(built.glob(f"CMakeFiles/**/{name}/*.o"))


def test_every_folder_has_a_check():
    checked = {*ONLY_BUILDS, *FINDINGS, *CALLS, *ASSEMBLY, *ARGUMENTS, *SIMULATED, *PRINTS, LAST_ERROR}
    assert checked == FOLDERS.keys()


def test_findings(tmp_path):
    assert findings(copy_tree(tmp_path, FOLDERS.keys() - {BUILT_APART})) == sorted(FINDINGS.items())


@pytest.mark.rocm_7_root
def test_the_built_cases(built, tmp_path):
    """One test, so that a run in several processes builds the tree once."""
    assert [name for name in FOLDERS if not objects(built, name)] == [BUILT_APART]
    for name, (wanted, unwanted) in CALLS.items():
        folder = build(copy_tree(tmp_path, [name]) / name) if name == BUILT_APART else built
        called = set(run("nm", "-u", *objects(folder, name), cwd=folder).stdout.split())
        assert (set(wanted.split()) - called, set(unwanted.split()) & called) == (set(), set()), name
    for name, pattern in PRINTS.items():
        (program,) = (built / "bin" / name).iterdir()
        assert re.fullmatch(pattern, run(program, cwd=built, prefix=IN_ROCM_7_ROOT).stdout), name


@on_rocm_6
@pytest.mark.parametrize("name", ASSEMBLY)
def test_device_code(compile_translated, tmp_path, name):
    gpu, wanted, unwanted = ASSEMBLY[name]
    flags = [f"--offload-arch={gpu}", *Recipe().flags(device=True), "-O2"]
    compile_translated(source_of(name).read_bytes(), *flags, "-S", "--cuda-device-only")
    assembly = next(tmp_path.glob(f"*{gpu}.s")).read_text()
    assert re.search(wanted, assembly), assembly
    assert unwanted not in assembly


@on_rocm_6
@pytest.mark.parametrize("name", ARGUMENTS)
def test_arguments_that_reach_hip(compile_translated, name):
    code = compile_translated(
        source_of(name).read_bytes(), "-S", "-emit-llvm", "--cuda-host-only", "-o", "-"
    ).stdout
    assert re.search(ARGUMENTS[name], code), code


@on_rocm_6
@pytest.mark.parametrize("name", SIMULATED)
def test_host_code_on_a_simulated_runtime(run_translated, simulated_hip, name):
    assert run_translated(source_of(name), simulated_hip) == ""


@on_rocm_6
def test_rocm_6_is_told_to_keep_the_last_error(compile_translated, rocm, tmp_path):
    shows_the_switch = b'struct Show { ~Show() { puts(getenv("DEBUG_HIP_7_PREVIEW")); } } show;'
    compile_translated(source_of(LAST_ERROR).read_bytes() + shows_the_switch, "-o", "program")
    assert run("./program", cwd=tmp_path, prefix=rocm).stdout == "1\n"
    assert run("./program", cwd=tmp_path, prefix=rocm, env={"DEBUG_HIP_7_PREVIEW": "0"}).stdout == "0\n"
    run("sh", "-c", "grep -q DEBUG_HIP_7_PREVIEW /usr/lib/*/libamdhip64.so", cwd=tmp_path, prefix=rocm)


def test_an_older_rocm_gets_a_warning_for_the_last_error(tmp_path):
    tree = copy_tree(tmp_path, [LAST_ERROR])
    (tree / "hipgen.toml").write_text('[report]\nrocm_version = "6.2"\n')
    assert findings(tree) == [(LAST_ERROR, (5, "warning", "last-error-lost"))]
