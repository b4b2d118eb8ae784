"""Runs the stages that only read: settings, scan and plan."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

from hipgen import settings
from hipgen.base import hiding, layout
from hipgen.base.parallel import in_other_process
from hipgen.base.watch import ABSENT, Signature, Watch
from hipgen.catalog.torch_headers import OWN_C10
from hipgen.plan.project import Project
from hipgen.scan import scan
from hipgen.scan.hidden import hidden_sources, misspelled_sources
from hipgen.scan.naming import is_code
from hipgen.scan.walk import Listing, walk
from hipgen.settings.libraries import load_catalog


def load(
    root: Path,
    *,
    tracked: Collection[str] | None = None,
    only: str = "",
    cache_folder: Path | None = None,
    generated_folder: str = "",
    signatures: Mapping[str, Signature] | None = None,
    meanwhile: Iterable[Callable[[], object]] | None = None,
) -> Project:
    """If `tracked` is given, only those files count. With `only`, just that file and its includes are read.

    If `meanwhile` has steps, this process takes them while another one walks the tree.
    For a copy of a tree, the `signatures` of the original files let their cached facts be used.
    """
    root = root.resolve()
    watch = Watch(str(root))
    watch.files.update(signatures or {})
    for name in (layout.CONFIG, layout.PYPROJECT):
        watch.file(name)
    config = settings.load(root)

    def survey() -> tuple[Listing, Watch]:
        found = walk(watch.root, config.settings, watch, tracked)
        for path in filter(is_code, found.files):
            watch.file(path)
        found.hidden = hiding.evidence(root, found.hiding, tracked)
        found.diagnostics += hidden_sources(root, found.hiding, found.hidden, config.settings.exclude)
        found.diagnostics += misspelled_sources(found.files)
        return found, watch

    if only:
        listing = Listing(files=[only], skipped={"": "it was not asked for"})
    else:
        listing, watch = in_other_process(survey, meanwhile) if meanwhile else survey()
    if "setup.py" in listing.files:
        from hipgen.migrate.setup_py import with_extensions

        config, about_setup_py = with_extensions(config, listing.files, watch)
        listing.diagnostics += about_setup_py
    watch.generated_folder = generated_folder
    catalog = load_catalog(config, is_torch=watch.file(OWN_C10) != ABSENT)
    cache_file = str((cache_folder or root / layout.CACHE) / "facts")
    return Project(root, config, catalog, scan(listing, config.settings, catalog, watch, cache_file), watch)
