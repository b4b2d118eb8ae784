"""Over random trees, no command changes or removes a file that this project's hipgen did not write.

The test keeps its own account: a file is hipgen's if one of the project's commands created it.
"""

import os
import random
import shutil
from pathlib import Path

import pytest
from support import hipgen, make_tree
from trees import KERNEL, MAIN, git

from hipgen import cli
from hipgen.cli.arguments import parser

pytestmark = pytest.mark.usefixtures("plain_git")

SEEDS, STEPS = 20, 14
SOURCES = [
    "k.cu",
    "src/k.cu",
    "src/more.cu",
    "rocm/k.cu",
    "tests/a_test.cc",
]  # every project uses these names
OUTPUTS = ["hipified", "out/amd", "rocm", "src", "cmake", "link", "copy", "lib", "lib/hipified", "lib/new"]
OUTPUTS += ["lib/hipified/src", "lib/cmake/hipgen"]
OUTSIDE = ["../other/hipified", "../other/src", "../translated"]
LINKS = [
    "link",
    "hipified",
    "hipified/src",
    "cmake",
    "build",
    "build/rocm/hipified/app/src",
    "CMakeLists.txt",
]
IN_THE_WAY = [
    "CMakeLists.txt",
    "CMakePresets.json",
    "cmake/hipgen/notes.cmake",
    "cmake/hipgen/.gitattributes",
]
IN_THE_WAY += [
    "hipified/notes.txt",
    "hipified/src/more.cu",
    "build/rocm/hipified/app/src/more.cu",
    "build/.gitignore",
]
QUICK = [
    *(["configure", *flag] for flag in ([], [], [], ["--force"], ["--tracked"])),
    *(["check", *flag] for flag in ([], ["--tracked"])),
    *(["hipify", path, "-o", None, *flag] for path in (".", "k.cu") for flag in ([], ["--force"])),
    *([name] for name in ("hook", "init", "matrix", "report", "scan")),
    ["explain", "k.cu"],
]
# These start compilers, so each is run on one tree. The ROCm build runs `mirror`.
SLOW = [["build", "--backend", "rocm", "--arch", "gfx90a"], ["doctor"], ["env"], ["exec", "--", "true"]]
SLOW += [["report", "--compile"], ["report", "--", "make"], ["init", "--", "make"]]
MAKEFILE = "app: k.cu main.cpp\n\tnvcc -o $@ $^\n\techo changed >> k.cu\n"  # it edits a source


def entries(top):
    """Each file's content and each link's target."""
    paths = (Path(parent, name) for parent, folders, files in os.walk(top) for name in (*folders, *files))
    return {
        path: os.readlink(path) if path.is_symlink() else path.read_bytes()
        for path in paths
        if path.is_symlink() or path.is_file()
    }


@pytest.fixture(scope="module")
def other_project(tmp_path_factory):
    root = tmp_path_factory.mktemp("other")
    files = dict.fromkeys(SOURCES[:3], "// of another project\n" + KERNEL)
    hipgen(
        "configure", cwd=make_tree(root, files | {"hipgen.toml": 'name = "app"\nrocm.mirror = "hipified"'})
    )
    shutil.rmtree(root / "build")
    return root


