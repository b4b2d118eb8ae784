"""What nvcc accepts and Clang does not: the rewrites, and the code that they have to leave alone."""

from pathlib import Path

import pytest
from support import run

PROGRAM = Path(__file__).parent / "programs" / "dialect.cu"
BRANCH = "\n#ifdef __CUDA_ARCH__\n  return __clz(x);\n#else\n  return 0;\n#endif\n"


@pytest.mark.cuda
def test_the_program_is_valid_cuda(tmp_path):
    run("nvcc", "-arch=sm_80", "-w", "-c", PROGRAM, cwd=tmp_path)


@pytest.mark.parametrize("optimisation", ["-O0", "-O2"])
def test_the_program_compiles(compile_translated, optimisation):
    compile_translated(PROGRAM.read_bytes(), "-c", optimisation)


@pytest.mark.parametrize(
    "head",
    [
        "int f(int x)",
        "static inline std::vector<int> f(int x)",
        "template <class T> T A<T>::f(int x) const",
        "Cell::Cell(int x)",
    ],
)
def test_a_host_function_loses_its_device_branch(hipify, head):
    assert "#ifdef HIPGEN_NOT_NVCC" in hipify(f"{head} {{{BRANCH}}}")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("__host__ __device__ int f(int x) {", "}"),
        ("hostdev int f(int x) {", "}"),
        ("hostdev Number f(int x) {", "}"),
        ("hostdev Cell::Cell(int x) {", "}"),
        ("API_INT f(int x) {", "}"),
        ("DECLARE(int) f(int x) {", "}"),
        ("KERNEL(f, int x) {", "}"),
        ("constexpr int f(int x) {", "}"),
        ("void f() { launch([=] __device__ (int x) {", "}); }"),
        ("void f() { launch(LAMBDA(int x) {", "}); }"),
        ("void f() { FOR_EACH(x, n, {", "}); }"),
        ("void f() { struct Local { gpu int g(int x) {", "} }; }"),
        ("struct A { __device__ int f(int x); };\nint A::f(int x) {", "}"),
    ],
)
def test_code_that_may_run_on_the_device_keeps_its_branch(hipify, before, after):
    assert "#ifdef HIPGEN_CUDA_ARCH" in hipify(before + BRANCH + after)


@pytest.mark.parametrize(
    "expression",
    [
        "a.x < 3 || a.y > (2)",
        "f(a.x < b, c > (d))",
        "a.x << 8 >> (n)",
        "a.operator< (b)",
        "a.template get<1>()",
    ],
)
def test_comparisons_get_no_template_keyword(hipify, expression):
    source = f"template <class T> __device__ int g(T a) {{ return {expression}; }}"
    assert hipify(source) == source


@pytest.mark.parametrize(
    "declaration",
    [
        "float x[4]",
        "T x[4]",
        "Real x[4]",
        "Node* x[4]",
        "typename Reduce::TempStorage x",
        "float4 x",
        "Node x[]",
    ],
)
def test_shared_variables_that_need_no_constructor_stay(hipify, declaration):
    source = f"using Real = float;\ntemplate <class T> __global__ void k() {{ __shared__ {declaration}; }}"
    assert hipify(source) == source


@pytest.mark.parametrize(
    ("use", "stays"),
    [
        ("int first() { return table[0]; }", False),
        ("__host__ __device__ int at(int i) { return table[i]; }", False),
        ("__device__ int at(int i) { return table[i]; }", False),
        ("void f(void** p) { cudaGetSymbolAddress(p, table); }", True),
    ],
)
def test_a_constant_that_the_host_reads_has_its_value_there(hipify, use, stays):
    assert ("__constant__" in hipify(f"__constant__ const int table[] = {{1, 2}};\n{use}")) == stays


def test_a_constant_table_of_device_functions_stays_on_the_device(hipify):
    assert "__constant__" in hipify("__constant__ const Operation table[] = {add, subtract};")


@pytest.mark.parametrize(
    ("members", "count"),
    [
        ("double2 charges; double4 place, speed;", 1),
        ("double4 place; double4 speed; int kind() const;", 0),
        ("int count; double4* places; double4 first() const;", 0),
    ],
)
def test_a_wide_vector_that_moves_a_member_is_reported(translator, members, count):
    findings = translator.translate(f"struct Particle {{ {members} }};".encode()).findings
    assert [finding.code for finding in findings] == ["vector-alignment"] * count


def test_a_macro_for_the_device_alone_stays_empty_on_the_host(hipify):
    macro = "#ifdef __CUDA_ARCH__\n#define TABLE __device__\n#else\n#define TABLE\n#endif\n"
    assert "#define TABLE\n" in hipify(macro + "TABLE const int primes[] = {2, 3};\n__host__ int first();")
