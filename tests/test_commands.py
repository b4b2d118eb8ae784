"""The commands that need no compiler, as a user runs them."""

import json

import pytest
from support import hipgen, make_tree
from trees import KERNEL, MAIN, command, example, snapshot

from hipgen.pipeline import generate

CUDA = '#include <cuda_runtime.h>\nvoid f() { cudaFree(0); puts("cudaFree"); }\n'
HIP = '#include <hip/hip_runtime.h>\nvoid f() { hipFree(0); puts("cudaFree"); }\n'


@pytest.fixture
def tensorlib(tmp_path):
    return example("tensorlib", tmp_path)


def test_configure_sums_up_and_translates(tensorlib, capsys):
    lines = command(capsys, "configure", tensorlib).out.splitlines()
    assert lines[:5] == [
        "tensorlib: 15 files (8 cpu, 6 cuda, 1 hip)",
        "  cpu   1 library, 1 program, 1 test",
        "  cuda  1 library, 1 program, 1 test",
        "  rocm  1 library, 1 program, 1 test",
        "        hand-written HIP replaces tensorlib/ops/sum_op.cu",
    ]
    mirror = tensorlib / "build/rocm/hipified/tensorlib"
    first, rest = (mirror / "tensorlib/core/context_gpu.cc").read_text().split("\n", 1)
    assert first.startswith('#line 1 "../../tensorlib/core/context_gpu.cc" ')
    assert rest == (tensorlib / "tensorlib/core/context_gpu.cc").read_text().replace("cuda", "hip")
    written = "tensorlib/ops/hip/sum_op_hip.cc"
    assert (mirror / written).read_text().split("\n", 1)[1] == (tensorlib / written).read_text()
    assert not (mirror / "tensorlib/ops/sum_op.cu").exists()


def test_check_writes_nothing_and_shows_the_difference(tensorlib, capsys):
    before = snapshot(tensorlib, skip=())
    assert "+++ b/CMakeLists.txt" in command(capsys, "check", tensorlib, status=1).out
    assert snapshot(tensorlib, skip=()) == before
    command(capsys, "configure", tensorlib)
    assert command(capsys, "check", tensorlib).out == ""
    (tensorlib / "tensorlib/ops/new_op.cu").write_text(KERNEL)
    printed = command(capsys, "check", tensorlib, status=1)
    assert "+./tensorlib/ops/new_op.cu" in printed.out
    assert "cmake/hipgen/Project.cmake: error: it would be updated" in printed.err


def test_scan_lists_every_file(tmp_path, capsys):
    make_tree(tmp_path, {"a.cu": MAIN, 'b "q".h': ""})
    files = json.loads(command(capsys, "scan", tmp_path, "--json").out)["files"]
    assert [(file["path"], file["kind"], file["role"]) for file in files] == [
        ("a.cu", "cuda", "program"),
        ('b "q".h', "cpu", "header"),
    ]
    assert command(capsys, "scan", tmp_path).out.splitlines()[0].split() == ["cuda", "program", "a.cu"]


def test_explain_gives_the_reasons(tensorlib, capsys, monkeypatch):
    monkeypatch.chdir(tensorlib)
    assert command(capsys, "explain", "tensorlib/ops/sum_op.cu").out.splitlines() == [
        "tensorlib/ops/sum_op.cu",
        "  kind:    cuda, because its name ends in .cu",
        "  role:    source, because it has no main",
        "  place:   no program owns it, so it is in the library",
        "  cpu:     left out, because its kind is cuda",
        "  cuda:    in tensorlib_cuda, compiled as device code",
        "  rocm:    left out, because tensorlib/ops/hip/sum_op_hip.cc replaces it",
    ]
    make_tree(tensorlib, {"hipgen.toml": 'exclude = ["old/"]', "old/x.cc": ""})
    assert "the setting 'exclude' matches it" in command(capsys, "explain", "old/x.cc").out
    assert "no such file" in command(capsys, "explain", "missing.cc", status=2).err


def test_hipify_prints_one_file_and_minds_its_own_headers(tmp_path):
    own = "inline int cudaMemset(int x) { return x; }\n"
    make_tree(tmp_path, {"x.cu": '#include "cuda.h"\n' + CUDA + "int y = cudaMemset(1);", "cuda.h": own})
    printed = hipgen("hipify", "x.cu", cwd=tmp_path).stdout
    assert printed == '#include "cuda.h"\n' + HIP + "int y = cudaMemset(1);"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cuda.h", "x.cu"]


