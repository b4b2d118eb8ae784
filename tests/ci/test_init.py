import re

import pytest
from support import make_tree

from hipgen import settings
from hipgen.cli import main

MAIN = "int main() { return 0; }\n"
TREE = {
    "src/a.cc": '#include "zip.h"\n#ifdef USE_CUDA\n#endif\n#if DEMO_GPU_ENABLED\n#endif\n',
    "src/b.cc": "#define HAVE_CUDA 1\n#if HAVE_CUDA && !NO_USE_CUDA && USE_CUDA && USE_CUDA_GRAPHS\n#endif\n",
    "src/blas.cu": "#include <cublas_v2.h>\n__global__ void k() {}\n",
    "src/ptx.cu": '__global__ void p(int* x) { asm("wgmma.fence.sync.aligned;" : "=r"(*x)); }\n',
    "third_party/zip/zip.h": "int zip();\n",
    "third_party/zip/zip.c": '#include "zip.h"\n#include "crc.h"\nint zip() { return crc(); }\n',
    "third_party/zip/examples/demo.c": MAIN,
    "third_party/zip/cli.c": MAIN,
    "third_party/crc/crc.h": "int crc();\n",
    "third_party/crc/crc.c": '#include "crc.h"\nint crc() { return 0; }\n',
    "third_party/idle é #'/idle.cc": "int idle() { return 0; }\n",
    "third_party/headers/only.h": "",
}


def init(root, files):
    make_tree(root, files)
    assert main(["init", str(root)]) == 0
    return (root / "hipgen.toml").read_text(encoding="utf-8")


def with_all_suggestions(root, files):
    text = re.sub(r"(?m)^# ", "", init(root, files))
    (root / "hipgen.toml").write_text(text, encoding="utf-8")
    return settings.load(root).settings


@pytest.mark.parametrize("files", [TREE, {}], ids=["tree", "empty"])
def test_it_changes_no_generated_file(tmp_path, files):
    root = make_tree(tmp_path / "My project", files)
    root.mkdir(exist_ok=True)
    assert main(["configure", str(root)]) == 0
    text = init(root, {})
    assert 'name = "My_project"' in text and len(text.splitlines()) < 40
    assert main(["check", str(root)]) == 0


def test_its_suggestions_are_settings(tmp_path):
    found = with_all_suggestions(tmp_path, TREE)
    assert found.exclude == (
        "/third_party/idle é #'/",
        "/third_party/zip/cli.c",
        "/third_party/zip/examples/",
    )
    assert found.cuda.defines == found.rocm.defines == ("USE_CUDA=1", "DEMO_GPU_ENABLED=1")
    assert found.cuda.architectures == ("sm_75",)
    assert [exclusion.paths for exclusion in found.rocm.exclude] == [("/src/ptx.cu",)]
    assert list(found.libraries) == ["cublas"]
    assert main(["configure", str(tmp_path)]) == 0
    built = (tmp_path / "cmake/hipgen/Project.cmake").read_text(encoding="utf-8")
    assert "crc/crc.c" in built and "idle.cc" not in built and "demo.c" not in built


def test_a_tree_with_rocm_branches_keeps_the_switches_apart(tmp_path):
    found = with_all_suggestions(tmp_path, {"a.cu": "#if USE_CUDA\n#elif USE_ROCM\n#elif CPU_ONLY\n#endif\n"})
    assert (found.cpu.defines, found.cuda.defines) == (("CPU_ONLY=1",), ("USE_CUDA=1",))
    assert found.rocm.defines == ("USE_ROCM=1",)


@pytest.mark.parametrize(
    "files", [{"hipgen.toml": "not even TOML"}, {"pyproject.toml": "[tool.hipgen]\n"}], ids=str
)
def test_existing_settings_are_never_overwritten(tmp_path, files, capsys):
    make_tree(tmp_path, files)
    assert main(["init", str(tmp_path)]) == 2
    assert "[config-exists]" in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("CMakeLists.txt", 'set(TILE "16")\nset(CMAKE_CXX_FLAGS "-O2 -DTILE=${TILE} -DTRACE") # -DOTHER=1\n'),
        ("CMakeLists.txt", "target_compile_definitions(a PRIVATE TILE=16\n $<$<CONFIG:Debug>:TRACE>)\n"),
        ("src/Makefile", "SIZE ?= 16\nCFLAGS += -DTILE=$(SIZE) -DTRACE -DUNUSED=2\n"),
        ("setup.py", 'Extension(define_macros=[("TILE", "16"), ("TRACE", None)])\n'),
    ],
)
def test_it_sets_the_macros_that_the_sources_need_from_the_old_build(tmp_path, name, text):
    written = init(tmp_path, {name: text, "a.cc": "int a[TILE + OTHER];\n#ifdef TRACE\n#endif\n"})
    is_optional = "CONFIG:Debug" in text
    assert settings.load(tmp_path).settings.defines == ("TILE=16", *([] if is_optional else ["TRACE"]))
    assert ("may pass: TRACE" in written) == is_optional and "UNUSED" not in written


def test_it_guesses_no_value(tmp_path):
    makefile = "N = 1\nN = 2\nCFLAGS = -DTILE=$(N) -DWHO=$(shell whoami)\n"
    written = init(tmp_path, {"Makefile": makefile, "a.cc": "int a[TILE + WHO];\n"})
    assert settings.load(tmp_path).settings.defines == ()
    assert "TILE (Makefile:3), WHO (Makefile:3)" in written


@pytest.mark.parametrize(
    "files",
    [
        {"a.cc": "#if USE_CUDA\n#endif\n"},
        {"a.cc": "#if USE_CUDA || HAVE_GPU\n#endif\n", "Makefile": "CFLAGS = -DUSE_CUDA\n"},
    ],
)
def test_it_sets_a_switch_that_leaves_no_doubt(tmp_path, files):
    init(tmp_path, files)
    found = settings.load(tmp_path).settings
    assert (found.defines, found.cuda.defines, found.rocm.defines) == ((), ("USE_CUDA=1",), ("USE_CUDA=1",))
