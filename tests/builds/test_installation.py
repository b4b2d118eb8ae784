"""hipgen, installed outside the checkout in each way that the README offers, builds the example."""

import shutil
import sys

import pytest
from support import REPOSITORY, run
from trees import example

pytestmark = pytest.mark.cxx


@pytest.fixture
def checkout(tmp_path):
    """A repository with the files of this one, committed or not."""
    folder = tmp_path / "checkout"
    for name in ("hipgen", "templates"):
        shutil.copytree(REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / name, folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "commit",
        "-m",
        "All",
        cwd=folder,
    )
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_hipgen_builds_the_example(tmp_path, checkout, way):
    requirement = f"git+{checkout.as_uri()}"
    if way == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", cwd=checkout)
        (requirement,) = tmp_path.glob("dist/hipgen-*-py3-none-any.whl")
    run(sys.executable, "-m", "venv", tmp_path / "venv", cwd=tmp_path)
    run(tmp_path / "venv/bin/pip", "install", requirement, cwd=tmp_path)
    shutil.rmtree(checkout)

    root = example("tensorlib", tmp_path)
    printed = run(tmp_path / "venv/bin/hipgen", "build", "--backend", "cpu", "--test", cwd=root).stdout
    assert "100% tests passed" in printed
    run(tmp_path / "venv/bin/hipgen", "hipify", ".", "-o", tmp_path / "translated", cwd=root)
    assert (tmp_path / "translated/.hipgen-mirror/include/hipgen/warp.h").exists()
    run(tmp_path / "venv/bin/hipgen", "report", "--format", "html", cwd=root)
