"""The one evaluator of `#if` lines, against the C preprocessor."""

import random

import pytest
from support import run

from hipgen.cxx.expressions import evaluate
from hipgen.cxx.macros import UNDEFINED, Macro

MACROS = {"ONE": Macro("1"), "SUM": Macro("2 + 3"), "TWICE": Macro("((x) * 2)", ("x",)), "NONE": UNDEFINED}
DEFINITIONS = "#define ONE 1\n#define SUM 2 + 3\n#define TWICE(x) ((x) * 2)\n"
OPERANDS = [
    *("0", "1", "2", "7", "63", "010", "0x1F", "0b101", "3u", "5L", "1'000", "true", "false"),
    *("0x7fffffffffffffff", "0xffffffffffffffff", "4294967296ull"),
    *("ONE", "SUM", "NONE", "defined ONE", "defined(NONE)", "TWICE(SUM)"),
]
SIGNS = ["||", "&&", "|", "^", "&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*"]


def expression(chance, depth):
    kind = chance.randrange(8) if depth else None
    if kind is None:
        return chance.choice(OPERANDS)
    left, right = expression(chance, depth - 1), expression(chance, chance.randrange(depth))
    shapes = [
        f"{chance.choice('-+~!')} {left}",
        f"({left})",
        f"{left} ? {right} : {chance.choice(OPERANDS)}",
        f"{left} {chance.choice('/%')} (({right}) | 1)",  # never by zero, which is an error
        f"(({left}) {chance.choice(['<<', '>>'])} {chance.randrange(64)})",
    ]
    return shapes[kind] if kind < len(shapes) else f"{left} {chance.choice(SIGNS)} {right}"


@pytest.mark.cxx
@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_the_preprocessor(tmp_path, seed):
    chance = random.Random(seed)
    lines = []
    for text in (expression(chance, chance.randint(1, 4)) for _ in range(3000)):
        value = evaluate(text, MACROS.get)
        assert value is not None, text
        same = f"({text}) == {value % 2**64}u && (({text}) < 0) == {int(value < 0)}"
        lines.append(f'#if {same}\nagrees\n#else\n"{text}"\n#endif\n')
    (tmp_path / "unit.cc").write_text(DEFINITIONS + "".join(lines))
    printed = run("c++", "-std=c++17", "-E", "-P", "-w", "unit.cc", cwd=tmp_path).stdout
    assert printed.split("\n")[:-1] == ["agrees"] * len(lines)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("010 == 8", 1),
        ("(0 - 7) / 2", -3),
        ("-1 < 0u", 0),
        ("UNKNOWN || ONE", 1),
        ("F(a, (b)) && NONE", 0),
        ("0 && 1 / 0", 0),
        ("UNKNOWN && ONE", None),
        ("ONE / 0", None),
        ("(ONE", None),
        ("(" * 5000, None),
    ],
)
def test_what_is_known_without_every_macro(text, expected):
    assert evaluate(text, MACROS.get) == expected
