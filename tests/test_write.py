"""hipgen owns whole, marked files, and no fault leaves one half written."""

import errno
import json
import os
import subprocess
import sys

import pytest
from support import make_tree, run
from trees import KERNEL, MAIN, command, snapshot

from hipgen.base import stamps, write
from hipgen.base.output_folder import OutputFolder

PROJECT = "cmake/hipgen/Project.cmake"
FILES = {"hipgen.toml": 'name = "demo"\n', "main.cu": KERNEL + MAIN}


@pytest.fixture
def root(tmp_path, capsys):
    command(capsys, "configure", make_tree(tmp_path / "tree", FILES))
    return tmp_path / "tree"


def test_a_file_is_replaced_only_when_it_differs(root, capsys):
    times = {path: path.stat().st_mtime_ns for path in root.rglob("*.cmake")}
    make_tree(root, {"other.cc": ""})
    command(capsys, "configure", root)
    assert [path for path, time in times.items() if path.stat().st_mtime_ns != time] == [root / PROJECT]


def test_an_edited_file_needs_force(root, capsys):
    generated = (root / PROJECT).read_text()
    make_tree(root, {PROJECT: generated + "# mine\n"})
    before = snapshot(root)
    assert "--force" in command(capsys, "configure", root, status=2).err
    assert "-# mine" in command(capsys, "check", root, status=1).out
    assert snapshot(root) == before
    command(capsys, "configure", root, "--force")
    assert (root / PROJECT).read_text() == generated


def test_crlf_from_git_is_no_edit(root, capsys):
    make_tree(root, {path: content.replace(b"\n", b"\r\n") for path, content in snapshot(root).items()})
    command(capsys, "check", root)


def test_a_foreign_file_is_never_overwritten(root, capsys):
    make_tree(root, {PROJECT: "mine"})
    assert "foreign-file" in command(capsys, "configure", root, "--force", status=2).err
    assert (root / PROJECT).read_text() == "mine"


def test_a_file_named_build_is_left_alone(tmp_path, capsys):
    make_tree(tmp_path, FILES | {"build": "#!/bin/sh"})
    assert command(capsys, "configure", tmp_path, status=2).err.startswith(
        "build: error: hipgen needs this name"
    )
    assert (tmp_path / "build").read_text() == "#!/bin/sh"


def test_a_newer_format_is_left_alone(root, capsys):
    make_tree(root, {PROJECT: (root / PROJECT).read_text().replace("format 1", "format 2")})
    assert "upgrade hipgen" in command(capsys, "configure", root, "--force", status=2).err


def test_stale_files_of_its_own_go_and_others_stay(root, capsys):
    old = stamps.sign(f"# {stamps.PLACEHOLDER}\n".encode())
    record = OutputFolder(root, root / "cmake/hipgen", is_mirror=False).record(["modules/Old.cmake"])
    make_tree(
        root / "cmake/hipgen",
        {"modules/Old.cmake": old, "modules/Mine.cmake": "mine", "written.json": record},
    )
    command(capsys, "check", root, status=1)
    command(capsys, "configure", root)
    assert not (root / "cmake/hipgen/modules/Old.cmake").exists()
    assert (root / "cmake/hipgen/modules/Mine.cmake").read_text() == "mine"


def test_beside_hand_written_files_it_prints_the_lines_to_add(tmp_path, capsys):
    mine = {"CMakeLists.txt": b"project(mine)\n", "CMakePresets.json": b'{"version": 4}'}
    printed = command(capsys, "configure", make_tree(tmp_path, FILES | mine)).out
    assert "include(cmake/hipgen/Project.cmake)" in printed
    assert '"include": ["cmake/hipgen/CMakePresets.json"]' in printed
    assert mine.items() < snapshot(tmp_path).items()
    presets = json.loads((tmp_path / "cmake/hipgen/CMakePresets.json").read_text())["configurePresets"]
    assert [preset["name"] for preset in presets] == ["cpu", "cuda", "rocm", "zluda", "hip-nvidia"]


