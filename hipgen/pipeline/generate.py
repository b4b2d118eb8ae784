"""Works out the generated files. `configure` and the hook write them, and `check` only compares."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hipgen.base import changes, layout, write
from hipgen.base.changes import Change
from hipgen.base.output_folder import OutputFolder
from hipgen.base.parallel import background_worker
from hipgen.base.watch import Signature, entry_names
from hipgen.pipeline import state
from hipgen.pipeline.project import load
from hipgen.pipeline.state import RunSummary
from hipgen.plan.project import Project
from hipgen.scan.includes import normal

if TYPE_CHECKING:
    from hipgen.mirror import Request
    from hipgen.mirror.translations import Lowered, Translations
    from hipgen.pipeline.staged_copy import StagedCopy

_LATER_MODULES = (
    "hipgen.plan.planner",
    "hipgen.report.totals",
    "hipgen.migrate.hints",
    "hipgen.render",
    "jinja2",
)


class Generation(NamedTuple):
    project: Project
    files: dict[str, bytes]
    changes: list[Change]
    unfinished: list[str]  # left by a run that was killed
    folders: list[str]  # that hold generated files
    summary: RunSummary


def compute(root: Path, tracked: Collection[str] | None) -> Generation:
    """Writes nothing."""
    return _generate(load(root, tracked=tracked))


def compute_for_copy(root: Path, copy: StagedCopy) -> Generation:
    """Writes nothing, but reads the caches of the project at `root`."""
    return _generate(
        load(copy.root, tracked=copy.tracked, cache_folder=root / layout.CACHE, signatures=copy.originals)
    )


def configure(root: Path, tracked: Collection[str] | None, *, force: bool, with_mirror: bool) -> Generation:
    """`with_mirror` also translates into the build folder, and sums up what will not port."""
    with write.locked(root):
        project = load(root, tracked=tracked, meanwhile=_preparations())
        write.make_build_folder(project.root)
        if with_mirror:
            result, mirrored = _write_and_translate(project, force)
        else:
            result, mirrored = _write(project, force), None
            _store_facts(project)
        _remember(result, mirrored)
    return result


def _preparations() -> Iterator[Callable[[], object]]:
    """The work that can be done before the tree is known, in the order in which it will be needed."""
    from hipgen.catalog.names.builtin import builtin_table
    from hipgen.port.context import Destination
    from hipgen.scan.reader import telling_words

    yield lambda: telling_words(builtin_table(), Destination())
    for module in ("concurrent.futures.process", *_LATER_MODULES):
        yield partial(import_module, module)


def _write(project: Project, force: bool) -> Generation:
    result = _generate(project)
    if not force:
        changes.refuse_to_lose_edits(result.changes)
    write.remove(project.root, result.unfinished)
    write.apply(project.root, result.changes)
    return result


def _write_and_translate(project: Project, force: bool) -> tuple[Generation, dict[str, Signature]]:
    """Planning uses only one core. On a first run, another core meanwhile translates the GPU sources."""
    from hipgen.mirror import Request
    from hipgen.mirror.translations import Translations

    translations = Translations(project)
    sources = (file for file in project.scan.files.values() if file.kind != "cpu" and file.role != "header")
    likely = Request({file.path: file.device for file in sources}, {})
    is_first_run = not _mirror_folder(project).exists()
    with background_worker(translations, len(likely.units) if is_first_run else 0) as start:
        guess = translations.guess_lowered()
        prepared = start(_prepare_totals, likely, guess)
        start(_update_mirror, likely, guess)
        lowered = translations.lowered
        mirrored = start(_update_mirror, Request(Request.of_plan(project).units, {}), lowered)
        result = _write(project, force)
        if is_first_run:
            prepared()
            translations.use(lowered)
        result = _with_totals(result, translations)
        _store_facts(project)
        return result, mirrored()


def _generate(project: Project) -> Generation:
    from hipgen.migrate.hints import all_hints
    from hipgen.pipeline.summary import summarise
    from hipgen.render import render, shipped_mirror
    from hipgen.render.top_files import inspect_top_files

    top = inspect_top_files(project.watch)
    files = render(project, top) | shipped_mirror(project)
    present = list(project.watch.folders[""])
    folders = _own_folders(project.root, project)
    for name, folder in folders.items():
        prefix = f"{name}/"
        if wanted := [path.removeprefix(prefix) for path in files if path.startswith(prefix)]:
            files[prefix + folder.record_path] = folder.record(wanted)
        present += [prefix + path for path in folder.present]
    unfinished = [path for path in present if path.endswith(write.UNFINISHED)]
    found = _compare(project.root, files, folders)
    diagnostics = (*project.scan.diagnostics, *project.plan.diagnostics, *all_hints(project))
    summary = RunSummary(summarise(project), top.advice(), diagnostics, sorted(files))
    return Generation(project, files, found, unfinished, list(folders), summary)


def changes_in(root: Path, project: Project, files: Mapping[str, bytes]) -> list[Change]:
    """What it takes to give `root` the files that were generated for a copy of it."""
    return _compare(root, files, _own_folders(root, project))


def _compare(root: Path, files: Mapping[str, bytes], folders: Mapping[str, OutputFolder]) -> list[Change]:
    written = [f"{name}/{path}" for name, folder in folders.items() for path in folder.written()]
    found = changes.compare(root, files, [layout.CMAKE_PRESETS, *written])
    for name, folder in folders.items():
        folder.refuse_links(
            each.path.removeprefix(f"{name}/") for each in found if each.path.startswith(f"{name}/")
        )
    return found


def _with_totals(result: Generation, translations: Translations) -> Generation:
    from hipgen.report.totals import totals

    line, caches = totals(translations)
    write.store(caches)
    lines = [*result.summary.lines, *([f"Porting: {line}"] if line else [])]
    return result._replace(summary=result.summary._replace(lines=lines))


def _own_folders(root: Path, project: Project) -> dict[str, OutputFolder]:
    """The folders that hipgen writes to, and any shipped mirror that the settings no longer name."""
    folders = {layout.GENERATED: OutputFolder(root, root / layout.GENERATED, is_mirror=False)}
    for path in project.scan.listing.skipped:
        if os.path.isfile(f"{root}/{path}/{layout.SHIPPED_MARK}"):
            earlier = OutputFolder(root, root / path, is_mirror=True)
            folders |= {path: earlier} if earlier.was_written_here() else {}
    if project.settings.rocm.mirror:
        from hipgen.mirror.destination import refuse_unless_free

        name = normal(project.settings.rocm.mirror)
        folders[name] = OutputFolder(root, root / name, is_mirror=True)
        refuse_unless_free(folders[name], "give 'rocm.mirror' a folder of its own")
    return folders


def _store_facts(project: Project) -> None:
    write.store(project.scan.caches())


def _prepare_totals(translations: Translations, request: Request, lowered: Lowered) -> None:
    from hipgen.report.totals import prepare

    translations.use(lowered)
    write.store(prepare(translations, request.units))


def _mirror_folder(project: Project) -> Path:
    return project.root / layout.build_mirror(project.settings.name)


def _update_mirror(translations: Translations, request: Request, lowered: Lowered) -> dict[str, Signature]:
    from hipgen.mirror import Mirror
    from hipgen.mirror.update import origin_from, update

    translations.use(lowered)
    project = translations.project
    folder = _mirror_folder(project)
    if not request.units and not folder.exists():
        return {}
    mirror = Mirror(translations, request, origin_from(folder.parent.parent, project.root))
    return update(mirror, folder, with_support=False).outputs


def _remember(result: Generation, mirrored: dict[str, Signature] | None) -> None:
    watch, scanned = result.project.watch, result.project.scan.listing
    for path in result.files:
        watch.wrote(path)
    watch.made(layout.BUILD, is_folder=True)
    for folder in result.folders:
        watch.folders[folder] = entry_names(os.path.join(watch.root, folder))
    files = [path for path in scanned.files if path in result.project.scan.tree.facts]
    files += scanned.consulted
    if watch.reliable:
        content = state.dump(
            watch,
            result.summary,
            files=files,
            untracked=scanned.untracked,
            hidden=(list(scanned.hiding), scanned.hidden),
            mirror=mirrored,
        )
        write.store({state.path(watch.root): content})
