"""The paths of the compatibility headers, which translations of every release include."""

import posixpath
import re

import pytest
from support import run

from hipgen.base.resources import DATA
from hipgen.catalog.compat_headers import compat_headers

HEADERS = dict(compat_headers())


def test_every_path_of_the_first_release_is_still_there():
    released = re.findall(r"include/(hipgen/\w+\.h)", (DATA / "first-release-files.txt").read_text())
    assert len(released) == 65
    assert set(released) <= set(HEADERS)


def test_every_header_that_another_includes_is_there():
    included = {
        posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        for path, content in HEADERS.items()
        for name in re.findall(r'#include "(.+)"', content.decode())
    }
    assert included - set(HEADERS) == set()


@pytest.mark.rocm
def test_a_translation_of_the_first_release_compiles(tmp_path):
    for path, content in HEADERS.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content)
    (tmp_path / "sum.hip").write_text("""
        #include <hipgen/nvcc.h>
        #include <hipgen/warp.h>
        #include <hipgen/bfloat16.h>
        #include <hipgen/cooperative_groups_reduce.h>
        #ifndef HIPGEN_BFLOAT16_H
        #error the guard that stands for __CUDA_BF16_H__ is gone
        #endif
        __global__ void sum(int* x) { *x = hipgen_shfl_sync(~0u, *x, 0); }""")
    flags = ("--offload-arch=gfx90a", "--cuda-device-only", "-fsyntax-only", "-std=c++17", "-I.")
    run("hipcc", *flags, "sum.hip", cwd=tmp_path, env={"HIP_PLATFORM": "amd"})
