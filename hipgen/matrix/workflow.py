"""Renders a complete workflow: the drift check, the porting report, and a cached build for each job."""

from __future__ import annotations

import json
import shlex
import zlib
from collections.abc import Sequence
from importlib import metadata
from urllib.parse import urlsplit

from hipgen.base.errors import InputError
from hipgen.base.git import folder_in_repository
from hipgen.base.resources import TEMPLATES
from hipgen.matrix import Job, formats, toolkits
from hipgen.plan.project import Project
from hipgen.settings.matrix import NOT_IN_A_WORKFLOW


def requirement(project: Project) -> str:
    """What pip can install hipgen from on another machine; empty if that is not known."""
    if project.settings.matrix.requirement:
        return project.settings.matrix.requirement
    try:
        return requirement_of(metadata.distribution("hipgen").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return ""


def requirement_of(direct_url: str) -> str:
    """The commit that pip's record names, unless its repository is a folder or its URL has a secret."""
    record = json.loads(direct_url)
    url, source = urlsplit(record.get("url", "")), record.get("vcs_info")
    if not source or not url.hostname or url.password or url.username not in (None, "git"):
        return ""
    folder = f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else ""
    found = f"{source['vcs']}+{record['url']}@{source['commit_id']}{folder}"
    return "" if NOT_IN_A_WORKFLOW.search(found) else found


def workflow(project: Project, jobs: Sequence[Job], service: str) -> str:
    import jinja2

    formats.refuse_too_many(jobs, service)
    # GitHub's own expressions have double braces.
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES / "ci"),
        undefined=jinja2.StrictUndefined,
        variable_start_string="<<",
        variable_end_string=">>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"text": formats.yaml_text, "shell": shlex.join}
    return templates.get_template(f"{service}.yml.j2").render(
        name=project.settings.name,
        folder=_folder(project),
        requirement=requirement(project),
        jobs=jobs,
        checksum=_checksum(jobs),
        check_image=toolkits.cpu_image(),
    )


def _checksum(jobs: Sequence[Job]) -> str:
    """Committed GitLab workflows compare this, so it leaves out fields that earlier releases lacked."""
    rows = [job[:-1] if job.wheels else job[:-2] for job in jobs]
    return f"{zlib.crc32(json.dumps(rows).encode()):08x}"


def _folder(project: Project) -> str:
    folder = folder_in_repository(project.root)
    unsafe = NOT_IN_A_WORKFLOW.search(folder)
    if unsafe:
        message = f"a workflow cannot name a folder whose path holds {unsafe[0]!a}"
        raise InputError(message, code="unbuildable-name", remedy="rename the folder", path=folder)
    return f"./{folder}" if folder else "."
