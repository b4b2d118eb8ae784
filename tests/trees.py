"""Small trees, and hipgen run on them inside the test's own process."""

import shutil

from support import REPOSITORY, make_tree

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
