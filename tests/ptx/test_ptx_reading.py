"""What becomes of `asm` statements, and that no text crashes the reader, slows it down or slips past it."""

import random
import re
import time
from pathlib import Path

import pytest

from hipgen.catalog.names import load_table
from hipgen.port.context import Context, Destination
from hipgen.port.ptx.records import names, records
from hipgen.port.translator import Translator
from tests.ptx.probes import all_programs

TABLE = load_table(Path(__file__).parent)
TRANSLATOR = Translator(TABLE)
OPERANDS = ' : "=r"(a), "+f"(b) : "l"(p), "n"(4), "r"(c)'


def in_function(body, head="__device__ void f()"):
    return f"{head} {{\n{body}\n}}\n".encode()


def statement(text):
    return in_function(f'asm volatile("{text}"{OPERANDS});')


def messages(source, translator=TRANSLATOR, **context):
    findings = translator.translate(source, Context(**context)).findings
    return [each.message for each in findings if each.code in ("inline-ptx", "partial-barrier")]


@pytest.mark.parametrize(
    ("text", "instruction", "reason"),
    [
        ("add.u32 %0, %0, 1; wgmma.fence.sync.aligned;", "wgmma.fence.sync.aligned", ""),
        ("ld.global.global.u32 %0, [%2];", "ld.global.global.u32", ""),
        ("ld.shared::cluster.u32 %0, [%2];", "ld.shared::cluster.u32", ""),
        ("mov.u32 %0, %%smid;", "mov.u32", "`%smid` has no counterpart"),
        ("ld.const.u32 %0, [table];", "ld.const.u32", "`table` is no operand"),
        ("add.u32 %0, %0;", "add.u32", "with these operands"),
        ("add.u32 %3, %0, 1;", "add.u32", "the destination `%3`"),
        ("add.u64 %0, %2, 1;", "add.u64", "`%0` cannot hold a .u64"),
        ("add.u32 %0, %0, 1 1;", "add.u32", "`1 1` is no operand"),
        ("add.u32 %0, %0, 1", "add.u32", "does not end in a semicolon"),
        ("{ .reg .u32 t; } mov.u32 %0, t;", "mov.u32", "`t` is no operand"),
        ("{ inner: } bra inner;", "bra", "its label is not in the same statement"),
        (".shared .u32 s; mov.u32 %0, s;", ".shared", "only .reg and .pragma"),
        ("exit;", "exit", "the kernel's own body"),
    ],
)
def test_a_finding_names_the_instruction_and_the_reason(text, instruction, reason):
    source = statement(text)
    (message,) = messages(source)
    assert f"({instruction})" in message and reason in message
    assert TRANSLATOR.translate(source).text == source


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (in_function('asm("ld" FROM_A_HEADER ".u32 %0, [%1];" : "=r"(a) : "l"(p));'), "`FROM_A_HEADER`"),
        (b'#define OP(name, a) asm(#name ".u32 %0, %0;" : "+r"(a))\n', "the arguments of `OP`"),
        (in_function('asm("not.b32 %0, %0;" : "+q"(a));'), "the constraint `+q`"),
        (in_function('asm("not.b32 %0, %0;" :\n#if A\n"+r"(a)\n#endif\n);'), "an #if chooses its operands"),
        (
            b"#define MAYBE(...) if (on) asm(__VA_ARGS__)\n"
            + in_function('MAYBE("not.b32 %0, %0;" : "+r"(a));'),
            "does more than that",
        ),
    ],
)
def test_what_cannot_be_seen_in_the_file_is_a_finding(source, reason):
    (message,) = messages(source)
    assert reason in message


def test_hand_written_hip_and_native_warps_keep_their_ptx():
    shuffle = statement("shfl.sync.idx.b32 %0, %4, 0, 31, -1;")
    assert "hand-written HIP" in messages(shuffle, is_hip=True)[0]
    assert "native warps" in messages(shuffle, Translator(TABLE, Destination(native_warps=True)))[0]


@pytest.mark.parametrize(
    ("count", "gpu", "warns"), [("96", "gfx90a", 1), ("128", "gfx90a", 0), ("96", "gfx1100", 0)]
)
def test_a_barrier_that_may_split_a_wave_is_a_warning(count, gpu, warns):
    assert (
        len(messages(statement(f"bar.sync 1, {count};"), Translator(TABLE, Destination(gpus=(gpu,)))))
        == warns
    )


def test_operands_are_translated_and_lose_their_comments():
    text = TRANSLATOR.translate(
        in_function('asm("mov.u32 %0, %1;" : "=r"(a) : "r"(warpSize // all\n - 1));')
    ).text
    assert text.count(b"hipgen_warp_size") == 2 and text.count(b"// all") == 1 and text.count(b"\n") == 4


def test_the_code_has_no_name_that_a_macro_or_its_parameter_is_likely_to_have():
    (program, *_) = (each for each in all_programs() if each.name == "statements")
    code = "".join(record.meaning for record in records()) + "".join(
        re.findall(
            r"HIPGEN_ASM\((.*) while \(0\)\), ", TRANSLATOR.translate(program.text.encode()).text.decode()
        )
    )
    code = re.sub(r"op_(?:input<[\w:]+>|constant)\(\(.*?;|_out = .*?;|\$\w+", " ", code)
    words = set(re.findall(r"\b(?!op_|hipgen|HIPGEN)[A-Za-z]\w*", code))
    assert words <= {"auto", "bool", "const", "do", "false", "goto", "if", "true", "void"}


