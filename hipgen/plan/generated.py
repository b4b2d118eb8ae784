"""How the generated files of the settings are made, and what a user should hear about them."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipgen.base.diagnostics import Diagnostic
from hipgen.plan.model import Target
from hipgen.scan import Scan
from hipgen.scan.generated import proto_name
from hipgen.settings import Config
from hipgen.settings.generate import Generated
from hipgen.settings.model import Settings

ROOT, GENERATED, OUTPUT, PYTHON = "{root}", "{generated}", "{output}", "{python}"


class GenerationStep(NamedTuple):
    command: tuple[str, ...]
    inputs: tuple[str, ...]  # files of the tree, or other generated ones


def step_of(path: str, entry: Generated, scan: Scan) -> GenerationStep:
    """For an entry that is neither a template nor a text."""
    imports = [f"-I{posixpath.join(ROOT, folder)}" for folder in entry.import_dirs]
    if entry.protobuf:
        name = proto_name(entry)
        top = entry.protobuf.removesuffix(f"{name}.proto")
        folder = path.removesuffix(f"{name}.pb.cc")
        command = ["protoc", f"-I{ROOT}/{top}", *imports, f"--cpp_out={GENERATED}/{folder}", *entry.flags]
        return GenerationStep((*command, f"{ROOT}/{entry.protobuf}"), (entry.protobuf, *entry.inputs))
    if entry.cython:
        language = [] if path.endswith(".c") else ["--cplus"]
        declarations = [each for each in scan.listing.files if each.endswith((".pxd", ".pxi"))]
        command = ["cython", *language, *imports, *entry.flags, "-o", OUTPUT, f"{ROOT}/{entry.cython}"]
        return GenerationStep(tuple(command), (entry.cython, *declarations, *entry.inputs))
    # A file that the command names is an input without saying so.
    folder = entry.folder.removeprefix(ROOT).strip("/")
    named = [
        posixpath.normpath(word.partition(f"{ROOT}/")[2] or posixpath.join(folder, word))
        for word in entry.command
    ]
    files = set(scan.listing.files)
    return GenerationStep(
        entry.command, tuple(dict.fromkeys([*(each for each in named if each in files), *entry.inputs]))
    )


def refuse_impossible(config: Config, scan: Scan, targets: Sequence[Target]) -> None:
    settings, seen = config.settings, set[str]()
    if settings.generate and settings.rocm.mirror:
        message = "cannot hold generated files, since only a build has their text"
        raise config.error(("rocm", "mirror"), message, "remove it, or keep those files in the tree")
    known = {*scan.listing.files, *scan.generated}
    for path, entry in settings.generate.items():
        key = ("generate", path)
        if not seen.isdisjoint(entry.outputs(path)):
            raise config.error(key, "makes a file that another entry makes too", "remove one of them")
        seen.update(entry.outputs(path))
        if entry.protobuf and not f"/{path}".endswith(f"/{proto_name(entry)}.pb.cc"):
            raise config.error(key, "is not a name that protoc gives", f"end it in {proto_name(entry)}.pb.cc")
        for missing in (each for each in entry.inputs if each not in known):
            raise config.error(
                (*key, "inputs"), f"names {missing}, which is not in the tree", "correct the path"
            )
        tool = settings.targets.get(entry.command[0]) if entry.command else None
        on_cpu = next((each for each in targets if tool and each.name == entry.command[0]), None)
        if tool and (on_cpu is None or on_cpu.backend != "cpu" or on_cpu.type != "program"):
            message = f"runs '{entry.command[0]}', which is not built as a program for the CPU"
            raise config.error((*key, "command"), message, 'give that target backends = ["cpu"]')


def with_unknown_calls(settings: Settings, targets: Sequence[Target]) -> set[str]:
    """The targets with a source that a command makes. Its calls are unknown, so they link libraries whole."""
    entries = settings.generate.items()
    unknown = {output for path, entry in entries if entry.command for output in entry.outputs(path)}
    holders = {target.name for target in targets if any(each.path in unknown for each in target.sources)}
    return {target.name for target in targets if not holders.isdisjoint([target.name, *target.depends])}


def stale_copies(scan: Scan) -> Iterator[Diagnostic]:
    """Generated files lead the include path, but a compiler first looks beside the includer."""
    every = (edge for edges in scan.tree.edges.values() for edge in edges) if scan.hidden_by_generated else ()
    at_risk = {edge.path for edge in every if edge.folder is None or edge.spelling in scan.tree.ambiguous}
    for path in sorted(at_risk.intersection(scan.hidden_by_generated)):
        message = "the build generates a file of this path, and a compiler may find this copy instead"
        yield Diagnostic(
            path, 0, "warning", "generated-copy", message, "remove it, or its entry under [generate]"
        )
