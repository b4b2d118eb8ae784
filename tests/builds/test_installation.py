"""hipgen, installed outside the checkout in each way that the README offers, builds the example."""

import os
import shutil
import sys
import sysconfig

import pytest
from support import REPOSITORY, hipgen, run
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
        (requirement,) = tmp_path.glob("dist/hipgen-*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "venv", cwd=tmp_path)
    run(tmp_path / "venv/bin/pip", "install", requirement, cwd=tmp_path)
    shutil.rmtree(checkout)

    root = example("tensorlib", tmp_path)
    printed = run(tmp_path / "venv/bin/hipgen", "build", "--backend", "cpu", "--test", cwd=root).stdout
    assert "100% tests passed" in printed
    run(tmp_path / "venv/bin/hipgen", "hipify", ".", "-o", tmp_path / "translated", cwd=root)
    assert (tmp_path / "translated/.hipgen-mirror/include/hipgen/warp.h").exists()
    run(tmp_path / "venv/bin/hipgen", "report", "--format", "html", cwd=root)


def test_it_installs_and_configures_without_a_c_compiler(tmp_path, checkout):
    build = (sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path)
    run(*build, cwd=checkout, env={"CC": "/no/such/compiler"})
    (wheel,) = tmp_path.glob("hipgen-*-py3-none-any.whl")
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")

    root = example("tensorlib", tmp_path)
    # Without `site`, an editable install cannot lend its compiled part.
    packages = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    run(sys.executable, "-S", "-m", "hipgen", "configure", cwd=root, env={"PYTHONPATH": packages})
    shutil.rmtree(root / "build")
    hipgen("check", cwd=root)