def test_a_shipped_mirror_is_checked_and_cleaned(root, capsys):
    make_tree(root, {"hipgen.toml": 'name = "demo"\n[rocm]\nmirror = "amd"\n', "old.cu": ""})
    command(capsys, "configure", root)
    command(capsys, "check", root)
    (root / "old.cu").unlink()
    make_tree(root, {"main.cu": "cudaError_t status;\n" + MAIN})
    assert "+hipError_t status;" in command(capsys, "check", root, status=1).out
    command(capsys, "configure", root)
    assert not (root / "amd/old.cu").exists()
    make_tree(root, FILES)
    command(capsys, "configure", root)
    assert not (root / "amd").exists()


def test_output_never_leaves_the_tree_through_a_link(tmp_path, capsys):
    root = make_tree(tmp_path / "tree", FILES)
    (tmp_path / "outside").mkdir()
    (root / "cmake").symlink_to(tmp_path / "outside")
    assert "escapes-tree" in command(capsys, "configure", root, status=2).err
    assert list((tmp_path / "outside").iterdir()) == []


@pytest.mark.parametrize(
    "name",
    [
        "a;b.cu",
        "$(id).cu",
        "${X}/a.cu",
        "a`id`.cu",
        'a"b.cu',
        "a\nb.cu",
        "a[.cu",
        "it's.cu",
        "5%.cc",
        "\udce9.cu",
    ],
)
def test_a_name_that_cmake_would_read_as_code_is_refused(root, capsys, name):
    make_tree(root, {name: ""})
    before = snapshot(root)
    error = command(capsys, "configure", root, status=2).err
    assert error.endswith("rename it, or add it to 'exclude' [unbuildable-name]\n")
    assert error.count("\n") == 1
    assert snapshot(root) == before


def test_a_full_disk_leaves_every_file_as_it_was(root, capsys, monkeypatch):
    make_tree(root, {"new.cu": ""})
    before, written = snapshot(root), []

    def fill_up(descriptor):
        written.append(descriptor)
        if len(written) > 1:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        assert "No space left on device; free some space" in command(capsys, "configure", root, status=2).err
    assert snapshot(root) == before
    command(capsys, "configure", root)
    command(capsys, "check", root)


KILLED_AT_A_RENAME = """
import os, signal, sys
from hipgen.cli import main
left, replace = int(sys.argv[1]), os.replace
def replace_or_die(*arguments):
    global left
    left -= 1
    return replace(*arguments) if left >= 0 else os.kill(os.getpid(), signal.SIGKILL)
os.replace = replace_or_die
main(["configure"])
"""


@pytest.mark.parametrize("renames", range(5))
def test_after_a_kill_files_are_old_or_new_and_the_next_run_recovers(root, tmp_path, capsys, renames):
    old, more = snapshot(root), {"new.cu": "", "hipgen.toml": 'name = "renamed"\n'}
    command(capsys, "configure", make_tree(tmp_path / "fresh", FILES | more))
    new = snapshot(tmp_path / "fresh")
    run(sys.executable, "-c", KILLED_AT_A_RENAME, renames, cwd=make_tree(root, more), status=-9)
    for path, content in snapshot(root).items():
        assert path.endswith(write.UNFINISHED) or content in (old.get(path), new[path])
    command(capsys, "configure", root)
    assert snapshot(root) == new
    assert (root / "build/rocm/hipified/renamed/new.cu").exists()


def test_runs_at_once_take_turns(tmp_path, capsys):
    make_tree(tmp_path, FILES | {f"ops/{index}.cu": KERNEL for index in range(300)})
    runs = [subprocess.Popen([sys.executable, "-m", "hipgen", "configure"], cwd=tmp_path) for _ in range(3)]
    assert [process.wait() for process in runs] == [0, 0, 0]
    command(capsys, "check", tmp_path)
    assert list(tmp_path.rglob("*" + write.UNFINISHED)) == []


def test_an_unreadable_file_is_named(root):
    (root / "main.cu").chmod(0)
    # Root reads anything, unless it gives up the capabilities that allow that.
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    result = run(sys.executable, "-m", "hipgen", "configure", cwd=root, prefix=drop, status=2)
    assert result.stderr.startswith("main.cu: error: Permission denied; change its permissions")