class World:
    """The project `app`, with another project inside it and a third beside it."""

    def __init__(self, top, other_project, seed):
        self.top, self.root, self.random = top, top / "app", random.Random(seed)
        self.written, self.edited, self.history = set(), set(), []
        make_tree(self.root, {"k.cu": KERNEL, "src/k.cu": KERNEL, "main.cpp": MAIN})
        for folder in (self.root / "lib", top / "other"):
            shutil.copytree(other_project, folder)
        if self.random.random() < 0.6:
            git(self.root, "init")

    def disturb(self):
        actions = [
            self.change_source,
            self.set_mirror,
            self.set_mirror,
            self.link,
            self.copy,
            self.put_in_the_way,
        ]
        self.history.append(self.random.choice([*actions, self.edit])())
        if (self.root / ".git").exists() and self.random.random() < 0.7:
            git(self.root, "add", "-A")

    def is_free(self, path):
        blocked = any(os.path.lexists(folder) and not folder.is_dir() for folder in path.parents)
        return not blocked and not os.path.lexists(path)

    def change_source(self):
        path = self.root / self.random.choice(SOURCES[1:])
        if self.is_free(path):
            make_tree(path.parent, {path.name: MAIN if path.suffix == ".cc" else KERNEL})
        elif path.is_file() and path.resolve() not in self.written:
            path.unlink()
        return "source", path

    def set_mirror(self):
        folder = self.random.choice(["", "", "hipified", "hipified", "hipified", *OUTPUTS])
        make_tree(self.root, {"hipgen.toml": f'rocm.mirror = "{folder}"' if folder else ""})
        return "mirror", folder

    def link(self):
        path = self.root / self.random.choice(LINKS)
        other = self.random.choice([self.root / "lib", self.top / "other"])
        targets = {"cmake": ["cmake"], "CMakeLists.txt": ["CMakeLists.txt"], "src": ["src", "hipified/src"]}
        target = other / self.random.choice(targets.get(path.name, ["hipified", "src", "."]))
        if self.is_free(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(target)
        return "link", path, target

    def copy(self):
        """A backup of a generated file, or of a folder of this project or another."""
        folders = [self.root / name for name in ("hipified", "lib/hipified", "cmake/hipgen")]
        source = self.random.choice([*filter(Path.is_dir, folders), *self.some_written()])
        target = self.root / "copy" if source.is_dir() else source.with_name("old-" + source.name)
        if self.is_free(target):
            shutil.copytree(source, target, symlinks=True) if source.is_dir() else shutil.copy(source, target)
        return "copy", source, target

    def put_in_the_way(self):
        path = self.root / self.random.choice(IN_THE_WAY)
        if self.is_free(path):
            make_tree(path.parent, {path.name: "# mine\n"})
        return "own file", path

    def edit(self):
        for path in self.some_written()[:1]:
            path.write_bytes(path.read_bytes() + b"\n")
            self.edited.add(path)
            return "edit", path
        return "edit", None

    def some_written(self):
        """What is in the build folder is hipgen's to replace, edited or not."""
        build = (self.root / "build").resolve()
        kept = sorted(path for path in self.written if path.is_file() and not path.is_relative_to(build))
        return self.random.sample(kept, min(len(kept), 2))

    def run(self, words):
        arguments = [word or self.random.choice([*OUTPUTS, *OUTSIDE]) for word in words]
        before = entries(self.top)
        status = cli.main(arguments)
        after = entries(self.top)
        self.history.append((*arguments, status))
        may_change = self.written if "--force" in arguments else self.written - self.edited
        lost = [path for path in before if after.get(path) != before[path] and path not in may_change]
        assert not lost and status in (0, 1, 2), "\n".join(map(str, [*self.history, *lost[:5]]))
        self.edited = {path for path in self.edited if after.get(path) == before[path]}
        self.written = (self.written | (after.keys() - before.keys())) & after.keys() - {
            self.root / "hipgen.toml"
        }


@pytest.fixture
def world(tmp_path, other_project, monkeypatch):
    def make(seed):
        made = World(tmp_path, other_project, seed)
        monkeypatch.chdir(made.root)
        return made

    return make


@pytest.mark.parametrize("seed", range(int(os.environ.get("HIPGEN_TEST_SEEDS", SEEDS))))
def test_quick_commands(world, seed):
    made = world(seed)
    for _ in range(STEPS):
        made.disturb()
        made.run(made.random.choice(QUICK))


@pytest.mark.rocm
def test_commands_that_start_compilers(world):
    made = world(0)
    make_tree(made.root, {"hipgen.toml": 'rocm.mirror = "hipified"\nexclude = ["lib/", "src/"]'})
    made.run(["configure"])
    make_tree(made.root, {"Makefile": MAKEFILE})
    for words in SLOW:
        if words[0] == "init":
            (made.root / "hipgen.toml").unlink()
        made.copy()
        made.run(words)
    assert {(*SLOW[0], 0), (*SLOW[-1], 0)} <= set(made.history)


def test_every_command_is_tried():
    (commands,) = (action.choices for action in parser()._actions if action.dest == "command")
    internal = {"mirror", "lower-ptx"}  # a build runs the first, and the second only fills a pipe
    assert {words[0] for words in QUICK + SLOW} == commands.keys() - internal
