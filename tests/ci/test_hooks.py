"""`hipgen hook` and `hipgen check --tracked`, in real repositories and from real git hooks."""

import json
import os
import shutil
import sys
import time

import pytest
from support import hipgen, make_tree, run
from trees import commit_all, git, install_git_hook

from hipgen.cli import main

SOURCES = {"src/a.cc": "int a() { return 1; }\n", "src/k.cu": "__global__ void k() {}\n"}
NEW = {"src/b.cc": "int b() { return 2; }\n"}
PROJECT_FILE = "cmake/hipgen/Project.cmake"


def repository(root, folder=".", files=SOURCES):
    make_tree(root / folder, files)
    git(root, "init")
    assert main(["configure", str(root / folder)]) == 0
    commit_all(root)
    return root


def hook(root):
    return main(["hook", str(root)])


def check(root):
    return main(["check", "--tracked", str(root)])


def settles(root):
    """Whether both commands fail until what the hook generated is staged, and then pass."""
    before = (check(root), hook(root), hook(root), check(root))
    git(root, "add", "-A", "cmake", "CMakeLists.txt")
    return (*before, hook(root), check(root)) == (1, 1, 1, 1, 0, 0)


def test_pre_commit_installs_both_hooks_and_follows_add_rename_and_delete(tmp_path, published, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "store"))
    root = repository(tmp_path / "user", "sub project")
    project = root / "sub project"
    hooks = [{"id": name, "args": ["sub project"]} for name in ("hipgen-check", "hipgen")]
    config = {"repos": [{"repo": str(published), "rev": "v1", "hooks": hooks}]}
    (root / ".pre-commit-config.yaml").write_text(json.dumps(config))
    run(sys.executable, "-m", "pre_commit", "install", cwd=root)
    commit_all(root)
    make_tree(project, {**NEW, "src/scratch.cc": "int scratch() { return 0; }\n"})

    for change, gained, lost in [
        (["add", "src/b.cc"], "src/b.cc", "scratch"),
        (["mv", "src/b.cc", "src/c.cc"], "src/c.cc", "src/b.cc"),
        (["rm", "src/c.cc"], "src/a.cc", "src/c.cc"),
    ]:
        git(project, *change)
        staged = git(root, "ls-files", "--stage")
        refusal = git(root, "commit", "-m", "Change", status=1)
        assert refusal.count("Failed") == 2
        assert "run 'hipgen configure --tracked 'sub project''" in refusal
        assert f"updated sub project/{PROJECT_FILE}" in refusal
        assert git(root, "ls-files", "--stage") == staged

        assert git(root, "commit", "-am", "Change").count("Passed") == 2
        committed = git(root, "show", f"HEAD:sub project/{PROJECT_FILE}")
        assert gained in committed and lost not in committed and "scratch" not in committed


@pytest.mark.parametrize("folder", [".", "libs/gpu"])
@pytest.mark.parametrize("linked", [False, True], ids=["checkout", "worktree"])
def test_commit_a_is_judged_by_the_index_that_it_will_commit(tmp_path, folder, linked):
    root = repository(tmp_path / "first", folder, SOURCES | NEW)
    install_git_hook(root, folder)
    if linked:
        git(root, "worktree", "add", tmp_path / "second")
        root = tmp_path / "second"
    (root / folder / "src/b.cc").unlink()
    assert "updated" in git(root, "commit", "-am", "Delete", status=1)
    git(root, "commit", "-am", "Delete")
    committed = git(root / folder, "show", f"HEAD:./{PROJECT_FILE}")
    assert "src/a.cc" in committed and "src/b.cc" not in committed
    assert "first" in committed or folder != "."


def test_a_staged_file_that_a_partial_commit_leaves_out_is_left_out(tmp_path):
    root = repository(tmp_path, "sub")
    install_git_hook(root, "sub")
    make_tree(root / "sub", NEW | {"src/a.cc": "int a() { return 3; }\n"})
    git(root, "add", "-A")
    git(root, "commit", "-m", "Only one", "sub/src/a.cc")
    git(root, "commit", "-m", "The rest", status=1)


def test_a_file_that_only_leaves_the_index_is_noticed(tmp_path):
    root = repository(tmp_path, files=SOURCES | NEW)
    assert hook(root) == hook(root) == 0
    git(root, "rm", "--cached", "src/b.cc")
    assert settles(root)
    git(root, "add", "src/b.cc")
    assert settles(root)


