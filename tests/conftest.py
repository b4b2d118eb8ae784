"""Toolchain markers: a test skips where its toolchain is missing, and fails for that in CI."""

import os

import pytest
from support import TOOLCHAINS, check_code

from hipgen.base.diagnostics import Diagnostic


def pytest_configure(config):
    for name, toolchain in TOOLCHAINS.items():
        config.addinivalue_line("markers", f"{name}: needs {toolchain.description}")


@pytest.fixture(autouse=True, scope="session")
def only_registered_codes():
    """A message that is made in the tests' own process must have a code from the registry."""
    make = Diagnostic.__new__

    def checked(cls, *arguments, **keywords):
        diagnostic = make(cls, *arguments, **keywords)
        check_code(diagnostic.code)
        return diagnostic

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Diagnostic, "__new__", checked)
        yield


@pytest.fixture
def plain_git(monkeypatch, tmp_path_factory):
    """No git settings of this machine, and none of a hook that these tests may be running in."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "CCACHE_", "SCCACHE_", "PRE_COMMIT")):
            monkeypatch.delenv(name)
    settings = tmp_path_factory.mktemp("git") / "config"
    settings.write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(settings.parent))


def pytest_runtest_setup(item):
    for name, toolchain in TOOLCHAINS.items():
        if item.get_closest_marker(name) and not toolchain.present():
            excused = name in os.environ.get("HIPGEN_TEST_MAY_LACK", "").split()
            if os.environ.get("CI") and not excused:
                pytest.fail(f"CI must have {toolchain.description}", pytrace=False)
            pytest.skip(f"needs {toolchain.description}")
