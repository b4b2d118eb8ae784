"""`hipgen report --compile` adds what only a compiler can see."""

import json
import os

import pytest
from support import hipgen, make_tree

from hipgen.report.compiler_messages import errors_in, remedy_for

MAIN = "int main() {}\n"
TREE = {
    "hipgen.toml": """probes = [
        {define = "HAS_LIMITS", header = "climits"}, {define = "HAS_NOTHING", header = "nothing.h"}]""",
    "fine/main.cu": """#include "size.h"
        #if !defined(HAS_LIMITS) || defined(HAS_NOTHING)
        static_assert(false, "the probes were not run");
        #endif
        static_assert(size == 1, "the header has changed");
        __global__ void k() {}\n"""
    + MAIN,
    "fine/size.h": "constexpr int size = 1;\n",
    "both/log.cuh": "void note();\n__host__ __device__ inline void step() { note(); }\n",
    "both/main.cu": '#include "log.cuh"\nvoid note() {}\n__global__ void k() { step(); }\n' + MAIN,
    "host/main.cpp": "#include <cuda_runtime.h>\n\nauto* address = &cudaMalloc;\n" + MAIN,
    "ptx/main.cu": '__global__ void k(int* x) { asm("mov.u32 %0, %%smid;" : "=r"(*x)); wrong; }\n' + MAIN,
}


def report(tree, *options, **environment):
    variables = {"HIPGEN_CACHE_DIR": str(tree.parent / "cache"), **environment}
    result = hipgen("report", "--format", "json", *options, cwd=tree, status=None, env=variables)
    assert result.returncode in (0, 1), result.stderr
    document = json.loads(result.stdout)
    found = {(each["path"], each["line"], each["code"]): each for each in document["findings"]}
    return found, sorted(each["status"] for each in document["targets"])


@pytest.mark.rocm
def test_errors_that_take_types_are_found_and_explained(tmp_path):
    tree = make_tree(tmp_path / "tree", TREE)
    before = sorted(tree.rglob("*"))
    assert report(tree)[1] == ["blocked", "ready", "ready", "ready"]

    found, statuses = report(tree, "--compile", "--arch", "gfx90a")
    in_header, on_host = ("both/log.cuh", 2, "compile-error"), ("host/main.cpp", 3, "compile-error")
    assert set(found) == {in_header, on_host, ("ptx/main.cu", 1, "inline-ptx")}
    assert "'note'" in found[in_header]["message"]
    assert "mark that function __host__ __device__" in found[in_header]["remedy"]
    assert len(found[in_header]["blocks"]) == 1
    assert statuses == ["blocked", "blocked", "blocked", "ready"]
    assert sorted(tree.rglob("*")) == before


@pytest.mark.rocm
def test_a_success_is_remembered_until_a_header_changes(tmp_path):
    files = {"main.cpp": "#include <cuda_runtime.h>\n#include <size.h>\nint x[SIZE];\n" + MAIN}
    tree = make_tree(tmp_path / "tree", {**files, "hipgen.toml": 'include_dirs = ["../outside"]\n'})
    script = f'#!/bin/sh\ncase "$*" in *-fsyntax-only*) echo >> {tmp_path}/calls;; esac\nexec c++ "$@"\n'
    make_tree(tmp_path, {"outside/size.h": "#define SIZE 1\n", "cxx": script})
    os.chmod(tmp_path / "cxx", 0o755)

    def statuses():
        return report(tree, "--compile", CXX=str(tmp_path / "cxx"))[1]

    assert statuses() == statuses() == ["ready"]
    assert (tmp_path / "calls").read_text() == "\n"
    make_tree(tmp_path, {"outside/size.h": "#define SIZE -1\n"})
    assert statuses() == ["blocked"]


@pytest.mark.rocm
def test_a_source_whose_library_is_missing_is_not_called_ready(tmp_path):
    settings = '[libraries.absent]\nheaders = ["absent.h"]\nfiles = ["absent"]\n'
    source = "#include <absent.h>\n__global__ void k() {}\n" + MAIN
    found, statuses = report(
        make_tree(tmp_path / "tree", {"main.cu": source, "hipgen.toml": settings}), "--compile"
    )
    assert (list(found), statuses) == ([("main.cu", 1, "not-compiled")], ["check"])


CLANG = """\
In file included from main.cu:1:
/usr/include/vector:90:3: error: no matching function for call to 'f'
other.cu:2:1: note: candidate function not viable: call to __host__ function from __device__ function
main.cu:7:5: note: in instantiation of member function 'g' requested here
main.cu:9:1: warning: unused variable 'x'
main.cu:3:1: note: declared here
"""
GCC = """\
In file included from /usr/include/hip.h:4,
                 from main.cu:1:
/usr/include/vector: In instantiation of 'void g()':
main.cu:7:5:   required from here
/usr/include/vector:90:3: error: no matching function for call to 'f'
"""


@pytest.mark.parametrize("output", [CLANG, GCC], ids=["clang", "gcc"])
def test_an_error_in_a_library_goes_to_the_line_that_caused_it(output):
    (error,) = errors_in(output, lambda path: "" if path.startswith("/") else path)
    assert error[:3] == ("main.cu", 7, "no matching function for call to 'f' (in /usr/include/vector:90)")
    assert ("__host__ __device__" in remedy_for(error)) == (output == CLANG)


@pytest.mark.rocm
def test_options_count_as_by_default_and_generated_files_are_not_made(tmp_path):
    settings = """
        options.FAST = {default = true, defines = ["SPEED=1"]}
        options.EXTRA = {sources = ["app/extra.cpp"]}
        generate."made/size.h" = {command = ["touch", "{output}"]}"""
    start = "#include <cuda_runtime.h>\n"
    files = {
        "app/main.cpp": f"{start}int speed = SPEED;\n{MAIN}",
        "app/extra.cpp": f"{start}int wrong = EXTRA_ONLY;\n",
        "made/main.cpp": f'{start}#include "size.h"\n{MAIN}',
    }
    found, _ = report(make_tree(tmp_path / "tree", {**files, "hipgen.toml": settings}), "--compile")
    assert list(found) == [("made/main.cpp", 0, "not-compiled")]
