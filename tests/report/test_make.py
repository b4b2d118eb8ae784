import os
import time

import pytest
from findings import PTX, expect, found, kernel, report
from support import hipgen, make_tree
from trees import KERNEL, MAIN, load

from hipgen.base import write
from hipgen.mirror.translations import Translations
from hipgen.report.costs import costs, folder_tree
from hipgen.report.formats.as_text import exclusions
from hipgen.report.make import make_report
from hipgen.report.totals import totals

BLOCKED = kernel(PTX)


def statuses(made):
    return {target.name: target.status for target in made.targets}


def test_comments_suppress(tmp_path):
    text = f"""
        __global__ void k(float x) {{
          {PTX}  // hipgen: ignore[no-twin, inline-ptx] never launched on AMD
          /* hipgen: ignore */
          {PTX}
          {PTX}  // hipgen: ignore[no-twin] // error inline-ptx
          x = 1;  // hipgen: ignore
          {PTX}  // error inline-ptx
        }}"""
    first = expect(tmp_path, text).findings[0]
    assert (first.suppressed_by, first.reason) == ("comment", "never launched on AMD")


def test_settings_suppress_and_idle_entries_get_a_note(tmp_path):
    settings = '[[report.suppress]]\ncodes = ["inline-ptx"]\npaths = ["a/"]\nreason = "known"\n'
    settings += '[[report.suppress]]\ncodes = ["cudnn"]\n'
    made = report(tmp_path, {"a/main.cu": BLOCKED + MAIN, "b/main.cu": BLOCKED + MAIN}, settings)
    assert found(made) == {
        ("b/main.cu", 1, "error", "inline-ptx"),
        ("hipgen.toml", 6, "note", "unused-suppression"),
    }
    assert made.sources == {"a/main.cu": "ready", "b/main.cu": "blocked"}
    assert made.findings[0].reason == "known"


def test_cudnn_files(tmp_path):
    call = "#include <cudnn.h>\nvoid {}() {{ cudnnCreate(nullptr); }} // {}\n"
    files = {
        "conv_cudnn.cc": call.format("conv", ""),
        "hip/conv_miopen.cc": "void conv() {}\n",
        "pool_cudnn.cc": call.format("pool", "warning cudnn"),
        "tool/tool_cudnn.cc": call.format("tool", "error cudnn") + MAIN,
        "train/main.cc": "void train();\nint main() { train(); }\n",
        "train/train_cudnn.cc": call.format("train", "error cudnn"),
    }
    assert "pool_miopen.cc" in expect(tmp_path, files).findings[0].remedy


def test_files_of_an_optional_library_that_rocm_lacks_drop_out(tmp_path):
    files = {"net.cc": "#include <cudnn.h>\ncudnnHandle_t handle;\n", "op.cu": KERNEL}
    expect(tmp_path, files, "[libraries.cudnn]\noptional = true\n")


def test_proposed_exclusions_leave_no_error(tmp_path):
    files = {
        "ptx.cuh": BLOCKED,
        "a b!#é.cu": '#include "ptx.cuh"\n',
        "sub/a b!#é.cu": "void fine() {}\n",
        "tool/main.cu": "#include <cutlass/cutlass.h>\n" + MAIN,
    }
    before = report(tmp_path, files)
    assert [proposal.reason for proposal in before.proposals] == ["Inline PTX", "Tensor-core intrinsics"]
    after = report(tmp_path, files, "\n".join(exclusions(before.proposals)))
    assert (after.findings, after.sources) == ((), {"sub/a b!#é.cu": "ready"})


def test_exclusions_that_match_nothing_or_have_no_blocker(tmp_path):
    files = {"ptx.cu": BLOCKED, "fine.cu": "void fine() {}\n", "old.cu": "void old() {}\n"}
    settings = "".join(
        f'[[rocm.exclude]]\npaths = ["{name}.cu"]\n' for name in ("ptx", "gone", "fine", "old")
    )
    settings += 'below = "6.0"\n[[cuda.exclude]]\npaths = ["nothing/"]\n'
    assert found(report(tmp_path, files, settings)) == {
        ("hipgen.toml", 4, "warning", "unused-exclusion"),
        ("hipgen.toml", 6, "note", "stale-exclusion"),
        ("hipgen.toml", 11, "warning", "unused-exclusion"),
    }


