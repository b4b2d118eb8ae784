"""hipgen changes and removes only what this project's hipgen wrote, at a path where it wrote it."""

import shutil

import pytest
from support import hipgen, make_tree

KERNEL = "__global__ void k() {}\n"
SHIPS = '[rocm]\nmirror = "hipified"\n'


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def library(folder, *, with_records=True):
    make_tree(folder, {"k.cu": KERNEL, "hipgen.toml": SHIPS})
    hipgen("configure", cwd=folder)
    for record in () if with_records else list(folder.rglob("written.json")):
        record.unlink()
    # The first release had no folders of headers.
    for headers in () if with_records else list(folder.glob("hipified/*/include/hipgen/*/")):
        shutil.rmtree(headers)
    for mark in () if with_records else list(folder.rglob(".gitattributes")):
        mark.unlink()
    return folder


either_release = pytest.mark.parametrize("with_records", [True, False], ids=["current", "first-release"])


@either_release
def test_the_mirror_of_a_nested_project_stays(tmp_path, with_records):
    inner = library(tmp_path / "third_party/lib", with_records=with_records)
    before = contents(inner)
    hipgen("configure", cwd=make_tree(tmp_path, {"main.cpp": "int main() {}"}))
    assert contents(inner) == before


@either_release
def test_a_mirror_behind_a_link_stays(tmp_path, with_records):
    other = library(tmp_path / "lib", with_records=with_records)
    before = contents(other)
    app = make_tree(tmp_path / "app", {"main.cpp": "int main() {}", "hipgen.toml": 'exclude = ["libhip"]'})
    (app / "libhip").symlink_to(other / "hipified")
    hipgen("configure", cwd=app)
    assert contents(other) == before


@either_release
def test_the_mirror_of_another_project_is_refused_as_an_output(tmp_path, with_records):
    inner = library(tmp_path / "lib", with_records=with_records)
    before = contents(inner)
    make_tree(tmp_path, {"k.cu": "// another\n" + KERNEL, "hipgen.toml": '[rocm]\nmirror = "lib/hipified"'})
    assert "[foreign-file]" in hipgen("configure", cwd=tmp_path, status=2).stderr
    assert "[foreign-file]" in hipgen("hipify", ".", "-o", "lib/hipified", cwd=tmp_path, status=2).stderr
    assert contents(inner) == before


@either_release
def test_a_mirror_that_is_no_longer_wanted_goes_and_copies_stay(tmp_path, with_records):
    root = library(tmp_path, with_records=with_records)
    shutil.copytree(root / "hipified", root / "backup")
    copies = [root / "hipified/k.cu.orig", root / "cmake/hipgen/Project.cmake.bak"]
    for copy in copies:
        shutil.copy(copy.with_suffix(""), copy)
    before = contents(root / "backup")
    (root / "hipgen.toml").write_text("")
    assert "hipified/k.cu," in hipgen("configure", cwd=root).stdout.partition("Removed ")[2]
    assert list(contents(root / "hipified")) == copies[:1]
    assert copies[1].exists()
    assert contents(root / "backup") == before


def test_a_folder_of_sources_is_refused_as_an_output(tmp_path):
    make_tree(tmp_path, {"k.cu": KERNEL, "rocm/bench_hip.cc": "int main() {}"})
    assert "bench_hip.cc" in hipgen("hipify", ".", "-o", "rocm", cwd=tmp_path, status=2).stderr
    make_tree(tmp_path, {"hipgen.toml": '[rocm]\nmirror = "rocm"'})
    assert "bench_hip.cc" in hipgen("configure", cwd=tmp_path, status=2).stderr
    assert [path.name for path in contents(tmp_path / "rocm")] == ["bench_hip.cc"]


def test_two_trees_cannot_share_an_output(tmp_path):
    make_tree(tmp_path, {"a/a.cu": KERNEL, "b/b.cu": KERNEL})
    hipgen("hipify", "a", "-o", "out", cwd=tmp_path)
    assert "[foreign-file]" in hipgen("hipify", "b", "-o", "out", cwd=tmp_path, status=2).stderr
    assert (tmp_path / "out/a.cu").exists()


@pytest.mark.parametrize("name", ["k.cu", "CMakeLists.txt"])
def test_the_name_of_a_file_is_refused_as_an_output(tmp_path, name):
    make_tree(tmp_path, {"k.cu": KERNEL, "hipgen.toml": f'rocm.mirror = "{name}"'})
    assert "this is the name of a file" in hipgen("configure", cwd=tmp_path, status=2).stderr


def test_a_mirror_may_lie_in_a_new_folder_of_a_nested_project(tmp_path):
    make_tree(tmp_path, {"k.cu": KERNEL, "lib/hipgen.toml": "", "hipgen.toml": 'rocm.mirror = "lib/new"'})
    hipgen("configure", cwd=tmp_path)
    shutil.rmtree(tmp_path / "build")
    hipgen("check", cwd=tmp_path)


def test_a_file_of_the_user_in_the_builds_mirror_is_refused(tmp_path):
    mine = "build/rocm/hipified/demo/k.cu"
    make_tree(tmp_path, {"k.cu": KERNEL, "hipgen.toml": 'name = "demo"', mine: "// mine"})
    assert hipgen("configure", cwd=tmp_path, status=2).stderr.startswith(f"{mine}: error")
    assert (tmp_path / mine).read_text() == "// mine"


@pytest.mark.parametrize("link", ["demo", "demo/src"])
def test_nothing_is_written_through_a_link_in_the_builds_mirror(tmp_path, link):
    root = make_tree(tmp_path / "app", {"src/k.cu": KERNEL, "hipgen.toml": 'name = "demo"'})
    path = root / "build/rocm/hipified" / link
    path.parent.mkdir(parents=True)
    (tmp_path / "mine").mkdir()
    path.symlink_to(tmp_path / "mine")
    assert "[escapes-tree]" in hipgen("configure", cwd=root, status=2).stderr
    assert not list((tmp_path / "mine").iterdir())


def test_a_copy_of_the_generated_cmake_is_refused_as_an_output(tmp_path):
    before = contents(shutil.copytree(library(tmp_path) / "cmake/hipgen", tmp_path / "backup"))
    assert "[foreign-file]" in hipgen("hipify", ".", "-o", "backup", cwd=tmp_path, status=2).stderr
    assert contents(tmp_path / "backup") == before
