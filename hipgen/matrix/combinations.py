"""Pairs toolkit releases with the architectures that they can build."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipgen.catalog import architectures
from hipgen.matrix.toolkits import Release, ToolkitImages, builds, numbers
from hipgen.settings.schema import Key, SettingError


class Requirements(NamedTuple):
    """What one backend's targets ask of a toolkit."""

    architectures: tuple[str, ...]
    required_libraries: frozenset[str]
    standard: int


class Combination(NamedTuple):
    release: Release
    architectures: tuple[str, ...]


def fewest(toolkit: ToolkitImages, requirements: Requirements, key: Key) -> Iterator[Combination]:
    """Releases that together build every architecture: one, unless no release builds them all."""
    releases = [release for release in toolkit.releases if not _objection(release, requirements)]
    releases = releases or list(toolkit.releases)
    # A GPU that is too new for the table of devices has its best chance with the newest release.
    if any(name[-1].isdigit() and not architectures.device(name) for name in requirements.architectures):
        releases.sort(key=lambda release: numbers(release.version), reverse=True)
    left = requirements.architectures
    while left:
        best = max((_pair(release, left) for release in releases), key=lambda pair: len(pair.architectures))
        if not best.architectures:
            raise SettingError(
                f"has {_spell(left)}, which no {toolkit.title} image that suits this tree builds",
                "name a version and an image of your own in [[matrix.include]]",
                key,
            )
        yield best
        left = tuple(name for name in left if name not in best.architectures)


def named(
    toolkit: ToolkitImages, version: str, requirements: Requirements, key: Key, *, own_image: bool
) -> Combination:
    """The release that the user asked for, with those of the architectures that it builds."""
    release = toolkit.release(version) or (Release(version) if own_image else None)
    if release is None:
        known = sorted((release.short_version for release in toolkit.releases), key=numbers)
        raise SettingError(
            f"names {toolkit.title} {version}, for which hipgen knows no image",
            f"use one of {', '.join(known)}, or give the job an image in [[matrix.include]]",
            key,
        )
    pair = _pair(release, requirements.architectures)
    objection = "" if own_image else _objection(release, requirements)
    if objection or not pair.architectures:
        objection = objection or f"cannot build {_spell(requirements.architectures)}"
        raise SettingError(f"names {toolkit.title} {version}, which {objection}", "use another version", key)
    return pair


def refuse_uncovered(
    toolkit: ToolkitImages, pairs: Sequence[Combination], requirements: Requirements, key: Key
) -> None:
    covered = {name for pair in pairs for name in pair.architectures}
    left = [name for name in requirements.architectures if name not in covered]
    if left:
        fitting = [release for release in toolkit.releases if builds(release, left[0])]
        remedy = f"{toolkit.title} {fitting[0].short_version} builds {_spell(left[:1])}" if fitting else ""
        raise SettingError(f"has no version that builds {_spell(left)}", remedy, key)


def _pair(release: Release, names: Sequence[str]) -> Combination:
    return Combination(release, tuple(name for name in names if builds(release, name)))


def _objection(release: Release, requirements: Requirements) -> str:
    lacking = sorted(requirements.required_libraries.intersection(release.lacks))
    if lacking:
        return f"lacks {', '.join(lacking)}"
    return f"has no C++{requirements.standard}" if requirements.standard > release.standard else ""


def _spell(names: Sequence[str]) -> str:
    return ", ".join(f"sm_{name}" if name[0].isdigit() else name for name in names)
