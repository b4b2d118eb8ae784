"""Sources that stand for one another, of which a backend compiles only one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from hipgen.base.diagnostics import Diagnostic
from hipgen.plan.definitions import Definitions
from hipgen.plan.model import Group, Omission
from hipgen.scan import Scan, naming
from hipgen.scan.classify import ClassifiedFile


def hip_twins(files: Sequence[ClassifiedFile]) -> Iterator[tuple[str, str]]:
    """Each CUDA source with the hand-written HIP one that stands for it, beside it or in `hip/`."""
    written: dict[tuple[object, ...], str] = {}
    for file in files:
        if file.kind == "hip":
            name = naming.parse(file.path)
            homes = [name.folders, *([name.folders[:-1]] if name.folders[-1:] == ("hip",) else [])]
            for home in homes:
                written.setdefault(
                    (*home, name.base, name.is_test, name.suffix in ("_miopen", "_cudnn")), file.path
                )
    for file in files if written else ():
        if file.kind == "cuda":
            name = naming.parse(file.path)
            twin = written.get((*name.folders, name.base, name.is_test, name.suffix == "_cudnn"))
            # `x.cc` is of kind cuda only by its content, and holds what both backends share.
            if twin and (name.suffix or "cu" in name.extensions):
                yield file.path, twin


def gpu_alternatives(
    groups: Iterable[Group], unavailable: Container[str], scan: Scan, definitions: Definitions
) -> Iterator[tuple[str, str]]:
    """Each CPU source with the GPU source of the same target that defines the same functions."""
    linked_from = {original: link for link, original in scan.gpu_links.items()}
    for group in groups:
        present = {path for path in group.sources if path not in unavailable}
        for path in present:
            if linked_from.get(path) in present:
                yield path, linked_from[path]
            elif scan.files[path].kind == "cpu":
                symbols = [symbol for symbol, is_certain in definitions.of[path].items() if is_certain]
                shared = Counter(
                    other
                    for symbol in symbols
                    for other in present.intersection(definitions.rivals.get(symbol, ()))
                    if scan.files[other].kind != "cpu" and definitions.of[other][symbol]
                    if not _is_near_another_copy(path, other, present, definitions.rivals[symbol])
                )
                best = max(sorted(shared), key=shared.__getitem__, default="")
                is_named_alike = best and naming.parse(best).base == naming.parse(path).base
                if best and (sum(shared.values()) >= len(symbols) or is_named_alike):
                    yield path, best


def _is_near_another_copy(path: str, other: str, present: Container[str], definers: Sequence[str]) -> bool:
    """Of many folders that each have the same function, only a folder's own GPU source replaces a source."""
    folder = naming.folder_of(path)
    if naming.folder_of(other) == folder:
        return False
    return any(each != path and each in present and naming.folder_of(each) == folder for each in definers)


def guessed_alternatives(left_out: Iterable[Mapping[str, Omission]], scan: Scan) -> Iterator[Diagnostic]:
    pairs = {
        path: omission.because_of
        for omissions in left_out
        for path, omission in omissions.items()
        if omission.cause == "alternative" and omission.because_of not in scan.gpu_links
    }
    for path, other in sorted(pairs.items()):
        message = f"{other} defines the same functions, so GPU targets use it in place of this file"
        remedy = "to say so or otherwise, list one of the two under [[cuda.exclude]] and [[rocm.exclude]]"
        yield Diagnostic(path, 0, "note", "gpu-alternative", message, remedy)
