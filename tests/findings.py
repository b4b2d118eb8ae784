"""Reports on small trees, in which a comment such as `// error inline-ptx` marks what is expected."""

import re

from trees import MAIN, load

from hipgen.report.make import make_report

PTX = 'asm("tex.1d.v4.f32.f32 {%0, _, _, _}, [image, {%1}];" : "=f"(x) : "f"(x));'
MARK = re.compile(r"(?://|/\*) (error|warning|note) ([a-z-]+)")


def report(root, files, settings="", arch=()):
    files = {"hipgen.toml": 'name = "demo"\n' + settings, **files}
    return make_report(load(root, files), arch)[0]


def found(report):
    return {(it.path, it.line, it.level, it.code) for it in report.findings if not it.suppressed_by}


def expect(root, files, settings="", arch=()):
    """A text alone is a program of one file. Every mark is a finding, and there is no other."""
    if isinstance(files, str):
        files = {"main.cu": f"{files}\n{MAIN}"}
    made = report(root, files, settings, arch)
    assert found(made) == {
        (path, number, *mark)
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for mark in MARK.findall(line)
    }
    return made


def kernel(body, mark=""):
    return f"__global__ void kernel(float x) {{ {body} }} // {mark}\n"
