"""No cache ever gives a stale answer: after any change, a warm run equals a cold one."""

import os
import shutil
import time

import pytest
from support import make_tree
from trees import MAIN, command, snapshot

from hipgen.base import parallel
from hipgen.pipeline import state

FILES = {
    "hipgen.toml": 'name = "demo"\nexclude = ["vendor/"]\n',
    "app/main.cu": '#include <util.h>\n#include "../vendor/v.h"\n#include "late.inc"\nint x = cudaFree(0);\n'
    + MAIN,
    "far/util.h": "int cudaFrei(int) {}\n",
    "vendor/v.h": "",
    "old/CMakeCache.txt": "",
    "old/x.cc": "",
    "lib/a.cc": "",
}


def same_size_and_time(root):
    path = root / "far/util.h"
    before = path.stat()
    path.write_text("int cudaFree(int) {}\n")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def adding(files):
    return lambda root: make_tree(root, files)


def removing(path):
    return lambda root: (root / path).unlink()


CHANGES = {
    "an edit that keeps size and time": same_size_and_time,
    "a new source": adding({"lib/new/b.cu": ""}),
    "a source in the folder made for the output": adding({"cmake/probe.cc": ""}),
    "a nearer header": adding({"app/inc/util.h": ""}),
    "a header that was missing": adding({"app/late.inc": "cudaError_t e;"}),
    "an excluded header": adding({"vendor/v.h": "#include <cublas_v2.h>\n"}),
    "an ignore file": adding({"lib/.gitignore": "a.cc"}),
    "a mapping": adding({"hipgen.toml": FILES["hipgen.toml"] + '[rocm.mappings]\ncudaFree = "myFree"\n'}),
    "hipify-torch's file": adding({"custom_hipify_mappings.json": '{"custom_map": {"cudaFree": "myFree"}}'}),
    "a hand-written list": adding({"CMakeLists.txt": "project(mine)"}),
    "a damaged mirror": adding({"build/rocm/hipified/demo/app/main.cu": "damaged"}),
    "a removed source": removing("lib/a.cc"),
    "a removed header": removing("far/util.h"),
    "a removed output": removing("CMakePresets.json"),
    "a folder that is no build folder any more": removing("old/CMakeCache.txt"),
}


def results(root):
    mirror = snapshot(root / "build/rocm/hipified/demo", skip=(".hipgen-mirror",))
    return snapshot(root), mirror


@pytest.fixture
def warm(tmp_path, capsys):
    make_tree(tmp_path, FILES)
    time.sleep(0.05)  # files younger than a clock tick are not remembered
    command(capsys, "configure", tmp_path)
    assert state.unchanged(str(tmp_path), None, with_mirror=True)
    return tmp_path


@pytest.mark.parametrize("change", CHANGES)
def test_a_warm_run_sees(warm, capsys, change):
    before = results(warm)
    CHANGES[change](warm)
    assert state.unchanged(str(warm), None, with_mirror=True) is None
    command(capsys, "configure", warm)
    after = results(warm)
    shutil.rmtree(warm / "build")
    command(capsys, "configure", warm)
    assert after == results(warm)
    assert after != before or change in ("a damaged mirror", "a removed output")


def test_a_tree_large_enough_for_several_processes_gives_what_one_process_gives(
    tmp_path, capsys, monkeypatch
):
    ptx = '#include "shared.h"\n__global__ void k() { asm("trap; ret; bar.sync 1;"); }\n'
    files = {f"ops/{index}.cu": ptx for index in range(300)} | {"ops/shared.h": "cudaError_t status;"}
    files |= {
        "hipgen.toml": 'name = "demo"',
        "ops/0_hip.cc": "",
        "app/main.cc": "#ifdef DEMO_WITH_HIP\n#endif\n" + MAIN,
    }
    spread = command(capsys, "configure", make_tree(tmp_path / "spread", files)).out
    monkeypatch.setattr(parallel, "_MOST_PROCESSES", 1)
    assert command(capsys, "configure", make_tree(tmp_path / "single", files)).out == spread
    assert results(tmp_path / "spread") == results(tmp_path / "single")
    assert "ops/0.cu" not in results(tmp_path / "spread")[1]


def test_damaged_caches_are_ignored(warm, capsys):
    before = results(warm)
    for cache in [*warm.glob("build/.hipgen/*"), *warm.rglob(".hipgen-mirror/state")]:
        cache.write_bytes(cache.read_bytes()[:-3] + b"bad")
    command(capsys, "configure", warm)
    assert results(warm) == before
