import os
import shutil
import subprocess
import sys

import pytest

from hipgen.base import executables
from hipgen.base.errors import InputError


@pytest.mark.parametrize("find", [executables.cmake, executables.ctest, executables.ninja])
def test_tools_are_found_with_an_empty_path(find, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert subprocess.run([find(), "--version"], capture_output=True).returncode == 0


def test_the_environment_leads_cmake_to_ninja_and_to_our_prefix(monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    monkeypatch.setenv("HIPGEN_ENVIRONMENTS", "/mine")
    monkeypatch.setattr(sys, "base_prefix", "/not/a/virtual/environment")
    environment = executables.environment()
    assert shutil.which("ninja", path=environment["PATH"]) == executables.ninja()
    assert environment["HIPGEN_ENVIRONMENTS"].split(os.pathsep) == ["/mine", sys.prefix]


def test_the_systems_python_lends_its_wheels_but_not_its_prefix(monkeypatch, tmp_path):
    monkeypatch.delenv("HIPGEN_ENVIRONMENTS", raising=False)
    monkeypatch.setattr(sys, "prefix", "/usr")
    monkeypatch.setattr(sys, "base_prefix", "/usr")
    monkeypatch.setattr("site.USER_SITE", str(tmp_path))
    prefixes = executables.environment()["HIPGEN_ENVIRONMENTS"].split(os.pathsep)
    assert prefixes[0] == str(tmp_path)
    assert "/usr" not in prefixes


def test_a_missing_tool_gets_a_remedy(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "cmake", None)
    with pytest.raises(InputError) as error:
        executables.ctest()
    assert error.value.diagnostic.remedy == "pip install cmake"
