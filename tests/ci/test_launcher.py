"""HIPGEN_COMPILER_LAUNCHER, with real caches and compilers."""

import json
import shutil
import tempfile

import pytest
from support import make_tree, run

from hipgen.cli import main

HOST = {
    "include/value.h": "#pragma once\n#define VALUE 1\n",
    "src/host.cc": '#include "value.h"\nconst char* host() { return VALUE ? __FILE__ : ""; }\n',
    "src/plain.c": "const char* plain(void) { return __FILE__; }\n",
    "hipgen.toml": 'rocm.architectures = ["gfx90a"]',
}
DEVICE = {
    "src/kernel.cu": """#include "value.h"
        __global__ void kernel(int* p) { *p = __shfl_sync(~0u, VALUE, 0); }
        const char* launch(int* p) { kernel<<<1, 32>>>(p); return __FILE__; }
    """
}


def checkouts(tmp_path, files, second="a b, c/other"):
    first = make_tree(tmp_path / "first", files)
    assert main(["configure", str(first)]) == 0
    return first, shutil.copytree(first, tmp_path / second, ignore=shutil.ignore_patterns("build"))


def build(root, *options, env, folder="build/all"):
    run("cmake", "-B", folder, "-GNinja", "-DUSE_CUDA=OFF", "-DUSE_ROCM=OFF", *options, cwd=root, env=env)
    return run("cmake", "--build", folder, "-j1", cwd=root, env=env).stdout


def rebuild_after_a_header_edit(root, env):
    make_tree(root, {"include/value.h": "#pragma once\n#define VALUE 2\n"})
    return run("cmake", "--build", "build/all", "-j1", cwd=root, env=env).stdout


def hits_and_misses(root, env):
    lines = run("ccache", "--print-stats", cwd=root, env=env).stdout.splitlines()
    counts = {name: int(number) for name, number in map(str.split, lines)}
    return counts["direct_cache_hit"] + counts["preprocessed_cache_hit"], counts["cache_miss"]


@pytest.fixture
def ccache(tmp_path, tool):
    tool("ccache")
    return {"CCACHE_DIR": str(tmp_path / "cache"), "HIPGEN_COMPILER_LAUNCHER": "ccache"}


@pytest.mark.cuda
@pytest.mark.rocm
def test_a_second_checkout_hits_in_all_four_languages(tmp_path, ccache):
    first, second = checkouts(tmp_path, HOST | DEVICE)
    options = "-DUSE_CUDA=ON", "-DUSE_ROCM=ON"
    build(first, *options, env=ccache)
    assert hits_and_misses(first, ccache) == (0, 4)
    build(second, *options, env=ccache)
    assert hits_and_misses(first, ccache) == (4, 4)
    assert not any(bytes(first) in path.read_bytes() for path in second.glob("build/all/*.a"))

    output = rebuild_after_a_header_edit(second, ccache)
    assert all(f"Building {language} object" in output for language in ("CXX", "CUDA", "HIP"))
    assert hits_and_misses(first, ccache) == (4, 7)


@pytest.mark.cxx
def test_debug_builds_beside_the_sources_hit_and_name_no_checkout(tmp_path, ccache):
    for root in checkouts(tmp_path, HOST, "a b/first"):
        build(root, "-DCMAKE_BUILD_TYPE=Debug", env=ccache, folder="../beside")
    assert hits_and_misses(tmp_path, ccache) == (2, 2)
    assert bytes(tmp_path) not in (root / "../beside/libfirst.a").read_bytes()


@pytest.fixture
def sccache(tmp_path, tool):
    """A server of the test's own. Its socket is not in tmp_path, which may be too long for one."""
    with tempfile.TemporaryDirectory() as folder:
        env = {"SCCACHE_DIR": str(tmp_path / "cache"), "SCCACHE_SERVER_UDS": f"{folder}/socket"}
        run(tool("sccache"), "--start-server", cwd=tmp_path, env=env)
        yield env
        run("sccache", "--stop-server", cwd=tmp_path, env=env)


@pytest.mark.rocm
def test_sccache_hits_in_a_second_checkout_and_misses_no_edit(tmp_path, sccache):
    for root in checkouts(tmp_path, HOST | DEVICE):
        build(root, "-DUSE_ROCM=ON", "-DHIPGEN_COMPILER_LAUNCHER=sccache", env=sccache)
    stats = json.loads(run("sccache", "-s", "--stats-format=json", cwd=root, env=sccache).stdout)["stats"]
    assert stats["cache_hits"]["counts"]["C/C++"] == 2
    assert "Building HIP object" in rebuild_after_a_header_edit(root, sccache)


@pytest.mark.cxx
def test_any_launcher_with_arguments_and_a_missing_one(tmp_path):
    root, _ = checkouts(tmp_path, HOST)
    refusal = run("cmake", "--preset", "cpu", "-DHIPGEN_COMPILER_LAUNCHER=absent", cwd=root, status=1)
    assert "'absent' was not found" in refusal.stderr
    make_tree(tmp_path, {"log.sh": 'echo "launched $1"; exec "$@"\n'})
    output = build(root, f"-DHIPGEN_COMPILER_LAUNCHER=sh;{tmp_path / 'log.sh'}", env={})
    assert output.count("launched") == 2
