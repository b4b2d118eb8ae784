"""Headers that the old build makes, and whose absence no include that is certain to be read would show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hipgen.base.diagnostics import Diagnostic
from hipgen.plan.model import Target
from hipgen.scan import Scan
from hipgen.scan.branches import ALWAYS


def ungenerated_headers(targets: Sequence[Target], scan: Scan) -> Iterator[Diagnostic]:
    """One is behind an `#if`, has an empty placeholder in the tree, or comes from a `.proto` file."""
    origins = {
        path.rpartition("/")[2]: path for path in scan.listing.files if path.endswith((".in", ".proto"))
    }
    if not origins:
        return
    tree, seen = scan.tree, set(scan.generated)
    switches = {ALWAYS, *(define.partition("=")[0] for target in targets for define in target.defines)}
    for path in sorted(tree.includes.reach(source.path for target in targets for source in target.sources)):
        for edge in tree.edges[path]:
            name = edge.spelling.rpartition("/")[2]
            origin = origins.get(name[:-5] + ".proto" if name.endswith(".pb.h") else name + ".in")
            if not origin or not seen.isdisjoint([origin, edge.path]):
                continue
            if origin.endswith(".proto") and not edge.path:
                state, entry = "is missing", f'protobuf = "{origin}" under [generate."{origin[:-6]}.pb.cc"]'
            else:
                entry = f'template = "{origin}" under [generate."{origin[:-3]}"]'
                if not edge.path and edge.guard not in switches:
                    state = "is missing, if this line is compiled"
                elif (
                    edge.path == origin[:-3]
                    and not tree.facts[edge.path].macros
                    and not tree.edges[edge.path]
                ):
                    state = "defines no macro, so it seems to be a placeholder"
                else:
                    continue
            seen.add(origin)
            message = f"{edge.spelling} {state}: the old build makes it from {origin}"
            yield Diagnostic(path, edge.line, "warning", "generated-header", message, f"add {entry}")
