"""Comments and white space between the tokens of a source change no class, rewrite or finding."""

import random
import shutil

import pytest
from support import REPOSITORY
from trees import load

from hipgen.cxx import lexer
from hipgen.cxx.source import Source
from hipgen.mirror.translations import Translations
from hipgen.report.make import make_report
from hipgen.scan.naming import is_code

TREES = [
    *(REPOSITORY / "tests/cases").glob("*/"),
    *(REPOSITORY / "examples").glob("*/"),
    REPOSITORY / "tests/port/programs",
]
PROSE = b"/* cudaMalloc(&p); { ( <<< #if __device__ 'it\" " + b"and so on " * 450 + b"*/"
ON_THE_LINE = [b" ", b"\t  ", b"/**/", b" " * 300, PROSE]
# Two tokens for the front end, and one for a compiler.
JOINED = {
    (b"<", b"<"),
    (b">", b">"),
    (b"<", b"<="),
    (b">", b">="),
    (b".", b"*"),
    (b"->", b"*"),
    (b"<=", b">"),
}


def with_gaps(text, chance):
    source, gaps = Source(text), []
    tokens = source.tokens
    for index in range(2, len(tokens)):
        previous, token = tokens[index - 1 : index + 1]
        is_glued = source.end(index - 1) == source.starts[index]
        is_literal = {previous[:1], token[:1]} & {b'"', b"'"}
        if not (previous and token) or (is_glued and (is_literal or (previous, token) in JOINED)):
            continue
        if source.in_directive(index):
            line = tokens[source.directive_start(index) : tokens.index(b"", index)]
            has_prose = line[1:2] in ([b"include"], [b"error"], [b"warning"]) or b"__has_include" in line
            if has_prose or (tokens[index - 2] == b"define" and token == b"("):
                continue
        if chance.random() < 0.2:
            line_end = b" \\\n" if source.in_directive(index) else b" // cudaFree(0); }\n"
            gap = chance.choices([*ON_THE_LINE, line_end], [8, 4, 4, 1, 1, 4])[0]
            gaps.append((source.starts[index], b" " + gap if previous == b"/" else gap))
    for offset, gap in sorted(gaps, reverse=True):
        text = text[:offset] + gap + text[offset:]
    return text


def results(root):
    project = load(root, {})
    translations = Translations(project)
    translated = {
        path: translations.translate(path, (root / path).read_bytes()) for path in project.scan.files
    }
    return {
        "classes": {path: (file.kind, file.role, file.device) for path, file in project.scan.files.items()},
        "targets": {each.name: [source.path for source in each.sources] for each in project.plan.targets},
        "rewrites": {
            path: (lexer.split(lexer.mask(text)).texts, topics) for path, (text, topics) in translated.items()
        },
        # A line's findings are merged, so their number follows the layout, and their kinds do not.
        "findings": {(each.path, each.level, each.code) for each in make_report(project)[0].findings},
    }


@pytest.mark.parametrize("tree", sorted(TREES), ids=lambda tree: tree.name)
def test_layout_changes_nothing(tmp_path, tree):
    root = shutil.copytree(
        tree, tmp_path / "tree", ignore=shutil.ignore_patterns("build", "cmake", "hipgen.toml")
    )
    originals = {
        path: path.read_bytes()
        for path in sorted(root.rglob("*"))
        if is_code(path.name) and path.name != "Makefile.hip"
    }
    expected = results(root)
    assert expected["classes"]
    for seed in range(3):
        chance = random.Random(seed)
        for path, text in originals.items():
            path.write_bytes(with_gaps(text, chance))
        for aspect, found in results(root).items():
            assert found == expected[aspect], (seed, aspect)
