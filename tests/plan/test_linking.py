"""Which of a library's sources a program links."""

import pytest
from trees import MAIN, classes, command, load

from hipgen.plan.model import linked_sources


def linked(root, files, name="demo.apps.a"):
    """The library sources of one program, and the diagnostics."""
    plan = load(root, {"apps/other.cc": MAIN, **files}).plan
    target = next(target for target in plan.targets if target.name == name)
    sources_of = linked_sources(plan.targets)
    paths = sorted(source.path for each in target.depends for source in sources_of[each])
    return paths, [(each.path, each.code) for each in plan.diagnostics]


def program(body, before='#include "x.h"\n'):
    return f"{before}int main() {{ {body} }}\n"


@pytest.mark.parametrize(
    ("header", "source", "use"),
    [
        ("void f();", "void f() {}", "f();"),
        ("void f();", "void f() {}", "auto p = &f;"),
        ("", "void f() {}", "extern void f(); f();"),
        ("void f();\ninline void g() { f(); }", "void f() {}", "g();"),
        ("void f();\n#define G() f()", "void f() {}", "G();"),
        ("void run_int();\n#define RUN(T) run_##T()", "void run_int() {}", "RUN(int);"),
        ("namespace n { void f(); }", "void n::f() {}", "n::f();"),
        ("extern int count;", "int count = 0;", "count++;"),
        ("API_DATA int count;", "int count = 0;", "count++;"),
        ("", "int count = 0;", "extern int count; count++;"),
        ("#ifndef EXTERN\n#define EXTERN extern\n#endif\nEXTERN int n;", "#define EXTERN", "n++;"),
        ("extern const float table[2];", "const float table[2] = {1, 2};", "return table[0];"),
        ("struct S { virtual void f(); };", "void S::f() {}", "S s;"),
        ("struct S { ~S(); };", "S::~S() = default;", "S s;"),
        ("struct NEP { NEP(); };", "NEP::NEP() {}", "NEP n;"),
        ("struct S { static int n; };", "int S::n;", "S::n++;"),
        ("struct S { struct In { void f(); } in; };", "void S::In::f() {}", "S().in.f();"),
        ("struct S { int operator()(); };", "int S::operator()() { return 1; }", "S()();"),
        ("struct V {};\nV operator+(V, V);", "V operator+(V a, V) { return a; }", "V() + V();"),
        ("template <class T> void f(T);", '#include "body.h"\ntemplate void f<int>(int);', "f(1);"),
        ("template <class T> struct B { void f(); };", "template struct B<int>;", "B<int>().f();"),
        ("template <class T> void f();", "template <> void f<int>() {}", "f<int>();"),
        ("void f();", '#include "f.inc"', "f();"),
        ("void f();\n#ifdef IMPLEMENTATION\nvoid f() {}\n#endif", "#define IMPLEMENTATION", "f();"),
    ],
)
def test_a_source_is_linked_for_any_kind_of_use(tmp_path, header, source, use):
    files = {
        "lib/x.h": header + "\n",
        "lib/body.h": "template <class T> void f(T) {}\n",
        "lib/f.inc": "void f() {}\n",
        "lib/x.cc": f'{source}\n#include "x.h"\nvoid spare() {{}}\n',
        "lib/unused.cc": "void unused() {}\n",
        "apps/a.cc": program(use),
    }
    assert linked(tmp_path, files) == (["lib/x.cc"], [])
    assert linked(tmp_path, files, "demo.apps.other") == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        'static bool added = add("op");',
        'Registrar registrar("op");',
        "Registrar registrar(name, make);",
        "namespace { Registrar<Op> registrar{}; }",
        "static ns::Init init;",
        "struct Init { Init() { add(); } } init;",
        "auto done = [] { return add(); }();",
        "const int Op::id = add();",
        "REGISTER(Op);",
        "namespace n { REGISTER(Op) }",
        "TORCH_LIBRARY(ops, m) {}",
        "__attribute__((constructor)) static void start() {}",
        "struct Op : Registered<Op> {};",
        '#include "registers.h"',
    ],
)
def test_a_source_that_may_register_something_is_linked_with_what_it_needs(tmp_path, text):
    files = {
        "lib/op.cc": f"void helper();\nvoid op() {{ helper(); }}\n{text}\n",
        "lib/registers.h": "REGISTER(Op);\n",
        "lib/helper.cc": "void helper() {}\n",
        "lib/unused.cc": 'static const char* name = "x";\nconst int n = 2 * (1 + 1);\nvoid unused() {}\n',
        "apps/a.cc": MAIN,
    }
    assert linked(tmp_path, files) == (["lib/helper.cc", "lib/op.cc"], [])