@pytest.mark.parametrize(
    "untracked",
    [
        NEW,
        {"elsewhere/include/local.h": "#include <cuda_runtime.h>\n"},
        {"src/local.h": "#include <cuda_runtime.h>\n"},
        {"src/ignored.h": "#include <cuda_runtime.h>\n"},
        {"src/.gitignore": "a.cc\n"},
        {"src/CMakeCache.txt": ""},
    ],
    ids=["source", "far header", "near header", "ignored header", "gitignore", "build folder"],
)
def test_untracked_files_change_nothing(tmp_path, untracked):
    includer = '#include "local.h"\n#include "ignored.h"\nint c() { return 0; }\n'
    root = repository(tmp_path, files=SOURCES | {"src/c.cc": includer, ".gitignore": "ignored.h\n"})
    make_tree(root, untracked)
    assert check(root) == hook(root) == 0

    time.sleep(0.05)  # so that the next run trusts what it sees, and remembers it
    main(["configure", str(root)])
    hook(root)
    assert git(root, "diff") == ""


def test_excludes_of_this_machine_hide_no_tracked_file(tmp_path):
    root = repository(tmp_path / "project")
    make_tree(root, {".git/info/exclude": "*.cu\n"})
    make_tree(tmp_path, {"ignore": "*.cc\n"})
    git(root, "config", "--global", "core.excludesFile", tmp_path / "ignore")
    make_tree(root, NEW)
    git(root, "add", "-f", "src/b.cc")
    assert hook(root) == 1
    assert all(path in (root / PROJECT_FILE).read_text() for path in SOURCES | NEW)


def test_the_sources_of_a_submodule_count(tmp_path):
    inner = make_tree(tmp_path / "inner", NEW)
    git(inner, "init")
    commit_all(inner)
    root = repository(tmp_path / "outer")
    install_git_hook(root, ".")
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", inner, "part")
    git(root, "commit", "-am", "Add", status=1)
    assert "part/src/b.cc" in (root / PROJECT_FILE).read_text()


def test_a_generated_file_that_was_never_added_stops_the_commit(tmp_path, capsys, monkeypatch):
    root = repository(tmp_path, files=SOURCES | {"hipgen.toml": 'rocm.mirror = "rocm"\n'})
    monkeypatch.chdir(root)
    make_tree(root, {"src/n.cu": "__global__ void n() {}\n", ".git/info/exclude": "rocm/\n"})
    git(root, "add", "src/n.cu")
    assert hook(root) == 1
    git(root, "add", "--update")
    capsys.readouterr()
    assert hook(root) == hook(root) == check(root) == 1
    output = capsys.readouterr()
    assert "not added rocm/src/n.cu" in output.out and "[not-added]" in output.err
    git(root, "add", "-f", "rocm")
    assert hook(root) == check(root) == 0


def test_generated_files_may_stay_out_of_the_repository(tmp_path):
    root = make_tree(tmp_path, SOURCES | {".gitignore": "/CMakePresets.json\n"})
    git(root, "init")
    git(root, "add", ".")
    assert (hook(root), hook(root)) == (1, 0)
    commit_all(root)
    assert hook(root) == check(root) == 0


def test_check_writes_nothing(tmp_path):
    root = repository(tmp_path)
    shutil.rmtree(root / "build")
    git(root, "rm", "src/k.cu")
    before = git(root, "status", "--porcelain", "--ignored")
    assert check(root) == 1
    assert git(root, "status", "--porcelain", "--ignored") == before


def test_neither_needs_a_toolchain_nor_the_scanner_when_nothing_changed(tmp_path):
    root = repository(tmp_path / "project")
    (tmp_path / "bin").mkdir()
    os.symlink(shutil.which("git"), tmp_path / "bin/git")
    only_git = {"PATH": str(tmp_path / "bin"), "PYTHONPROFILEIMPORTTIME": "1"}
    git(root, "rm", "src/a.cc")
    hipgen("hook", cwd=root, env=only_git, status=1)
    git(root, "add", "--update")
    time.sleep(0.05)  # a run remembers nothing while a file is younger than the clock's tick
    hipgen("hook", cwd=root, env=only_git)
    for command in (["hook"], ["check", "--tracked"]):
        imports = hipgen(*command, cwd=root, env=only_git).stderr
        assert "hipgen.pipeline.state" in imports
        assert not any(name in imports for name in ("hipgen.scan", "hipgen.settings", "jinja2", "pathspec"))


