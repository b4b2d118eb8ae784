"""A project to configure, build and look into."""

import re
import shutil
import sys

import pytest
from support import IN_ROCM_ROOT, REPOSITORY, make_tree, run

from hipgen.catalog.presets import PRESETS
from hipgen.pipeline.project import load

ARCHITECTURES = {"cuda": "sm_90", "rocm": "gfx90a", "hip-nvidia": "sm_90"}
STEERING = "CONDA_PREFIX CUDA_HOME CUDA_PATH HIPGEN_ENVIRONMENTS LD_LIBRARY_PATH ROCM_PATH VIRTUAL_ENV"


class Project:
    def __init__(self, root):
        self.root = root
        self.prefix = ()
        self.env = {}
        self.preset = "cpu"

    def write(self, files):
        make_tree(self.root, files)
        return self

    def copy_example(self, name):
        generated = shutil.ignore_patterns("build", "cmake", "CMake*", "__pycache__")
        shutil.copytree(REPOSITORY / "examples" / name, self.root, ignore=generated)
        return self

    def beside_rocm_6(self):
        self.prefix = IN_ROCM_ROOT
        return self

    def with_toolchain(self, folder):
        self.env["HIPGEN_ENVIRONMENTS"] = str(folder)
        return self

    def run(self, *command, env=None, **how):
        # tools/rocm-root shows the folder that it starts in, and that must include hipgen.
        return run(*command, cwd=REPOSITORY, prefix=self.prefix, env=self.env | (env or {}), **how)

    def hipgen(self, *arguments, **how):
        return self.run(sys.executable, "-m", "hipgen", *arguments, **how)

    def build(self, preset, *variables, status=0):
        """Without optimisation, which is much faster. Gives all that was printed, as one line."""
        self.preset = preset
        options = ["--arch", ARCHITECTURES[preset]] if preset in ARCHITECTURES else []
        options += [f"-D{variable}" for variable in ("CMAKE_BUILD_TYPE=None", *variables)]
        backends = ("cpu", PRESETS[preset].backend)
        if any(each.type == "test" and each.backend in backends for each in load(self.root).plan.targets):
            options = ("--test", *options)
        result = self.hipgen("build", self.root, "--backend", preset, *options, status=status)
        return " ".join((result.stdout + result.stderr).split())

    def program(self, name):
        return self.root / "build" / self.preset / "bin" / name

    def output(self, name, *arguments, **how):
        return self.run(self.program(name), *arguments, **how).stdout

    def needed(self, name):
        """The libraries that a program, or another file by its full path, needs in order to start."""
        table = run("readelf", "-d", self.program(name), cwd=self.root).stdout
        return set(re.findall(r"\(NEEDED\).*\[lib(.+?)\.so", table))

    def symbols(self, name, prefix):
        table = run("nm", self.program(name), cwd=self.root).stdout
        return set(re.findall(rf" ({prefix}\w*)(?:@.*)?$", table, re.MULTILINE))


@pytest.fixture
def project(tmp_path, monkeypatch):
    for variable in STEERING.split():
        monkeypatch.delenv(variable, raising=False)
    return Project(tmp_path / "a folder" / "demo")
