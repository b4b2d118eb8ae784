"""What a program's own loading code hands to HIP is the AMD code that the module was made from."""

import shutil
from pathlib import Path

from support import run

from hipgen.base.resources import TEMPLATES
from hipgen.compile.module_text import rewrite_as_text

KERNEL = b'extern "C" __global__ void fill(int* x) { *x = warpSize; }\n'


def test_modules_load_from_files_strings_and_links(compile_translated, run_translated, tmp_path):
    compile_translated(KERNEL, "--cuda-device-only", "-c", "-o", "k.fatbin")
    text = shutil.copy(tmp_path / "k.fatbin", tmp_path / "k.ptx")
    rewrite_as_text(text)
    # The generated CMake writes the same form without Python, and Windows may change the line ends.
    writer = TEMPLATES / "cmake/project/HipgenKernels.cmake"
    run("cmake", "-DBUNDLE=k.fatbin", "-DTEXT=cmake.ptx", "-P", writer, cwd=tmp_path)
    (tmp_path / "windows.ptx").write_text((tmp_path / "cmake.ptx").read_text(), newline="\r\n")
    assert run_translated(Path(__file__).parent / "programs/modules.c", language="c") == ""
