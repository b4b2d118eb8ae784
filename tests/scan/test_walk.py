import random
import shutil

import pytest
from support import make_tree, run
from trees import classes, load

from hipgen.base import limits
from hipgen.base.errors import InputError
from hipgen.pipeline import project


def test_skips_what_is_ignored_excluded_built_or_an_environment(tmp_path):
    files = {
        "hipgen.toml": 'exclude = ["third_party/", "*.bak.cc"]\n',
        ".gitignore": "*.gen.cc\n/out/\n",
        "src/.gitignore": "!keep.gen.cc\nlocal/\n",
        "old/CMakeCache.txt": "",
        "env/pyvenv.cfg": "",
        "conda/conda-meta/history": "",
    }
    kept = ["a.cc", "src/build/b.cc", "src/keep.gen.cc", "src/out/c.cc"]
    skipped = ["x.gen.cc", "x.bak.cc", "out/x.cc", "src/local/x.cc", "src/third_party/x.cc", "build/x.cc"]
    skipped += ["old/x.cc", "env/x.cc", "conda/x.cc", ".git/x.cc"]
    assert list(classes(tmp_path, files | dict.fromkeys(kept + skipped, ""))) == kept


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("seed", range(8))
def test_ignores_what_git_ignores(tmp_path, seed):
    choose = random.Random(seed)
    patterns = ["a", "/a", "a/", "b/a", "*.c", "!x.c", "x.*", "b/**/y.h", "**/b/x.c", "[xy].h", "b/*", "!b/a"]
    patterns += [
        "?.c",
        "!*.h",
        "a/**",
        "\\x.c",
        "y.h  ",
        "#x.c",
        "b*/",
        "a/**/",
        "!/*",
        "!b",
        "[ab]",
        "!**/*/",
    ]
    folders = ["", "a/", "b/", "a/b/", "b/a/", "b/a/b/"]
    files = {folder + name: "" for folder in folders for name in ("x.c", "y.h")}
    files |= {f"{folder}.gitignore": "\n".join(choose.sample(patterns, 3)) for folder in ("", "b/")}
    make_tree(tmp_path, files)
    run("git", "init", cwd=tmp_path)
    by_git = run("git", "ls-files", "--others", "--exclude-per-directory=.gitignore", cwd=tmp_path).stdout
    assert list(project.load(tmp_path).scan.files) == [p for p in by_git.split() if "gitignore" not in p]


def test_patterns_for_folders_spare_files_and_rank_like_others(tmp_path):
    files = {".gitignore": "[ab]/**/\nc\n!**/c/\n", "a/kept.cc": "", "a/b/ignored.cc": "", "c/kept.cc": ""}
    assert list(classes(tmp_path, files)) == ["a/kept.cc", "c/kept.cc"]


def test_a_project_in_a_subfolder_follows_the_repositorys_ignore_file(tmp_path):
    make_tree(tmp_path, {".git/HEAD": "", ".gitignore": "*.gen.cc\n/native/old.cc\n/scratch/\n"})
    files = {"a.cc": "", "a.gen.cc": "", "old.cc": ""}
    assert list(classes(tmp_path / "native", files)) == ["a.cc"]
    assert list(classes(tmp_path / "scratch", files)) == ["a.cc", "a.gen.cc", "old.cc"]


def test_links_are_never_compiled_twice_nor_followed_out_or_round(tmp_path):
    root = make_tree(tmp_path / "tree", {"src/a.cc": '#include "lib/a.h"\n', "src/a.h": ""})
    make_tree(tmp_path, {"outside/secret.cc": ""})
    (root / "include").mkdir()
    (root / "include/lib").symlink_to("../src")
    (root / "src/loop").symlink_to("..")
    (root / "self").symlink_to("self")
    (root / "out").symlink_to(tmp_path / "outside")
    (root / "secret.cc").symlink_to(tmp_path / "outside/secret.cc")
    (root / "again.cc").symlink_to("src/a.cc")
    scan = project.load(root).scan
    assert list(scan.files) == ["src/a.cc", "src/a.h"]
    assert scan.tree.includes.edges["src/a.cc"] == ["include/lib/a.h"]
    assert [(warning.path, warning.code) for warning in scan.diagnostics] == [
        ("out", "link"),
        ("secret.cc", "link"),
    ]


def test_files_that_are_not_text_are_left_out_with_a_warning(tmp_path):
    files = {"wide.cc": "int x;".encode("utf-16"), "blob.cu": b"\x7fELF\0\0", "latin.cc": b"// caf\xe9\n"}
    scan = load(tmp_path, {**files, "user.cc": '#include "wide.cc"\n'}).scan
    assert list(scan.files) == ["latin.cc", "user.cc"]
    assert [warning.path for warning in scan.diagnostics] == ["blob.cu", "wide.cc"]
    assert "save it as UTF-8" in str(scan.diagnostics[1])


def test_a_huge_file_is_refused_without_reading_it(tmp_path):
    with (tmp_path / "huge.h").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError) as raised:
        project.load(tmp_path)
    assert raised.value.diagnostic[:4] == ("huge.h", 0, "error", "too-large")


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_COUNT", 5)
    with pytest.raises(InputError, match="more than 5 files"):
        load(tmp_path, {f"{index}.cc": "" for index in range(6)})


def test_too_deep_a_tree_is_refused(tmp_path):
    assert len(classes(tmp_path, {"d/" * limits.FOLDER_DEPTH + "x.cc": ""})) == 1
    with pytest.raises(InputError, match="nested more than"):
        load(tmp_path, {"d/" * (limits.FOLDER_DEPTH + 1) + "x.cc": ""})


def test_long_include_chains_and_deep_nesting_need_no_recursion(tmp_path):
    files = {f"{index}.h": f'#include "{index + 1}.h"\n' for index in range(1500)}
    files["1500.h"] = '#include <cuda.h>\n#include "0.h"\n'
    files["x.cc"] = '#include "0.h"\n' + "#if A\n" * 5000 + "#endif\n" * 5000 + "{" * 5000 + "}" * 5000
    assert classes(tmp_path, files)["x.cc"] == ("cuda", "source")
