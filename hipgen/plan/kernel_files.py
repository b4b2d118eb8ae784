"""Targets of the type `kernels`: device code in a file of its own, which a program loads while it runs."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hipgen.base.diagnostics import Diagnostic
from hipgen.plan import target_names
from hipgen.plan.model import Group, Target
from hipgen.port.module_files import SUFFIXES
from hipgen.scan import Scan
from hipgen.scan.naming import folder_of
from hipgen.settings import Config
from hipgen.settings.model import TargetSettings


def named_group(name: str, settings: TargetSettings, sources: Sequence[str], config: Config) -> Group:
    output = settings.output or f"{name}.fatbin"
    if len(sources) != 1:
        message = f"claims {len(sources)} sources, and a file of kernels is made from one"
        raise config.error(("targets", name, "sources"), message, "give each source a target of its own")
    if not output.endswith(SUFFIXES):
        remedy = f"end it with one of {', '.join(SUFFIXES)}"
        raise config.error(("targets", name, "output"), "does not say what kind of file to make", remedy)
    return Group(name, "kernels", tuple(sources), tuple(sources), settings, output)


def inferred_groups(
    project: str, sources: Sequence[str], named: Iterable[Group], scan: Scan
) -> Iterator[Group]:
    """`add64.fatbin` is taken to be made from the `add.cu` beside the source that loads it."""
    stated = {posixpath.basename(group.output) for group in named if group.type == "kernels"}
    facts = scan.tree.facts
    wanted = {(folder_of(path), file) for path in scan.files for file in facts[path].module_files}
    by_folder = defaultdict(list)
    for path in sources if wanted else ():
        if path.endswith(".cu") and facts[path].device_code and not scan.files[path].has_main:
            by_folder[folder_of(path)].append(path)
    for folder, file in sorted(wanted):
        output = posixpath.join(folder, file)
        stem = output.rpartition(".")[0]
        alike = [path for path in by_folder[folder] if _is_named_after(stem, path.removesuffix(".cu"))]
        if alike and file not in stated:
            source = (max(alike, key=len),)
            name = target_names.from_path(project, f"{stem}-{output.rpartition('.')[2]}")
            yield Group(name, "kernels", source, source, None, output)


def _is_named_after(stem: str, source_stem: str) -> bool:
    return stem in (source_stem, f"{source_stem}64", f"{source_stem}32")


def guesses(targets: Iterable[Target]) -> Iterator[Diagnostic]:
    found = {(each.entry, each.output) for each in targets if each.type == "kernels" and not each.is_named}
    for source, output in sorted(found):
        message = (
            f"a source loads {posixpath.basename(output)}, so hipgen guessed that it is made from this file"
        )
        remedy = 'to say so or to correct it, add a target with type = "kernels"'
        yield Diagnostic(source, 0, "note", "guessed-kernels", message, remedy)
