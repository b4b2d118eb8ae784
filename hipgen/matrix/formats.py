"""The jobs as GitHub Actions and GitLab CI take them, within the limits of each."""

from __future__ import annotations

import json
import shlex
from collections.abc import Sequence

from hipgen.base.errors import InputError
from hipgen.matrix import Job

_GITHUB_RUNNER = "ubuntu-24.04"
_MOST_JOBS = {"github": 256, "gitlab": 200}
_GITHUB_OUTPUT_BYTES = 1_000_000  # counted in UTF-16
_GITLAB_NAME_LENGTH = 255
_ROOM_FOR_A_NAME = 25  # GitLab puts the name of the user's job before the values


def github(jobs: Sequence[Job]) -> str:
    """One line, for $GITHUB_OUTPUT."""
    refuse_too_many(jobs, "github")
    line = json.dumps({"include": [_github_entry(job) for job in jobs]})
    if 2 * len(line) > _GITHUB_OUTPUT_BYTES:
        message = "the matrix is larger than the 1 MB that GitHub passes between jobs"
        raise InputError(message, code="matrix-limit", remedy="shorten or drop jobs of [[matrix.include]]")
    return line + "\n"


def _github_entry(job: Job) -> dict[str, object]:
    return {
        "backend": job.backend,
        "name": job.name,
        "preset": job.preset,
        "version": job.version,
        "architectures": ";".join(job.architectures),
        "image": job.image,
        "options": job.gpu_options,
        "packages": " ".join(job.packages),
        "wheels": " ".join(job.wheels),
        "torch_build": job.torch_build,
        "runner": job.runner or [_GITHUB_RUNNER],
        "test": job.test,
        "arguments": shlex.join(job.arguments),
    }


def gitlab(jobs: Sequence[Job]) -> str:
    """A hidden job for the user's own to extend."""
    refuse_too_many(jobs, "gitlab")
    lines = [".hipgen-matrix:", "  parallel:", "    matrix:"]
    for job in jobs:
        entry = _gitlab_entry(job)
        _refuse_long_name(job, entry)
        for index, (key, value) in enumerate(entry.items()):
            lines.append(f"      {' ' if index else '-'} {key}: {yaml_text(value)}")
    return "\n".join(lines) + "\n"


def _gitlab_entry(job: Job) -> dict[str, str]:
    """Every value lengthens the job's name, so empty ones are left out."""
    entry = {
        "BACKEND": job.backend,
        "PRESET": job.preset,
        "VERSION": job.version,
        "ARCHITECTURES": ";".join(job.architectures),
        "IMAGE": job.image,
        "PACKAGES": " ".join(job.packages),
        "WHEELS": " ".join(job.wheels),
        "TORCH_BUILD": job.torch_build,
        "RUNNER": ",".join(job.runner),
        "TEST": json.dumps(job.test),
        "VARIABLES": shlex.join(f"-D{variable}" for variable in job.variables),
    }
    return {key: value for key, value in entry.items() if value}


def _refuse_long_name(job: Job, entry: dict[str, str]) -> None:
    length = _ROOM_FOR_A_NAME + len(f": [{', '.join(entry.values())}]")
    if length > _GITLAB_NAME_LENGTH:
        raise InputError(
            f"GitLab names a matrix job by its values, and those of {job.name} "
            f"are too long for its {_GITLAB_NAME_LENGTH} characters",
            code="matrix-limit",
            remedy="use --workflow, whose jobs have short names, or split the job in [[matrix.include]]",
        )


def refuse_too_many(jobs: Sequence[Job], service: str) -> None:
    if len(jobs) > _MOST_JOBS[service]:
        raise InputError(
            f"the matrix has {len(jobs)} jobs, and the {service} format takes {_MOST_JOBS[service]}",
            code="matrix-limit",
            remedy="give one job several architectures, or drop some",
        )


def yaml_text(value: str) -> str:
    """In double quotes and ASCII. JSON's escapes are YAML's, except beyond 16 bits, where Python's are."""
    return json.dumps(value, ensure_ascii=False).encode("ascii", "backslashreplace").decode()
