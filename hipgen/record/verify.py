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
    for name, sources in description.sources.items():
        on_cpu = description.settings["targets"][name]["backends"] == ["cpu"]
        for path in (path for path in sources if path in files):
            file = files[path]
            wrong = {
                "cpu": on_cpu and file.kind != "cpu",
                "cuda": not on_cpu and file.kind == "hip",
                "source": file.role == "header",
            }
            for key in (key for key, is_wrong in wrong.items() if is_wrong):
                classify[key] = sorted({*classify.get(key, ()), exact_pattern(path)})


def differences(sources: Mapping[str, Mapping[str, bool]], project: Project) -> Iterator[Diagnostic]:
    planned = {target.name: {each.path for each in target.sources} for target in project.plan.targets}
    for name, recorded in sources.items():
        for backend in project.settings.targets[name].backends or ():
            own = planned.get(target_names.on_backend(name, backend), set())
            if lacking := sorted(recorded.keys() - own):
                message = f"{name} lacks {some(lacking)} on {backend}"
                yield Diagnostic(
                    lacking[0], 0, "warning", "not-recorded", message, "'hipgen explain FILE' says why"
                )
