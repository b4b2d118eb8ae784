"""Variables that fix the place of CUDA are set from outside only where that changes nothing else."""

import pytest
from support import make_tree, run

from hipgen.compile.makefiles import fixed_variables, make_flags


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CUDA = /usr/local/cuda-11.8/\r\n", [("CUDA", "/kit/", True)]),
        ("export NVCC := /usr/bin/nvcc -g # comment\n", [("NVCC", "/kit/bin/nvcc -g", True)]),
        ("CUDA = /usr/local/cuda\nifdef X\n  CUDA = /opt/cuda/\nendif\n", [("CUDA", "/kit", True)]),
        ("CUDA_DIR ?= /usr\nCUDA_DIR ?= /opt/cuda\n", [("CUDA_DIR", "/kit", True)]),
        ("PREFIX ?= /usr\nPREFIX ?= /opt/cuda\n", [("PREFIX", "/kit", False)]),
        ("NVCC = /usr/local/cuda/bin/nvcc\nNVCC += -g\n", [("NVCC", "/kit/bin/nvcc", False)]),
        ("NVCC = /usr/local/cuda/bin/nvcc $(X)\n", [("NVCC", "/kit/bin/nvcc $(X)", False)]),
        ("FLAGS = -I/usr/local/cuda/include\nA = $(HOME)/opt/cuda\nB = /opt/cudnn\n", []),
    ],
)
def test_fixed_variables(tmp_path, text, expected):
    found = fixed_variables(str(make_tree(tmp_path, {"src/config.mk": text})), "/kit")
    assert [(each.name, each.value, each.is_safe_to_set) for each in found] == expected


def test_make_takes_them_unless_the_user_sets_them(tmp_path):
    make_tree(
        tmp_path, {"Makefile": "A = /opt/cuda/bin/nvcc -g\nB = /opt/cuda\nall:\n\t@echo $(A) $(B) $(C)\n"}
    )
    flags = make_flags(fixed_variables(str(tmp_path), "/kit"), "-s -- C=mine")
    assert (
        run("make", "B=own", cwd=tmp_path, env={"MAKEFLAGS": flags}).stdout == "/kit/bin/nvcc -g own mine\n"
    )