def test_hipify_keeps_a_trees_bytes_and_a_second_pass_changes_nothing(tmp_path, capsys):
    body = b'// caf\xe9\r\n#include "part.inc"\r\n' + CUDA.replace("\n", "\r\n").encode()
    make_tree(tmp_path / "in", {"a/x.cu": b"\xef\xbb\xbf" + body, "a/part.inc": "cudaError_t e = warpSize;"})
    command(capsys, "hipify", tmp_path / "in", "-o", tmp_path / "once")
    command(capsys, "hipify", tmp_path / "once", "-o", tmp_path / "twice")
    once = snapshot(tmp_path / "once")
    first, rest = once["a/x.cu"].split(b"\r\n", 1)
    assert first.startswith(b'\xef\xbb\xbf#line 1 "a/x.cu"')
    assert rest == b'// caf\xe9\r\n#include "part.inc"\r\n' + HIP.replace("\n", "\r\n").encode()
    assert b"hipError_t e" in once["a/part.inc"]
    record = {".hipgen-mirror/written.json": b""}  # which names the tree that was translated
    assert snapshot(tmp_path / "twice") | record == once | record


@pytest.mark.parametrize("arguments", [["in"], ["in", "-o", "in"], ["in", "-o", "."], ["in", "-o", "taken"]])
def test_hipify_never_overwrites_a_users_file(tmp_path, capsys, monkeypatch, arguments):
    monkeypatch.chdir(make_tree(tmp_path, {"in/x.cu": CUDA, "taken/x.cu": "mine"}))
    before = snapshot(tmp_path)
    command(capsys, "hipify", *arguments, status=2)
    command(capsys, "hipify", "in/x.cu", "-o", "in/x.cu", status=2)
    assert snapshot(tmp_path) == before


def test_what_only_the_old_build_knew_is_pointed_out(tmp_path, capsys):
    text = '#include "stdio.h"\n#include "cuda.h"\n#include "config.h"\n#ifdef USE_CUDA\n#endif\n'
    switch, header = command(capsys, "configure", make_tree(tmp_path, {"x.cu": text})).err.splitlines()
    assert switch.startswith("x.cu: warning: nothing defines USE_CUDA")
    assert header.startswith("x.cu:3: note: neither the tree nor a library that hipgen knows has config.h;")
    make_tree(tmp_path, {"config.h": "", "hipgen.toml": 'defines = ["USE_CUDA"]'})
    assert command(capsys, "configure", tmp_path).err == ""


@pytest.mark.parametrize(("folder", "status"), [("a$b", 2), ("a;b", 2), ("it's", 1), ("a,b", 1)])
def test_build_refuses_a_folder_that_the_tools_cannot_work_in(tmp_path, capsys, folder, status):
    root = make_tree(tmp_path / folder, {"x.cu": MAIN})
    assert "move the project" in "".join(command(capsys, "build", root, "--backend", "cuda", status=status))
    assert not (root / "build/cuda").exists()


def test_an_empty_tree_is_fine(tmp_path, capsys):
    assert "no C, C++, CUDA or HIP files" in command(capsys, "configure", tmp_path).out
    command(capsys, "check", tmp_path)


@pytest.mark.parametrize(
    "arguments", [[], ["nonsense"], ["configure", "missing"], ["build", "--backend", "x"]]
)
def test_wrong_use_exits_2(tmp_path, arguments):
    assert "usage: hipgen" in hipgen(*arguments, cwd=tmp_path, status=2).stderr


def test_a_bug_exits_3(tmp_path, capsys, monkeypatch):
    from hipgen.cli import main

    monkeypatch.setattr(generate, "load", lambda *arguments, **options: 1 / 0)
    assert main(["configure", str(tmp_path)]) == 3
    assert "this is a bug in hipgen" in capsys.readouterr().err


def test_output_is_the_same_across_paths_locales_and_hash_seeds(tmp_path):
    results = []
    for seed, (folder, locale) in enumerate([("one", "C"), ("two é", "C.UTF-8"), ("three", "tr_TR.UTF-8")]):
        root = example("tensorlib", tmp_path).rename(tmp_path / folder)
        config = 'name = "demo"\n[rocm]\nmirror = "hipified"\n'
        make_tree(
            root, {"hipgen.toml": config, "Über/İ.cu": KERNEL, "über/z.cc": "#include <omp.h>\n" + MAIN}
        )
        hipgen("configure", cwd=root, env={"LC_ALL": locale, "PYTHONHASHSEED": str(seed)})
        results.append(snapshot(root))
    assert results[0] == results[1] == results[2]


def test_a_clone_in_another_folder_keeps_the_projects_name(tensorlib, capsys):
    command(capsys, "configure", tensorlib)
    command(capsys, "check", tensorlib.rename(tensorlib.with_name("fork")))
