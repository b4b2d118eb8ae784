"""Sources that another tool builds. In the library, one of them would fail every program."""

from __future__ import annotations

from collections.abc import Iterable

from hipgen.catalog.libraries import Catalog
from hipgen.plan.model import Group, Omission
from hipgen.scan.branches import ALWAYS
from hipgen.scan.tree import Tree

_BUILT_ELSEWHERE = "another tool builds it, as "
_CHECKS_FOLDERS = ("cmake/", "CMake/")
_HOSTS = {
    **dict.fromkeys(["mex.h", "mex.hpp", "gpu/mxGPUArray.h"], "MATLAB"),
    **dict.fromkeys(["oct.h", "octave/oct.h"], "Octave"),
    **dict.fromkeys(["Rinternals.h", "Rdefines.h", "Rcpp.h", "RcppArmadillo.h", "RcppEigen.h"], "R"),
    **dict.fromkeys(["napi.h", "node_api.h"], "Node.js"),
    "jni.h": "Java",
}


def foreign_sources(groups: Iterable[Group], tree: Tree, catalog: Catalog) -> dict[str, Omission]:
    """Each with the reason. Naming it in a target, or declaring its library, takes a file back."""
    hosts = tree.certain_includes.gather(
        {
            path: found
            for path, edges in tree.outside_includes.items()
            if (
                found := [
                    _HOSTS[edge.spelling]
                    for edge in edges
                    if edge.spelling in _HOSTS and edge.guard == ALWAYS
                    if catalog.of_header(edge.spelling) is None
                ]
            )
        }
    )
    reasons = {}
    for path in (path for group in groups if not group.settings for path in group.sources):
        if hosts[path]:
            reasons[path] = Omission("foreign", f"{_BUILT_ELSEWHERE}an extension of {min(hosts[path])}")
        elif path.startswith(_CHECKS_FOLDERS):
            reasons[path] = Omission("foreign", f"{_BUILT_ELSEWHERE}a check of the old build")
    return reasons
