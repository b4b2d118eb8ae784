"""The ROCm release and the GPUs that a report is about."""

from __future__ import annotations

from collections.abc import Sequence

from hipgen.base.errors import InputError
from hipgen.catalog import architectures
from hipgen.plan.project import Project
from hipgen.port.context import DEFAULT_GPUS, Destination


def destination_of(project: Project, asked: Sequence[str] = ()) -> Destination:
    """`native` stands for the defaults, since a report is the same on every machine."""
    gpus: list[str] = []
    for name in asked or project.settings.rocm.architectures:
        found = architectures.resolve(name)
        if found.backend == "cuda":
            message = f"'{name}' is an NVIDIA GPU, and the report is about ROCm"
            raise InputError(message, code="unknown-architecture", remedy="name one such as gfx90a or MI300X")
        gpus += [found.name.partition(":")[0]] if found.backend else DEFAULT_GPUS
    unique = tuple(dict.fromkeys(gpus or DEFAULT_GPUS))
    return project.scan.destination._replace(rocm_version=project.settings.report.rocm_version, gpus=unique)
