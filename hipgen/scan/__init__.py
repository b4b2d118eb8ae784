"""Walks a tree, reads each file once, and classes it."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

# The walk starts before the rest of this stage is imported.
if TYPE_CHECKING:
    from hipgen.base.diagnostics import Diagnostic
    from hipgen.base.watch import Watch
    from hipgen.catalog.libraries import Catalog
    from hipgen.catalog.names import NameTable
    from hipgen.port.context import Destination
    from hipgen.scan.classify import ClassifiedFile
    from hipgen.scan.files_with_tests import FilesWithTests
    from hipgen.scan.naming import Kind
    from hipgen.scan.tree import Tree
    from hipgen.scan.walk import Listing
    from hipgen.settings.model import Settings

_TORCH_HEADER = re.compile(r"\b(ATen|c10|torch)/")


@dataclass(frozen=True)
class Scan:
    files: Mapping[str, ClassifiedFile]  # sorted by path; without skipped files, even those that are included
    tree: Tree
    listing: Listing
    gpu_links: Mapping[str, str]  # a .cu or .hip file that is a link to a C or C++ source -> that source
    generated: frozenset[str]  # the files that only a build makes
    hidden_by_generated: tuple[str, ...]  # the files on disk that have the path of one of those
    with_tests: FilesWithTests
    table: NameTable
    destination: Destination
    uses_torch: bool  # hipify-torch's mappings are wanted, which rename USE_CUDA to USE_ROCM
    diagnostics: tuple[Diagnostic, ...]
    caches: Callable[[], Mapping[str, bytes]]  # for the write stage to store

    def kind_of(self, path: str) -> Kind:
        """A file that is skipped and yet included has only its name to go by."""
        from hipgen.scan import naming

        file = self.files.get(path)
        return file.kind if file else (naming.kind_by_name(naming.parse(path)) or ("cpu",))[0]


def scan(listing: Listing, settings: Settings, catalog: Catalog, watch: Watch, cache_file: str) -> Scan:
    from hipgen.base.watch import ABSENT
    from hipgen.scan.classify import Classifier
    from hipgen.scan.generated import add_generated_files
    from hipgen.scan.moved_headers import MovedHeaderResolver
    from hipgen.scan.naming import is_code
    from hipgen.scan.reader import Reader
    from hipgen.scan.tree import read_tree

    table = name_table(settings, watch, torch=False)

    def is_vendor(spelling: str) -> bool:
        library = catalog.of_header(spelling)
        return table.header(spelling) is not None or bool(library and "cpu" not in library.backends)

    options = settings.all_options()
    hidden = tuple(
        output
        for path, entry in settings.generate.items()
        for output in entry.outputs(path)
        if watch.file(output) != ABSENT
    )
    add_generated_files(settings, watch)
    includable = dataclasses.replace(listing, links=[*listing.links, *watch.generated])
    resolver = MovedHeaderResolver(
        includable, watch, [path for each in options for path in each.include_dirs], is_vendor
    )
    resolver.moved, resolver.mapped = settings.rocm.moved_headers, settings.rocm.header_mappings
    gpu_links = _gpu_links(listing, watch.root)
    own = dict.fromkeys([*listing.files, *gpu_links, *(() if listing.is_partial else watch.generated)])
    paths = [path for path in own if is_code(path) or listing.is_partial]
    defines = settings.all_defines()

    destination = destination_of(settings)

    def read_with(names: NameTable) -> tuple[Reader, Tree]:
        reader = Reader(watch, names, destination, cache_file)
        return reader, read_tree(paths, reader, resolver, defines, destination.rocm_switches)

    # Only the includes tell whether hipify-torch's names count, so a wrong guess means reading again.
    uses_torch = _wants_torch(settings, (path for path in paths if _TORCH_HEADER.search(path)))
    full_table = name_table(settings, watch, torch=True) if uses_torch else table
    reader, tree = read_with(full_table)
    spellings = (edge.spelling for edges in tree.edges.values() for edge in edges)
    if uses_torch != _wants_torch(settings, filter(_TORCH_HEADER.match, spellings)):
        uses_torch, guessed = not uses_torch, full_table
        full_table = name_table(settings, watch, torch=True) if uses_torch else table
        if full_table.fingerprint != guessed.fingerprint:
            reader, tree = read_with(full_table)

    classifier = Classifier(tree, settings, table, catalog)
    files = {path: classifier.classify(path) for path in sorted(tree.facts.keys() & own.keys())}
    diagnostics = (*listing.diagnostics, *reader.diagnostics, *full_table.diagnostics)
    return Scan(
        files,
        tree,
        listing,
        gpu_links,
        frozenset(watch.generated),
        hidden,
        classifier.with_tests,
        full_table,
        destination,
        uses_torch,
        diagnostics,
        reader.caches,
    )


def _gpu_links(listing: Listing, root: str) -> dict[str, str]:
    """Such a link is how a project has one text compiled both for the host and for the GPU."""
    from hipgen.scan.naming import is_source

    for_gpus = (".cu", ".hip")
    targets = {
        link: os.path.relpath(os.path.realpath(os.path.join(root, link)), root).replace(os.sep, "/")
        for link in listing.links
        if link.endswith(for_gpus)
    }
    return {link: path for link, path in targets.items() if is_source(path) and not path.endswith(for_gpus)}


def destination_of(settings: Settings) -> Destination:
    """Of the settings' macros, translation minds only those that are named like a switch for HIP."""
    from hipgen.port.context import Destination
    from hipgen.port.vendors import speaks_of_hip

    def switches(*defines: str) -> frozenset[str]:
        parts = (define.partition("=") for define in defines)
        return frozenset(name for name, _, value in parts if speaks_of_hip(name) and value != "0")

    return Destination(
        native_warps=settings.rocm.warp_size == "native",
        rocm_switches=switches(*settings.defines, *settings.rocm.defines),
        cuda_switches=switches(*settings.defines, *settings.cuda.defines),
    )


def name_table(settings: Settings, watch: Watch, *, torch: bool) -> NameTable:
    from hipgen.catalog.names import layer_files, load_table

    root, rocm = Path(watch.root), settings.rocm
    for path in layer_files(root, torch):
        watch.file(str(path))
    return load_table(
        root,
        names=rocm.mappings,
        headers=rocm.header_mappings,
        torch=torch,
        torch_overrides=torch and rocm.hipify_torch == "override",
        rocblas="cublas" in settings.libraries and settings.libraries["cublas"].twin == "rocblas",
    )


def _wants_torch(settings: Settings, evidence: Iterable[str]) -> bool:
    return any(evidence) if settings.rocm.hipify_torch == "auto" else settings.rocm.hipify_torch != "off"
