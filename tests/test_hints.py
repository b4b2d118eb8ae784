"""What hipgen says of the things that only an old build supplied."""

import pytest
from support import hipgen, make_tree
from trees import KERNEL, MAIN, command, load

from hipgen.migrate.hints import all_hints

GUARDED = "#ifdef %s\n#include %s\n#endif\n"
MODULE = "PYBIND11_MODULE(MODULE_NAME, m) {}\n"
TILE = {"Makefile": "CFLAGS = -DTILE=8\n", "main.cc": "int a[TILE];\n" + MAIN}
DEFAULT = {"tile.h": "#ifndef TILE\n#define TILE 4\n#endif\n"}
GPU_ONLY = {
    "hipgen.toml": 'cuda.defines = ["USE_CUDA"]\nrocm.defines = ["USE_CUDA"]',
    "CudaJob.h": "#ifdef USE_CUDA\nstruct Job { void run(); };\n#endif\n",
    "CudaJob.cc": '#include "CudaJob.h"\nvoid Job::run() {}\n',
}


def codes(root, files):
    return [hint.code for hint in all_hints(load(root, files))]


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"a.cc": GUARDED % ("GPU", "<cublas_v2.h>")}, "unset-switch"),
        ({"a.cc": GUARDED % ("DEMO_CUDA", '"cuda/k.h"'), "cuda/k.h": ""}, "unset-switch"),
        ({"a.cc": "#if USE_CUDA\n#endif\n", "k.cu": "#define USE_CUDA\n"}, "unset-switch"),
        ({"m.cc": MODULE}, "unset-macro"),
        (TILE, "unset-macro"),
        (TILE | DEFAULT, "unset-macro"),
        ({**TILE, **DEFAULT, "main.cc": '#include "tile.h"\nint a[TILE];\n'}, "dropped-flags"),
        (GPU_ONLY, "gpu-only-source"),
        ({"a.cc": "#include <demo/config.h>\n", "cmake/config.h.in": ""}, "generated-header"),
        ({"a.cc": "#include <tiffio.h>\n"}, "header-not-in-tree"),
        ({"a.cc": '#include "version.h"\n'}, "header-not-in-tree"),
        ({"a.cc": "", "m.pyx": ""}, "cython"),
    ],
)
def test_it_is_noticed(tmp_path, files, code):
    assert codes(tmp_path, files) == [code]


@pytest.mark.parametrize(
    "files",
    [
        {"a.cc": "#if KIND == KIND_CUDA\n#endif\n"},
        {"a.cc": '#include "on.h"\n#if USE_CUDA\n#endif\n', "on.h": "#define USE_CUDA 1\n"},
        {"m.cc": MODULE, "hipgen.toml": 'defines = ["MODULE_NAME=m"]'},
        {**TILE, "hipgen.toml": 'defines = ["TILE=4"]'},
        {**TILE, "hipgen.toml": "read_old_build = false"},
        {**GPU_ONLY, "CudaJob.cc": '#include "CudaJob.h"\n#ifdef USE_CUDA\nvoid Job::run() {}\n#endif\n'},
        {"a.cc": "#include <x86intrin.h>\n#include <stdfloat>\n#include <zlib.h>\n#include <sys/mman.h>\n"},
        {"a.cc": GUARDED % ("X", "<tiffio.h>")},
        {"m.c": "", "m.pyx": ""},
    ],
)
def test_there_is_nothing_to_say(tmp_path, files):
    assert codes(tmp_path, files) == []


def test_the_report_names_a_missing_headers_template_and_its_blanks(tmp_path, capsys):
    files = {
        "src/a.cu": "#include <demo/config.h>\n",
        "other/config.h.in": "",
        "src/demo/config.h.in": "#define V @VERSION@\n#cmakedefine01 CHECKS\n",
    }
    said = command(capsys, "report", make_tree(tmp_path, files), status=1).err
    assert "src/a.cu:1: warning" in said and "from src/demo/config.h.in" in said
    assert "fill in VERSION, CHECKS" in said


def test_a_cuda_header_outside_the_tree_is_not_translated(tmp_path):
    make_tree(tmp_path, {"other/plain.h": "", "other/gpu.h": "auto e = cudaSuccess;\n"})
    files = {
        "hipgen.toml": 'include_dirs = ["../other"]',
        "k.cu": "#include <plain.h>\n#include <gpu.h>\n" + KERNEL,
    }
    found = all_hints(load(tmp_path / "demo", files))
    assert [(hint.code, hint.line) for hint in found] == [("outside-include", 2)]


@pytest.mark.cxx
def test_a_failed_build_ends_with_its_likely_cause_and_init_removes_that(tmp_path):
    failed = hipgen("build", "--backend", "cpu", cwd=make_tree(tmp_path, TILE), status=1)
    assert 'add defines = ["TILE=8"]' in failed.stderr
    hipgen("init", cwd=tmp_path)
    hipgen("build", "--backend", "cpu", cwd=tmp_path)


@pytest.mark.rocm
def test_a_failed_build_does_not_point_to_an_empty_report(tmp_path):
    make_tree(tmp_path, {"x_gpu.cc": "broken"})
    failed = hipgen("build", "--backend", "rocm", "--arch", "gfx90a", cwd=tmp_path, status=1)
    assert "'hipgen report' knows no blocker" in failed.stdout


def test_init_keeps_a_source_that_needs_the_switch_from_the_cpu(tmp_path, capsys):
    make_tree(tmp_path, GPU_ONLY).joinpath("hipgen.toml").unlink()
    command(capsys, "init", tmp_path)
    printed = command(capsys, "configure", tmp_path)
    assert printed.err == "" and "cpu   no targets" in printed.out and "rocm  1 library" in printed.out


@pytest.mark.parametrize(
    ("name", "text", "is_always"),
    [
        ("Makefile", "F = -O2 \\\n  -DX\napp: a.cu\n\tnvcc $(F) a.cu\n", True),
        ("Makefile", "all: a.o\n%.o: %.cu\n\tnvcc -DX -c $<\n", True),
        ("Makefile", "UNUSED = -DX\napp:\n\tnvcc a.cu\n", False),
        ("Makefile", "ifdef D\nF = -DX\nendif\napp:\n\tnvcc $(F) a.cu\n", False),
        ("Makefile", "app:\n\tnvcc $(F) a.cu\ndebug: F += -DX\ndebug: app\ntrace:\n\tnvcc -DX a.cu\n", False),
        ("CMakeLists.txt", "add_compile_definitions(X)\n", True),
        ("CMakeLists.txt", "if(A)\n  add_definitions(-DX)\nendif()\n", False),
        ("CMakeLists.txt", 'set(CMAKE_CUDA_FLAGS "--use_fast_math")\n', True),
        ("setup.py", 'flags = ["--default-stream", "per-thread"]\n', True),
        ("setup.py", 'if debug:\n    flags = ["-DX", "-ftz=true"]\n', False),
    ],
)
def test_only_what_a_plain_build_passes_is_missed(tmp_path, name, text, is_always):
    found = codes(tmp_path, {name: text, "a.cu": "#ifdef X\n#endif\n" + MAIN})
    assert found == ["dropped-flags"] * is_always
