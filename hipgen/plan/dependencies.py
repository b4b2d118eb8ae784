"""Which of the project's libraries each group links."""

from __future__ import annotations

from collections import defaultdict

from hipgen.base.graph import Graph
from hipgen.base.patterns import Patterns
from hipgen.plan.groups import Grouping, is_library
from hipgen.plan.model import Group
from hipgen.plan.ownership import headers_of
from hipgen.plan.symbols import Symbols
from hipgen.scan import Scan
from hipgen.scan.includes import ancestors
from hipgen.scan.naming import folder_of
from hipgen.settings import Config
from hipgen.settings.schema import did_you_mean


def dependencies(grouping: Grouping, scan: Scan, config: Config, symbols: Symbols) -> dict[str, list[str]]:
    """For each group, every library that it links, users first. The keys come after their libraries."""
    libraries = {group.name: group for group in grouping.groups if is_library(group)}
    used = scan.tree.includes.gather(_header_owners(libraries, grouping.library, scan, symbols))
    supports = defaultdict(list)
    for name, folder in grouping.support_folders.items():
        supports[folder].append(name)

    direct: dict[str, list[str]] = {}
    for group in grouping.groups:
        if group.settings and group.settings.depends is not None:
            for name in group.settings.depends:
                if name not in libraries:
                    key = ("targets", group.name, "depends")
                    message = f"names '{name}', which is no library of this project"
                    raise config.error(key, message, did_you_mean(name, libraries) if libraries else "")
            direct[group.name] = list(group.settings.depends)
            continue
        if not config.settings.infer_targets or group.type == "kernels":
            direct[group.name] = []
            continue
        found = {name for source in group.sources for name in used[source]}
        if group.type == "test":
            found.update(
                name for around in ancestors(folder_of(group.entries[0])) for name in supports[around]
            )
        elif group.type != "support":
            found -= grouping.support_folders.keys()
        if any(each.command[:1] == (group.name,) for each in config.settings.generate.values()):
            # A generator must not wait for a library that needs generated files.
            reach = scan.tree.includes.reach
            found = {name for name in found if scan.generated.isdisjoint(reach(libraries[name].sources))}
        elif group.type != "library" and grouping.library in libraries:
            found.add(grouping.library)  # its objects may register themselves, with nothing to show for it
        direct[group.name] = sorted(found - {group.name})
    return _flatten(direct, libraries, config)


def _header_owners(
    libraries: dict[str, Group], default: str, scan: Scan, symbols: Symbols
) -> dict[str, list[str]]:
    owners: dict[str, list[str]] = defaultdict(list)
    for name, group in libraries.items() if libraries.keys() - {default} else ():
        headers = {header for source in group.sources for header in headers_of(source, scan.tree, symbols)}
        if group.settings:
            patterns = Patterns(group.settings.sources)
            headers.update(
                path for path, file in scan.files.items() if file.role == "header" and path in patterns
            )
        for header in headers:
            owners[header].append(name)
    return owners


def _flatten(
    direct: dict[str, list[str]], libraries: dict[str, Group], config: Config
) -> dict[str, list[str]]:
    graph = Graph(direct)
    position: dict[str, int] = {}
    for component in graph.components():
        named = [name for name in component if name in libraries and libraries[name].settings]
        stated = [name for name in named if config.settings.targets[name].depends is not None]
        if len(stated) == len(component) and (len(component) > 1 or component[0] in direct[component[0]]):
            message = "goes round in a circle: " + ", ".join(sorted(component))
            raise config.error(("targets", min(component), "depends"), message, "merge those libraries")
        for name in sorted(component):
            position[name] = len(position)
    # Libraries that use each other are all linked by their users, but cannot all link each other.
    return {
        name: sorted(
            (other for other in graph.reach([name]) if position[other] < position[name]),
            key=position.__getitem__,
            reverse=True,
        )
        for name in position
    }
