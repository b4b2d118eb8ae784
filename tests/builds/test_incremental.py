"""With Ninja and with Make, a ROCm build redoes exactly what an edit makes necessary."""

import re

import pytest
from support import hipgen, make_tree, run

pytestmark = pytest.mark.rocm
FILES = {
    "hipgen.toml": 'name = "demo"\n[rocm]\narchitectures = ["gfx90a"]\n',
    "src/kernel.cu": "__global__ void kernel() {}\n",
    "src/user_gpu.cc": '#include "deep.h"\nint user() { return kValue; }\n',
    "src/other_gpu.cc": "int other() { return 1; }\n",
    "include/deep.h": "#include <cuda_runtime_api.h>\nconstexpr int kValue = cudaSuccess;\n",
}


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_only_what_depends_on_an_edit_is_redone(tmp_path, generator):
    root = make_tree(tmp_path / "my tree", FILES)
    hipgen("configure", cwd=root)
    run("cmake", "--preset", "rocm", "-G", generator, cwd=root)

    def build(edits, status=0):
        make_tree(root, edits)
        result = run("cmake", "--build", "--preset", "rocm", cwd=root, status=None)
        printed = result.stdout + result.stderr
        assert bool(result.returncode) == bool(status), printed
        return re.findall(r"Hipified (\S+)", printed), re.findall(r"Building .*/(\S+)\.o", printed), printed

    assert len(build({})[1]) == 3
    assert not re.search("Hipifying|Building|Linking|Looking|Configuring", build({})[2])

    assert build({"src/kernel.cu": "__global__ void renamed() {}\n"})[:2] == (
        ["src/kernel.cu"],
        ["kernel.cu"],
    )
    assert build({"include/deep.h": "constexpr int kValue = 2;\n"})[:2] == (
        ["include/deep.h"],
        ["user_gpu.cc"],
    )
    assert build({"include/deep.h": "constexpr int kValue = 2;\n"})[:2] == ([], [])

    # A header that CMake has never heard of is translated, and followed from then on.
    build({"src/other_gpu.cc": '#include "new.inc"\n', "src/new.inc": "#include <cuda_runtime_api.h>\n"})
    assert build({"src/new.inc": "int changed;\n"})[1] == ["other_gpu.cc"]
    assert not re.search("Hipifying|Building|Linking|Looking|Configuring", build({})[2])

    printed = build({"src/other_gpu.cc": "\n\nint broken = undeclared;\n"}, status=1)[2]
    assert "../../src/other_gpu.cc:3:" in printed
    (root / "src/new.inc").unlink()
    printed = build({"src/other_gpu.cc": "", "src/added/forgotten.cc": ""})[2]
    assert re.search(r"no target has them:\s+src/added/forgotten.cc", printed)
