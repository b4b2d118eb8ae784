"""Tiny CMake projects around the toolchain modules."""

import pytest
from support import make_tree, run

from hipgen.base.resources import TEMPLATES

MODULES = (TEMPLATES / "cmake").as_posix()
# What would steer the search from outside the test.
STEERING = """
    CONDA_PREFIX CUDA_HOME CUDA_PATH CUDAARCHS CUDACXX CUDAHOSTCXX CUDAToolkit_ROOT HIP_PATH HIPCXX
    HIPGEN_ENVIRONMENTS HIPGEN_REQUIRE_GPU LD_LIBRARY_PATH ROCM_HOME ROCM_PATH VIRTUAL_ENV
"""
PROJECT = """\
cmake_minimum_required(VERSION 3.24)
project(scratch LANGUAGES {languages})
include("{modules}/toolchains/HipgenToolchains.cmake")
include("{modules}/project/HipgenTests.cmake")
enable_testing()
{body}
get_cmake_property(names VARIABLES)
list(FILTER names INCLUDE REGEX "^HIPGEN_")
foreach(name IN LISTS names)
  string(REPLACE HIPGEN_ "" fact ${{name}})
  file(WRITE "${{CMAKE_BINARY_DIR}}/facts/${{fact}}" "${{${{name}}}}")
endforeach()
"""


class Scratch:
    def __init__(self, root):
        self.root = root
        self.build = root / "build"

    def write(self, body, files=None, languages="CXX"):
        text = PROJECT.format(languages=languages, modules=MODULES, body=body)
        make_tree(self.root, {"CMakeLists.txt": text, **(files or {})})

    def configure(self, *options, cmake="cmake", **how):
        return self.run(cmake, "-G", "Ninja", "-S", self.root, "-B", self.build, *options, **how)

    def facts(self):
        return {path.name: path.read_text(errors="replace") for path in self.build.glob("facts/*")}

    def search(self, body, *options, **how):
        """Run steps of the search alone, in a fresh build folder, with no language enabled."""
        self.write(f"_hipgen_choose_hip_platform()\n{body}", languages="NONE")
        self.configure("--fresh", *options, **how)
        return self.facts()

    def run(self, *command, **how):
        # tools/rocm-root shows the folder that it starts in, and that must include the modules.
        return run(*command, cwd=TEMPLATES, **how)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    for variable in STEERING.split():
        monkeypatch.delenv(variable, raising=False)
    return Scratch(tmp_path / "a project")


@pytest.fixture
def script():
    """Write an executable shell script."""

    def write(path, text):
        make_tree(path.parent, {path.name: f"#!/bin/sh\n{text}\n"})
        path.chmod(0o755)
        return path

    return write
