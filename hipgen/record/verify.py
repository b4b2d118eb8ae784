"""Compares what hipgen plans from the written settings with what the build did."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.phrases import some
from hipgen.migrate.toml_text import exact_pattern
from hipgen.plan import target_names
from hipgen.plan.project import Project
from hipgen.record.describe import Description


def correct_classes(description: Description, project: Project) -> None:
    """The build has shown what each source is, whatever its name and content suggest."""
    classify, files = description.settings["classify"], project.scan.files
    on_device = {path for sources in description.sources.values() for path in sources if sources[path]}
    for name, sources in description.sources.items():
        on_cpu = description.settings["targets"][name]["backends"] == ["cpu"]
        for path in (path for path in sources if path in files):
            file = files[path]
            wrong = {
                "cpu": on_cpu and file.kind != "cpu" and path not in on_device,
                "cuda": not on_cpu and file.kind == "hip",
                "source": file.role == "header",
            }
            for key in (key for key, is_wrong in wrong.items() if is_wrong):
                classify[key] = sorted({*classify.get(key, ()), exact_pattern(path)})


def differences(sources: Mapping[str, Mapping[str, bool]], project: Project) -> Iterator[Diagnostic]:
    planned = {
        target.name: {each.path: each.device for each in target.sources} for target in project.plan.targets
    }
    for name, recorded in sources.items():
        for backend in project.settings.targets[name].backends or ():
            own = planned.get(target_names.on_backend(name, backend), {})
            if lacking := sorted(path for path in recorded if path not in own or own[path] < recorded[path]):
                message = f"on {backend}, {name} does not compile {some(lacking)} as the build did"
                yield Diagnostic(
                    lacking[0], 0, "warning", "not-recorded", message, "'hipgen explain FILE' says why"
                )


def left_by_earlier_builds(project: Project) -> Iterator[Diagnostic]:
    """The recorded build found such a file up to date, so it did not show how to make it."""
    scan = project.scan
    reached = scan.tree.includes.reach(
        each.path for target in project.plan.targets for each in target.sources
    )
    ignored = sorted(path for path in reached - scan.generated if scan.listing.why_skipped(path))
    if ignored:
        message = f"the sources need {some(ignored)}, which a fresh checkout may not have"
        remedy = "if an earlier build made it, remove it and record again"
        yield Diagnostic(ignored[0], 0, "warning", "not-recorded", message, remedy)
