"""Small trees, and hipgen run on them inside the test's own process."""

import shlex
import shutil
import sys

from support import REPOSITORY, make_tree, run

from hipgen import cli
from hipgen.pipeline import project

MAIN = "int main() { return 0; }\n"
KERNEL = "__global__ void kernel(int* out) { *out = 1; }\n"


def load(root, files):
    return project.load(make_tree(root, {"hipgen.toml": 'name = "demo"\n', **files}))


def classes(root, files):
    return {path: (file.kind, file.role) for path, file in load(root, files).scan.files.items()}


def targets(root, files):
    return {target.name: target for target in load(root, files).plan.targets}


def sources(root, files):
    return {name: [source.path for source in target.sources] for name, target in targets(root, files).items()}


def command(capsys, *arguments, status=0):
    """Gives what was printed, as `.out` and `.err`."""
    actual = cli.main([str(argument) for argument in arguments])
    printed = capsys.readouterr()
    assert actual == status, printed
    assert "Traceback" not in printed.err
    return printed


def example(name, folder):
    generated = shutil.ignore_patterns("build", "cmake", "CMakeLists.txt", "CMakePresets.json")
    return shutil.copytree(REPOSITORY / "examples" / name, folder / name, ignore=generated)


def snapshot(root, skip=("build",)):
    paths = (
        path for path in root.rglob("*") if path.is_file() and path.relative_to(root).parts[0] not in skip
    )
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def git(root, *arguments, status=0):
    result = run("git", *arguments, cwd=root, status=status)
    return result.stdout + result.stderr


def commit_all(root):
    git(root, "add", "-A")
    git(root, "commit", "-m", "Change")


def install_git_hook(root, folder):
    hook = root / ".git/hooks/pre-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\nexec {shlex.join([sys.executable, '-m', 'hipgen', 'hook', folder])}\n")
    hook.chmod(0o755)
