"""The toolkit releases that have a container image, and what each can build. `data/ci.toml` has the facts."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from hipgen.base import toml
from hipgen.base.resources import DATA
from hipgen.catalog import architectures

TITLES = {"cuda": "CUDA", "rocm": "ROCm"}


class Release(NamedTuple):
    version: str  # with its patch number, as the image's tag has it
    ubuntu: str = ""  # empty for a release that has no image here
    standard: int = 0
    lacks: Sequence[str] = ()
    variant: str = ""

    @property
    def short_version(self) -> str:
        return ".".join(self.version.split(".")[:2])


class Ubuntu(NamedTuple):
    version: str = ""
    lacks: Sequence[str] = ()
    wheels: Mapping[str, str] = {}
    without_headers: Mapping[str, str] = {}


class ToolkitImages(NamedTuple):
    title: str
    architectures: Sequence[str]
    image: str
    variant: str
    variant_for: Sequence[str]
    gpu_options: str
    releases: Sequence[Release]

    def release(self, version: str) -> Release | None:
        """`12` means the first 12.x in the table. A patch number that the user gives is not checked."""
        wanted = numbers(version)
        for release in self.releases:
            if is_within(release.version, wanted[:2]):
                return release._replace(version=version) if len(wanted) > 2 else release
        return None

    def image_of(self, release: Release, libraries: Collection[str]) -> str:
        needs_variant = any(key in libraries for key in self.variant_for)
        variant = (release.variant or self.variant) if needs_variant else ""
        return self.image.format(version=release.version, ubuntu=release.ubuntu, variant=variant)


@cache
def _data() -> dict[str, Any]:
    return toml.loads((DATA / "ci.toml").read_text(encoding="utf-8"))


def toolkit(vendor: str) -> ToolkitImages:
    table = _data()[vendor]
    releases = [Release(**release) for release in table["releases"]]
    return ToolkitImages(**{**table, "title": TITLES[vendor], "releases": releases})


def cpu_image() -> str:
    return str(_data()["cpu"]["image"])


def library_packages() -> Mapping[str, Sequence[str]]:
    return dict(_data()["packages"])


def ubuntu_of(image: str) -> Ubuntu:
    """The release that an image's name shows. Of any other image, nothing is known."""
    named = re.search(r"ubuntu[-:]?(\d\d\.\d\d)", image)
    return Ubuntu(named[1], **_data()["ubuntu"].get(named[1], {})) if named else Ubuntu()


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split("."))


def is_within(version: str, series: tuple[int, ...]) -> bool:
    return numbers(version)[: len(series)] == series


def builds(release: Release, architecture: str) -> bool:
    """A name that the table of devices lacks, such as `all` or a later GPU, is for the compiler to judge."""
    device = architectures.device(architecture)
    if device is None:
        return True
    version = (*numbers(release.version), 0)
    return numbers(device.since) <= version and not (device.dropped and numbers(device.dropped) <= version)
