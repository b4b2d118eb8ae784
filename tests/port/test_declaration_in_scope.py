"""A rewrite applies to the declaration that is in scope, and not to any variable of that name."""

import pytest


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        # Vectors.
        ("int3 d; void f() { std::vector<int> d; d = {0}; }", None),
        ("int3 d; void f(Sizes& d) { d = {0}; }", None),
        ("int3 d; void f() { auto g = [](List d) { d = {0}; }; }", None),
        ("int3 d; void f() { for (auto& d : all) { d = {0}; } }", None),
        ("int3 d; void f() { other.d = {0}; }", None),
        ("struct A { int3 d; }; struct B { void f() { d = {0}; } List d; };", None),
        ("namespace a { int3 d; } namespace b { List d; void f() { d = {0}; } }", None),
        ("namespace a { List d; } namespace b { int3 d; } namespace a { void f() { d = {0}; } }", None),
        ("void f() { std::vector<int3> d; d = {0}; }", None),
        ("void f() { std::vector<int3> d{n}; }", None),
        ("int3 f() { auto g = []() -> List { return {0}; }; }", None),
        ("int3 d; void f() { { List d; } d = {0}; }", "int3 d; void f() { { List d; } d = {}; }"),
        ("int3 f() { if (x) { return {1}; } }", "int3 f() { if (x) { return {1, 0, 0}; } }"),
        ("struct A { A() : d{1} {} int2 d; };", "struct A { A() : d{1, 0} {} int2 d; };"),
        ("typedef int2 P; P a{1};", "typedef int2 P; P a{1, 0};"),
        ("using P = int2; P a[2] = {{1}};", "using P = int2; P a[2] = {{1, 0}};"),
        ("using P = int2; void f() { using P = List; P a{1}; }", None),
        (
            "[[maybe_unused]] static int2 const a{1}, *b{p};",
            "[[maybe_unused]] static int2 const a{1, 0}, *b{p};",
        ),
        ("int2 a[2][2] = {{{1}}};", "int2 a[2][2] = {{{1, 0}}};"),
        ("int2 a[2][2] = {{1}, {2, 3, 4}};", "int2 a[2][2] = {{{1, 0}}, {{2, 3}, {4, 0}}};"),
        ("int2 a[] = {{x}};", "int2 a[] = {{HIPGEN_BRACED(int2, 2, x)}};"),
        ("#define ONE int2{1}", "#define ONE int2{1, 0}"),
        # Device pointers.
        ("void f(@ p); int g(int p) { return p + 1; }", None),
        ("void f() { @ p; } void g(char* p) { p += 1; }", None),
        (
            "struct S { @ p; }; void f(S s) { s.p += 1; }",
            "struct S { @ p; }; void f(S s) { s.p += HIPGEN_BYTES + 1; }",
        ),
        ("void f(@ p) { p += n << 2; }", "void f(@ p) { p += HIPGEN_BYTES +(n << 2); }"),
        ("void f(@* p) { g(p + 1, p[0] + 1); }", "void f(@* p) { g(p + 1, p[0] + HIPGEN_BYTES + 1); }"),
        ("void f() { *(@*)slot = n + 1; }", "void f() { *(@*)slot = (hipDeviceptr_t)(n + 1); }"),
        (
            "void f() { *(reinterpret_cast<@*>(&all[i])) = n; }",
            "void f() { *(reinterpret_cast<@*>(&all[i])) = (hipDeviceptr_t)(n); }",
        ),
        ("void f() { *g((@*)slot) = n; }", None),
        # The built-in.
        ("int f(Grid* warpSize) { return warpSize->n; }", None),
    ],
)
def test_rewritten(hipify, source, expected):
    translated = hipify(source.replace("@", "CUdeviceptr"))
    assert translated.replace(" ", "") == (expected or source).replace("@", "hipDeviceptr_t").replace(" ", "")
