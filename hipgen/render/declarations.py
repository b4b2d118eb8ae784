"""The calls that stand before all targets: the options that users switch, and the generated files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.mirror.translations import Translations
from hipgen.plan import generated
from hipgen.plan.project import Project
from hipgen.render.cmake_syntax import bracketed, call, quote
from hipgen.settings.generate import Generated

_VARIABLES = {
    generated.ROOT: "${root}",
    generated.GENERATED: "${generated}",
    generated.OUTPUT: "${output}",
    generated.PYTHON: "${python}",
}
_PLACEHOLDER = re.compile("(" + "|".join(map(re.escape, _VARIABLES)) + ")")
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "$": "\\$", "\n": "\\n", "\r": "\\r"})


def declarations(project: Project, translations: Translations) -> Iterator[str]:
    for name, switch in project.settings.options.items():
        defines = [define if "=" in define else f"{define}=1" for define in switch.defines]
        on_rocm = list(map(translations.translated_define, defines))
        keywords = {"DEFINES": defines, "ROCM_DEFINES": on_rocm if on_rocm != defines else []}
        yield call("hipgen_option", [name, "ON" if switch.default else "OFF", switch.doc], keywords)
    for path, entry in project.settings.generate.items():
        if entry.template:
            yield _template(path, entry, project)
        elif entry.text:
            yield f"hipgen_write({quote(path)} " + bracketed(f"\n{entry.text}") + ")"
        else:
            yield _command(path, entry, project)


def _template(path: str, entry: Generated, project: Project) -> str:
    """`${NAME}` is a blank only in a template whose settings give such a name a value."""
    text = project.watch.read(entry.template)
    has_braces = any(b"${%s}" % name.encode() in text for name in (*entry.values, *project.settings.options))
    code = "".join(f"\n  set({name} {_text(value)})" for name, value in entry.values.items())
    mode = "" if has_braces else " @ONLY"
    return (
        f"hipgen_fill_in({quote(path)} {quote(entry.template)} "
        + bracketed(code and code + "\n")
        + f"{mode})"
    )


def _command(path: str, entry: Generated, project: Project) -> str:
    step = generated.step_of(path, entry, project.scan)
    program, *arguments = step.command
    is_own = program in project.settings.targets
    is_searched = not is_own and "/" not in program and not _PLACEHOLDER.search(program)
    words = ['"${program}"' if is_own or is_searched else _text(program), *map(_text, arguments)]
    words += ["WORKING_DIRECTORY", _text(entry.folder or generated.ROOT)]
    words += ["OUTPUT_FILE", _text(generated.OUTPUT)] if entry.stdout else []
    keywords = {
        "OUTPUTS": [f"./{each}" for each in entry.outputs(path)],
        "INPUTS": [f"./{each}" for each in step.inputs],
        "TARGET": program if is_own else "",
        "PROGRAM": program if is_searched else "",
    }
    return call("hipgen_generate", [" ".join(words)], keywords)


def _text(text: str) -> str:
    """One quoted argument, in which only hipgen's placeholders are variables."""
    parts = _PLACEHOLDER.split(text)
    return '"' + "".join(_VARIABLES.get(part) or part.translate(_ESCAPES) for part in parts) + '"'
