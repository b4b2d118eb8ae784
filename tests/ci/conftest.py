import os
import shutil

import pytest
from support import REPOSITORY, run


@pytest.fixture(autouse=True)
def plain_environment(plain_git):
    """Every test here runs git."""


@pytest.fixture
def tool():
    """Finds a program that is no Python package. Like a toolchain, it may be missing anywhere but in CI."""

    def find(name):
        path = shutil.which(name)
        if not path and os.environ.get("CI"):
            pytest.fail(f"CI must have {name}", pytrace=False)
        return path or pytest.skip(f"needs {name}")

    return find


@pytest.fixture
def published(tmp_path):
    """This working tree as a repository that pip and pre-commit can install from."""
    folder = tmp_path / "published"
    for name in ("hipgen", "templates"):
        shutil.copytree(REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".pre-commit-hooks.yaml"):
        shutil.copy(REPOSITORY / name, folder)
    for command in (["init"], ["add", "."], ["commit", "-m", "Publish"], ["tag", "v1"]):
        run("git", *command, cwd=folder)
    return folder