@pytest.mark.parametrize(
    ("own", "is_linked"),
    [
        ("void f(const int renamed, float* __restrict__ y) {}", False),
        ("void f(int n, double* x) {}", True),
        ("namespace mine { void f(int n, float* x) {} }", True),
    ],
)
def test_a_programs_own_function_replaces_only_one_of_the_same_signature(tmp_path, own, is_linked):
    files = {
        "lib/x.h": "void f(int, float*);\n",
        "lib/x.cc": "void f(int n, float x[]) {}\n",
        "apps/a.cc": program("f(1, 0);") + own,
    }
    expected = (["lib/x.cc"], []) if is_linked else ([], [("lib/x.cc", "duplicate-definition")])
    assert linked(tmp_path, files) == expected


def test_a_registering_source_with_a_rival_class_is_dropped_loudly(tmp_path):
    files = {
        "lib/x.h": "struct Model { ~Model(); };\n",
        "lib/x.cc": '#include "x.h"\nModel::~Model() {}\nREGISTER(Model);\n',
        "apps/a.cc": "struct Model { ~Model() {} };\n" + MAIN,
    }
    assert linked(tmp_path, files) == ([], [("lib/x.cc", "duplicate-definition")])
    assert linked(tmp_path, files, "demo.apps.other")[0] == ["lib/x.cc"]


def test_the_linker_is_told_to_choose_only_with_a_warning(tmp_path):
    files = {
        "lib/x.h": "void f();\nvoid g();\n",
        "lib/x.cc": "void f() {}\nvoid g() {}\n",
        "apps/a.cc": program("f(); g();") + "void f() {}\n",
        "apps/b.cc": program("f(); g();"),
    }
    plan = load(tmp_path, files).plan
    assert [target.name for target in plan.targets if target.link_flags] == ["demo.apps.a"]
    assert [(each.level, "the linker is told" in each.message) for each in plan.diagnostics] == [
        ("warning", True)
    ]


def test_of_two_definitions_the_nearest_is_taken_with_a_warning(tmp_path):
    files = {"lib/x.h": "void f();\n", "apps/a.cc": program("f();")}
    files |= dict.fromkeys(["lib/x.cc", "apps/impl/x.cc"], "void f() {}\n")
    assert linked(tmp_path, files) == (["apps/impl/x.cc"], [("lib/x.cc", "duplicate-definition")])


def test_a_stated_dependency_is_linked_whole(tmp_path):
    config = 'name = "demo"\n[targets.a]\nsources = ["apps/a.cc"]\ndepends = ["demo"]\n'
    files = {"hipgen.toml": config, "lib/x.cc": "void f() {}\n", "apps/a.cc": MAIN}
    assert linked(tmp_path, files, "a") == (["lib/x.cc"], [])


@pytest.mark.parametrize(
    ("cpu", "is_replaced"),
    [
        ("int solve(int size) { return 1; }", True),
        ("int solve(double) { return 1; }", False),
        ("#ifndef USE_CUDA\nint solve(int n) { return 1; }\n#endif", False),
        ("namespace cpu { int solve(int n) { return 1; } }", False),
    ],
)
def test_a_gpu_source_replaces_only_its_true_alternative(tmp_path, cpu, is_replaced):
    plan = load(tmp_path, {"cpu/host.cc": cpu, "gpu/solver.cu": "int solve(int n) { return 0; }"}).plan
    assert ["cpu/host.cc" in plan.left_out[each] for each in plan.left_out] == [
        False,
        is_replaced,
        is_replaced,
    ]


