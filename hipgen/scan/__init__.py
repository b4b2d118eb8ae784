"""Walks a tree, reads each file once, and classes it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from hipgen.diagnostics import Diagnostic
from hipgen.libraries import Catalog
from hipgen.names import NameTable, layer_files, load_table
from hipgen.scan.classify import Classifier, File
from hipgen.scan.includes import Resolver
from hipgen.scan.naming import is_code
from hipgen.scan.reader import Reader
from hipgen.scan.tree import Tree, read_tree
from hipgen.scan.walk import Listing
from hipgen.settings.model import Settings
from hipgen.watch import Watch

_TORCH_HEADER = re.compile(r"(ATen|c10|torch)/")


@dataclass(frozen=True)
class Scan:
    files: Mapping[str, File]  # sorted by path; without skipped files, even those that are included
    tree: Tree
    listing: Listing
    table: NameTable
    uses_torch: bool  # hipify-torch's mappings are wanted, which rename USE_CUDA to USE_ROCM
    diagnostics: tuple[Diagnostic, ...]
    caches: Mapping[str, bytes]  # for the write stage to store


def scan(listing: Listing, settings: Settings, catalog: Catalog, watch: Watch, cache_file: str) -> Scan:
    table = name_table(settings, watch, torch=False)

    def is_vendor(spelling: str) -> bool:
        library = catalog.of_header(spelling)
        return table.header(spelling) is not None or bool(library and "cpu" not in library.backends)

    options = settings.all_options()
    resolver = Resolver(listing, watch, [path for table in options for path in table.include_dirs], is_vendor)
    reader = Reader(watch, table, cache_file)
    paths = [path for path in listing.files if is_code(path) or listing.is_partial]
    tree = read_tree(paths, reader, resolver, [define for table in options for define in table.defines])

    classifier = Classifier(tree, settings, table, catalog)
    files = {path: classifier.classify(path) for path in sorted(tree.facts.keys() & set(listing.files))}
    content = reader.cache_content()
    uses_torch = _wants_torch(settings, tree)
    final_table = name_table(settings, watch, torch=True) if uses_torch else table
    return Scan(
        files,
        tree,
        listing,
        final_table,
        uses_torch,
        (*listing.diagnostics, *reader.diagnostics, *final_table.diagnostics),
        {cache_file: content} if content else {},
    )


def name_table(settings: Settings, watch: Watch, *, torch: bool) -> NameTable:
    root, rocm = Path(watch.root), settings.rocm
    for path in layer_files(root, torch):
        watch.file(str(path))
    return load_table(
        root,
        names=rocm.mappings,
        headers=rocm.header_mappings,
        torch=torch,
        torch_overrides=torch and rocm.hipify_torch == "override",
    )


def _wants_torch(settings: Settings, tree: Tree) -> bool:
    if settings.rocm.hipify_torch != "auto":
        return settings.rocm.hipify_torch != "off"
    return any(_TORCH_HEADER.match(edge.spelling) for edges in tree.edges.values() for edge in edges)