def test_a_sparse_checkout_does_not_drop_sources(tmp_path, capsys):
    files = {"more/m.cc": "int m() { return 0; }\n", "spare/s.cc": "", "hipgen.toml": 'exclude = ["spare/"]'}
    root = repository(tmp_path, files=SOURCES | files)
    git(root, "sparse-checkout", "set", "src", "cmake", "more")
    assert hook(root) == 0
    git(root, "sparse-checkout", "set", "src", "cmake")
    assert hook(root) == 2
    assert "more/m.cc: error" in capsys.readouterr().err
    assert git(root, "status", "--porcelain") == ""


def test_an_edit_is_kept_and_the_remedy_is_a_command(tmp_path, capsys, monkeypatch):
    root = repository(tmp_path, "sub")
    monkeypatch.chdir(root)
    with open(root / "sub" / PROJECT_FILE, "a") as file:
        file.write("# mine\n")
    assert hook(root / "sub") == 2
    assert "'hipgen configure --tracked --force sub'" in capsys.readouterr().err
    assert "# mine" in (root / "sub" / PROJECT_FILE).read_text()


def test_outside_a_repository(tmp_path, capsys):
    assert hook(make_tree(tmp_path, SOURCES)) == 2
    assert "[no-repository]" in capsys.readouterr().err


def write(files):
    return lambda root: make_tree(root, files)


def hide_an_edit(flag):
    return lambda root: (
        git(root, "update-index", flag, "src/a.cc"),
        make_tree(root, {"src/a.cc": "int main() {}"}),
    )


UNSTAGED = {
    "edit": write({"src/a.cc": "int main() {}\n"}),
    "deletion": lambda root: (root / "src/k.cu").unlink(),
    "untracked settings": write({"hipgen.toml": 'defines = ["LOCAL"]\n'}),
    "broken settings": write({"hipgen.toml": "defines = [\n"}),
    "ignore file": write({".gitignore": "*.cu\n"}),
    "outer ignore file": write({"../.gitignore": "*.cu\n"}),
    "intent to add": lambda root: git(make_tree(root, {"n.cu": ""}), "add", "-N", "n.cu"),
    "assume unchanged": hide_an_edit("--assume-unchanged"),
    "skip worktree": hide_an_edit("--skip-worktree"),
}


@pytest.mark.parametrize("change", UNSTAGED)
def test_what_is_not_staged_does_not_shape_the_commit(tmp_path, change):
    top = make_tree(tmp_path / "top", {".gitignore": "*.gen.cc\n"})
    files = SOURCES | {".gitignore": "", "old.gen.cc": "int main() {}", "logo.png": b"\0" * 9000}
    root = repository(top, "my project", files) / "my project"
    git(root, "add", "-f", "old.gen.cc")
    UNSTAGED[change](root)
    assert (check(root), hook(root)) == (0, 0)

    git(make_tree(root, NEW), "add", "src/b.cc")
    assert settles(root)
    assert main(["configure", "--tracked", str(root)]) == hook(root) == 0
    git(root, "commit", "-m", "Change")
    git(tmp_path, "clone", top, "clone")
    assert main(["check", str(tmp_path / "clone/my project")]) == 0


def test_a_submodule_counts_as_the_commit_names_it(tmp_path):
    inner = make_tree(tmp_path / "inner", NEW)
    git(inner, "init")
    commit_all(inner)
    root = repository(tmp_path / "outer")
    install_git_hook(root, ".")
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", inner, "part")
    assert settles(root)
    commit_all(make_tree(root / "part", {"later.cu": ""}))
    git(root, "commit", "-m", "Add")
    assert "part/src/b.cc" in (root / PROJECT_FILE).read_text()
    assert "later.cu" not in (root / PROJECT_FILE).read_text()
    git(root, "add", "part")
    assert settles(root)


def test_a_submodule_that_is_not_checked_out_is_named(tmp_path, capsys):
    root = repository(tmp_path)
    git(root, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},part")
    (root / "part").mkdir()
    for command in (["hook"], ["check"], ["scan"]):
        assert main([*command, str(root)]) == 0
        assert "part: warning: this submodule is not checked out" in capsys.readouterr().err


def test_a_monitor_that_the_repository_names_is_not_run(tmp_path):
    root = repository(tmp_path)
    git(root, "config", "core.fsmonitor", "touch ran #")
    assert hook(root) == main(["configure", str(root)]) == 0
    assert not (root / "ran").exists()
