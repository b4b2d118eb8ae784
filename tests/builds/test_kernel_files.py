"""Device code that a program loads from a file."""

import pytest
from support import hipgen, make_tree
from trees import command, load

from hipgen.base.errors import InputError

KERNELS = 'extern "C" __global__ void add(int* x) { *x += warpSize; }\n'
TARGET = 'name = "demo"\n[targets.add]\ntype = "kernels"\nsources = ["{}"]\noutput = "{}"\n'


def loader(*files):
    calls = " + ".join(f'cuModuleLoad(&module, "{file}")' for file in files)
    return f"#include <cuda.h>\nint main() {{\n  CUmodule module;\n  return {calls};\n}}\n"


def kernel_files(made):
    return {each.output: each.entry for each in made.plan.on("rocm") if each.type == "kernels"}


def test_a_loaded_file_is_guessed_to_come_from_the_source_of_its_name(tmp_path):
    files = {"app/main.cpp": loader("data/add64.fatbin", "adder.ptx"), "app/add.cu": KERNELS}
    made = load(tmp_path, files)
    assert kernel_files(made) == {"app/add64.fatbin": "app/add.cu"}
    assert [each.path for each in made.plan.diagnostics if each.code == "guessed-kernels"] == ["app/add.cu"]
    assert "kernels" not in {each.type for each in made.plan.on("cpu")}


@pytest.mark.parametrize(("file", "status"), [("add.ptx", 0), ("by_hand.ptx", 1)])
def test_only_a_file_that_the_build_does_not_make_is_a_finding(tmp_path, capsys, file, status):
    make_tree(tmp_path, {"main.cpp": loader("add.cubin", file, ".ptx"), "add.cu": KERNELS})
    assert ("nvidia-binary" in "".join(command(capsys, "report", tmp_path, status=status))) == bool(status)


@pytest.mark.parametrize(
    ("sources", "output", "said"),
    [("*.cu", "add.ptx", "claims 2 sources"), ("add.cu", "add", "what kind of file")],
)
def test_a_target_needs_one_source_and_a_known_extension(tmp_path, sources, output, said):
    files = {"hipgen.toml": TARGET.format(sources, output), "add.cu": KERNELS, "more.cu": KERNELS}
    with pytest.raises(InputError, match=said):
        kernel_files(load(tmp_path, files))


@pytest.mark.parametrize(
    ("backend", "architecture", "fatbin", "ptx"),
    [
        pytest.param("cuda", "sm_80", b"\x50\xed\x55\xba", ".entry add(", marks=pytest.mark.cuda),
        pytest.param("rocm", "gfx90a", b"__CLANG_OFFLOAD_BUNDLE__", b"add.kd".hex(), marks=pytest.mark.rocm),
    ],
    ids=["cuda", "rocm"],
)
def test_the_files_are_built_beside_the_program(tmp_path, backend, architecture, fatbin, ptx):
    settings = TARGET.format("add.cu", "sum.fatbin")
    make_tree(
        tmp_path, {"hipgen.toml": settings, "main.cpp": loader("sum.fatbin", "add.ptx"), "add.cu": KERNELS}
    )
    hipgen("build", "--backend", backend, "--arch", architecture, cwd=tmp_path)
    built = tmp_path / "build" / backend / "bin"
    assert (built / "sum.fatbin").read_bytes().startswith(fatbin)
    assert ptx in (built / "add.ptx").read_text()
    assert (built / "main").is_file()