PIECES = [
    *[
        "%0",
        "%1",
        "%2",
        "%3",
        "%4",
        "%9",
        "%%",
        "%=",
        "%%laneid",
        "p",
        "t",
        "t0",
        "t.x",
        "_",
        "L",
        "L:",
        "@",
        "@p",
        "@!p",
        "!",
        "{",
        "}",
        "[",
        "]",
        "(",
        ")",
        ",",
        ",",
        ",",
        ";",
        ";",
        ";",
        "|",
        "+",
        "-",
        "*",
        "<<",
        "<",
        ">",
        ":",
    ],
    *[
        "0",
        "-1",
        "08",
        "0x",
        "0f3f800000",
        "1.5",
        "1e",
        "99999999999999999999999",
        ".reg",
        ".pred",
        ".u32",
        ".v2",
        ".pragma",
        "bra",
        "exit",
    ],
    *[r"//", r"/*", r"*/", r"\n", r"\t", r"\"", r"\\", r"\0", r"\xff", r"é", r"$", r".", r"::"],
]
VALID = [
    "{ .reg .pred p ; .reg .u32 t < 2 > ; setp.lt.u32 p , %4 , %3 ; L: @p not.b32 %0 , t0 ; @!p bra L ; }",
    "ld.global.v2.b32 { %0 , %1 } , [ %2 + 8 ] ; fma.rn.f32 %1 , %1 , 0f3f800000 , 1.5 ;",
    "{ .reg .pred p ; shfl.sync.up.b32 %0 | p , %4 , 1 , ( 16 << 8 ) , - 1 ; }",
]
OPCODES = [next(names(record.pattern)) for record in records()]


def damaged(chance):
    words = chance.choice(VALID).split()
    for _ in range(chance.randint(0, 3)):
        at = chance.randrange(len(words))
        words[at : at + chance.randint(0, 1)] = chance.choices(
            chance.choice([PIECES, PIECES, OPCODES]), k=chance.randint(0, 2)
        )
    return words


@pytest.mark.parametrize("seed", range(2))
def test_damaged_ptx_is_translated_or_a_finding(seed):
    chance, translated = random.Random(seed), 0
    for _ in range(600):
        source = statement(" ".join(damaged(chance)))
        text = TRANSLATOR.translate(source).text
        errors = [each for each in messages(source) if "does not compile" in each]
        assert len(errors) + (b"HIPGEN_ASM" in text) == 1, source
        assert text.count(b"\n") == source.count(b"\n") and TRANSLATOR.translate(text).text == text, source
        translated += not errors
    assert 60 < translated < 540


@pytest.mark.parametrize("text", VALID)
def test_no_word_is_passed_over(text):
    words = text.split()
    for at in range(len(words) + 1):
        assert messages(statement(" ".join([*words[:at], "stray", *words[at:]]))), at


MACRO_PIECES = [
    *(f"\n#define {head} " for head in ("A", "B(x)", "C(x, ...)", "B(")),
    *[
        "A",
        "B",
        "C",
        "x",
        "__VA_ARGS__",
        "#",
        "##",
        "(",
        "(",
        ")",
        ")",
        ",",
        ":",
        "::",
        ";",
        "asm",
        "asm(",
        "volatile",
        "R",
        '"trap;"',
        '"+r"',
        "(a)",
        '"',
        "{",
        "}",
    ],
    *('"not.b32 %0, %0;"', "\n#if A\n", "\n#else\n", "\n#endif\n", "\n", "__device__ void f() {"),
]


def test_any_macros_keep_their_lines():
    chance = random.Random(0)
    for _ in range(2000):
        source = " ".join(chance.choices(MACRO_PIECES, k=chance.randint(1, 40))).encode()
        translation = TRANSLATOR.translate(source)
        assert translation.text.count(b"\n") == source.count(b"\n"), source
        assert all(finding.code != "conflicting-rewrites" for finding in translation.findings), source


IN_THE_TEXT = [
    "{",
    "{ .reg .u32 t; ",
    "L: bra L; ",
    "/*",
    "(",
    "1+",
    "a.",
    "a",
    "@",
    "\\n",
    "add.u32 %0, %0, 1;",
    "[,",
]
IN_THE_FILE = [
    'asm(".reg .u32 t;");',
    '\n#define A A A\nasm(A "trap;");',
    '\n#define M(x) asm(x ";")\nM("trap");',
    'asm(\n#if A\n"trap;"\n#endif\n);',
    'asm("trap;" :: "r"(',
]


@pytest.mark.parametrize("piece", [*IN_THE_TEXT, *IN_THE_FILE])
def test_time_is_linear(piece):
    """Sixteen times the text would take 256 times as long if anything were quadratic."""

    def cpu_time(size):
        repeated = piece * (size // len(piece))
        source = in_function(repeated) if piece in IN_THE_FILE else statement(f"trap; {repeated};")
        start = time.process_time()
        messages(source)
        return time.process_time() - start

    small = cpu_time(2_000)
    assert cpu_time(32_000) < 60 * small + 0.25