@pytest.mark.parametrize(("below", "errors"), [("6.4", 1), ("7.0", 0)])
def test_an_exclusion_applies_below_its_version(tmp_path, below, errors):
    made = report(tmp_path, {"a.cu": BLOCKED}, f'[[rocm.exclude]]\npaths = ["a.cu"]\nbelow = "{below}"\n')
    assert len(made.findings) == made.count("error") == errors


@pytest.mark.parametrize(
    ("library", "program"), [(BLOCKED, "blocked"), ('void f() { cuModuleLoad(0, "a.ptx"); }', "ready")]
)
def test_a_library_that_does_not_build_blocks_what_links_it(tmp_path, library, program):
    made = report(tmp_path, {"lib/op.cu": library + "\nREGISTER(op);", "tool/main.cu": KERNEL + MAIN})
    assert statuses(made) == {"demo_hip": "blocked", "demo.tool.main_hip": program}


def test_costs_and_folders(tmp_path):
    files = {
        "x/y/a/main.cu": BLOCKED + MAIN,
        "x/y/b/main.cu": "#include <cutlass/cutlass.h>\n" + BLOCKED + MAIN,
        "x/y/0/main.cu": KERNEL + MAIN,
    }
    made = report(tmp_path, files)
    assert costs(made, lambda it: it.code) == [("inline-ptx", 2, 2, 2, 1), ("tensor-cores", 1, 1, 1, 0)]
    (folder,) = folder_tree(made.sources).folders
    assert (folder.name, folder.sources) == ("x/y/", {"blocked": 2, "ready": 1})
    assert [inner.name for inner in folder.folders] == ["a/", "b/", "0/"]


def test_totals(tmp_path):
    files = {"a/main.cu": BLOCKED + MAIN, "b/main.cu": KERNEL + MAIN}
    assert totals(Translations(load(tmp_path / "gpu", files))).line == (
        "1 error; 1 of 2 ROCm targets without a known blocker: see hipgen report"
    )
    assert totals(Translations(load(tmp_path / "cpu", {"main.cc": MAIN}))).line == ""


def test_the_cache_answers_and_is_never_stale(tmp_path):
    def errors(files):
        make_tree(tmp_path, files)
        time.sleep(0.03)  # a file of the clock's current tick is not cached
        made, caches = make_report(load(tmp_path, {}))
        write.store(caches)
        return made.count("error"), bool(caches)

    os.makedirs(tmp_path / "build/.hipgen")
    main = '#include "a.h"\n#if ON\nvoid f() { cusolverMgCreate(); }\n#endif\n' + MAIN
    assert errors({"main.cu": main, "a.h": "#define ON 1\n"}) == (1, True)
    assert errors({})[0] == 1
    assert errors({"a.h": "#define ON 0\n"}) == (0, True)
    assert errors({"a.h": "#define ON 1\nvoid cusolverMgCreate() {}\n"}) == (0, True)
    assert errors({"a.h": "#define ON 1\n"}) == (1, True)


@pytest.mark.rocm
def test_a_program_is_blocked_exactly_when_it_does_not_build(tmp_path):
    brev = '__device__ inline int reverse(int x) { asm("mov.u32 %0, %%smid;" : "+r"(x)); return x; }\n'
    array = (
        "__global__ void k(int* i) { __shared__ int a[%d]; a[i[0]] = 1; __syncthreads(); i[1] = a[i[2]]; }\n"
    )
    programs = {
        "called": brev + "__global__ void k(int* x) { *x = reverse(*x); }\n",
        "over": array % 16385,
        "within": brev + "#define UNUSED cusolverMgCreate()\n" + array % 16384,
    }
    made = report(tmp_path, {f"{name}/main.cu": text + MAIN for name, text in programs.items()})
    hipgen("build", "--backend", "rocm", "--arch", "gfx90a", "--keep-going", "-j1", cwd=tmp_path, status=1)
    built = {name for name in programs if (tmp_path / "build/rocm/bin" / name / "main").exists()}
    assert built == {name for name in programs if made.sources[f"{name}/main.cu"] == "ready"} == {"within"}
