"""Points a project that has a build of its own to the two commands that use it."""

from __future__ import annotations

from hipgen.base import layout, stamps
from hipgen.migrate.old_build import read_start
from hipgen.plan.project import Project

# By the file that shows a build, the command that runs it. Generators come first, as they write Makefiles.
_COMMANDS = {
    layout.CMAKE_LISTS: "sh -c 'cmake -S {folder} -B build && cmake --build build'",
    "meson.build": "sh -c 'meson setup build {folder} && ninja -C build'",
    "configure": "sh -c '{folder}/configure && make'",
    **dict.fromkeys(("GNUmakefile", "makefile", "Makefile"), "make -C {folder}"),
    "setup.py": "python {folder}/setup.py build_ext",
}
_FOLDERS = (".", "src", "code", "source")


def about_own_build(project: Project) -> list[str]:
    """The lines to print; none where the settings came from that build, or say to disregard it."""
    settings, files = project.settings, set(project.scan.listing.files)
    if not settings.read_old_build or not settings.infer_targets or not project.plan.on("cuda"):
        return []
    for folder in _FOLDERS:
        for name, template in _COMMANDS.items():
            path = f"{folder}/{name}".removeprefix("./")
            if path in files and not _is_hipgens(read_start(project, path)):
                command = template.format(folder=folder).replace(" -C .", "").replace("python ./", "python ")
                return [
                    f"These targets are guessed, and {path} knows the real ones. To use it:",
                    f"  hipgen exec -- {command}  # builds for AMD with it",
                    f"  hipgen init -- {command}  # takes the settings from it",
                ]
    return []


def _is_hipgens(content: bytes) -> bool:
    return bool(stamps.read(content)) or b"hipgen" in content