@pytest.mark.parametrize(
    ("files", "role"),
    [
        ({"all.cc": '#include "x.cc"\n'}, "header"),
        ({"main.cc": '#include "x.cc"\n' + MAIN}, "header"),
        ({"x_test.cc": '#include "x.cc"\n' + MAIN}, "source"),
        ({"x.h": 'void f();\n#if defined(A) || defined(B)\n#include "x.cc"\n#endif\n'}, "source"),
        ({"a.cc": '#include "x.cc"\n' + MAIN, "b.cc": program("f();")}, "source"),
    ],
)
def test_an_included_source_is_compiled_too_where_others_need_it(tmp_path, files, role):
    found = classes(tmp_path, {"x.h": "void f();\n", "x.cc": '#include "x.h"\nvoid f() {}\n', **files})
    assert found["x.cc"][1] == role


@pytest.mark.parametrize(
    ("header", "case"),
    [
        ("#include <gtest/gtest.h>", "GTEST_TEST_F(A, B) {}"),
        ("#include <gtest/gtest.h>\n#define CASE(n) MY_TEST(n)\n#define MY_TEST(n) TEST(S, n)", "CASE(a) {}"),
        ("#include <catch2/catch_all.hpp>", 'CATCH_TEMPLATE_TEST_CASE("a", "", int) {}'),
        ('#include "doctest.h"', 'TEST_SUITE("s") { TEST_CASE("a") {} }'),
        ("#include <boost/test/unit_test.hpp>", "BOOST_AUTO_TEST_SUITE(s)\nBOOST_DATA_TEST_CASE(a, d) {}"),
    ],
)
def test_cases_are_found_in_any_spelling_through_own_headers(tmp_path, header, case):
    files = {"src/own.h": header + "\n", "src/checks.cc": f'#include "own.h"\nnamespace n {{\n{case}\n}}\n'}
    assert classes(tmp_path, files)["src/checks.cc"][1] == "test"


@pytest.mark.parametrize(
    ("name", "text"),
    [("src/makefile.hip", "all:\n\tfor f in *; do x; done;\n"), ("rules.hip", "CC = hipcc\nX = ${CC}\n")],
)
def test_a_file_that_is_not_cxx_is_not_compiled(tmp_path, name, text):
    assert load(tmp_path, {name: text, "a.cc": MAIN}).plan.on("rocm") == []


def test_many_clashes_are_summed_up_and_explain_has_each(tmp_path, capsys):
    files = {f"lib/{n}.cc": "void f() {}\n" for n in range(30)} | {
        "apps/a.cc": program("f();", "void f();\n")
    }
    said = [each.message for each in load(tmp_path, files).plan.diagnostics]
    assert len(said) == 9 and said[-1].startswith("21 more sources")
    assert "also defines f" in command(capsys, "explain", tmp_path / "lib/9.cc").out


@pytest.mark.parametrize("has_own_source", [False, True])
def test_a_header_of_the_same_name_is_a_copy_only_if_nothing_else_implements_it(tmp_path, has_own_source):
    files = dict.fromkeys(["lib/x.h", "apps/x.h"], "struct S { void f(); };\n")
    files["lib/x.cc"] = '#include "x.h"\nvoid S::f() {}\nvoid more() {}\n'
    files["apps/a.cc"] = program("S().f();") + "void S::f() {}\n" * has_own_source
    assert linked(tmp_path, files) == ([] if has_own_source else ["lib/x.cc"], [])


def test_another_class_in_a_header_of_the_same_name_is_no_copy(tmp_path):
    files = {
        "lib/x.h": "struct S { virtual ~S(); };\n",
        "lib/x.cc": '#include "x.h"\nS::~S() {}\n',
        "apps/x.h": "struct S { virtual ~S() { mine(); } };\n",
        "apps/a.cc": program("S s;"),
    }
    assert linked(tmp_path, files) == ([], [])
    files["lib/x.cc"] += "REGISTER(S);\n"
    assert linked(tmp_path, files) == ([], [("lib/x.cc", "duplicate-definition")])
