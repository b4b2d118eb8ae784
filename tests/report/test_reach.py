import random
import re

import pytest
from findings import PTX, expect, found, kernel, report
from support import run
from trees import MAIN

BAD = "cusolverMgCreate();"
ERROR, WARNING = "error no-twin", "warning no-twin"


def under(condition, mark):
    return f"#if {condition}\nvoid f() {{ {BAD} }} // {mark}\n#endif\n"


@pytest.mark.parametrize(
    ("condition", "mark"),
    [
        ("0", ""),
        ("!defined(__HIPCC__)", ""),
        ("!defined(__HIP_PLATFORM_AMD__)", ""),
        ("defined(__HIP_PLATFORM_NVIDIA__)", ""),
        ("defined(_WIN32) || defined(__APPLE__)", ""),
        ("__CUDA_ARCH__ >= 900", ""),
        ("CUDART_VERSION < 11000", ""),
        ("CUDNN_VERSION >= 8000", ""),
        ("defined(DEMO_WITH_CUDA)", ""),
        ("defined(NOBODY_DEFINES_THIS)", ""),
        ("__has_include(<cusolverMg.h>)", ""),
        ("LEVEL > 2", ""),
        ("LEVEL == 2 && FLAG", ERROR),
        ("defined(DEMO_WITH_HIP) && defined(__linux__)", ERROR),
        ("defined(__CUDACC__)", ERROR),
        ("defined(__CUDA_ARCH__)", ERROR),
        ("!defined(__CUDA_ARCH__)", ERROR),
        ("__cplusplus >= 201703L", ERROR),
        ("!defined(NDEBUG)", WARNING),
        ("defined(__gfx90a__)", WARNING),
        ("PROBED", WARNING),
    ],
)
def test_conditions(tmp_path, condition, mark):
    settings = '[rocm]\ndefines = ["LEVEL=2"]\nflags = ["-DFLAG"]\n'
    settings += '[[probes]]\ndefine = "PROBED"\nheader = "miopen/miopen.h"\n'
    expect(tmp_path, under(condition, mark), settings)


def test_a_guard_that_translation_steers_past_the_blocker(tmp_path):
    expect(
        tmp_path,
        kernel(f"\n#if __CUDA_ARCH__ >= 700 // warning older-branch\n{PTX}\n#else\nx = exp2f(x);\n#endif\n"),
    )


def test_the_host_compiler_does_not_see_device_branches(tmp_path):
    header = under("defined(__CUDACC__)", "") + f"inline __device__ void g(float x) {{ {PTX} }}\n"
    expect(tmp_path, {"main_gpu.cc": '#include "a.h"\n' + MAIN, "a.h": header})


def test_only_what_rocm_targets_compile_counts(tmp_path):
    bad = f"void f() {{ {BAD} }}\n"
    files = {
        "main.cu": '#ifndef __HIPCC__\n#include "nvidia.h"\n#endif\n' + MAIN,
        "nvidia.h": bad,
        "unused.cuh": bad,
        "op.cu": bad,
        "op_hip.cc": "void f() {}\n",
    }
    expect(tmp_path, files)


def test_macros_of_headers_and_of_includers(tmp_path):
    files = {
        "a/main.cu": '#define FAST 1\n#include "../lib.h"\n' + MAIN,
        "b/main.cu": '#include "../lib.h"\n' + MAIN,
        "config.h": "#ifndef CONFIG_H\n#define CONFIG_H\n#ifndef FAST\n#define FAST 0\n#endif\n#endif\n",
        "lib.h": '#include "config.h"\n' + under("FAST", ERROR),
    }
    made = expect(tmp_path, files)
    assert made.sources == {"a/main.cu": "blocked", "b/main.cu": "ready"}


def test_a_header_that_is_not_in_the_tree_may_define_macros(tmp_path):
    text = "#include <boost/any.hpp>\n" + under("BOOST_VERSION", WARNING) + under("MINE", "")
    expect(tmp_path / "a", text)
    expect(tmp_path / "b", '#include "generated/config.h" // error missing-header\n' + under("MINE", WARNING))


def test_a_macro_counts_where_it_is_expanded(tmp_path):
    header = f"""
        #define NEVER_USED() {BAD}
        #define ONLY_IN_UNUSED() {BAD}
        #define UNUSED_WRAPPER() ONLY_IN_UNUSED()
        #define ONLY_ON_CUDA() {BAD}
        #define INNER() \\
          {BAD}  // {ERROR}
        #define OUTER() INNER()
        """
    on_cuda = "#if !defined(__HIPCC__) && defined(ONLY_ON_CUDA)\nONLY_ON_CUDA()\n#endif\n"
    files = {
        "macros.h": header,
        "a/main.cu": '#include "../macros.h"\nint main() { OUTER() }\n',
        "b/main.cu": '#include "../macros.h"\n' + on_cuda + MAIN,
    }
    assert expect(tmp_path, files).sources == {"a/main.cu": "blocked", "b/main.cu": "ready"}


def test_an_argument_that_a_macro_drops_is_not_code(tmp_path):
    text = f"""
        #ifdef __HIPCC__
        #define ON_NVIDIA(...)
        #else
        #define ON_NVIDIA(...) __VA_ARGS__
        #endif
        #define NAME(x) #x
        #define SECOND(a, b) b
        void f() {{
          ON_NVIDIA(check(cusolverMgCreate(1, 2)));
          puts(NAME(cusolverMgCreate));
          SECOND(cusolverMgCreate(1, 2), 0);
          SECOND(g(1, 2), cusolverMgCreate());  // {ERROR}
        }}"""
    expect(tmp_path, text)


def test_ptx_blocks_only_where_its_function_is_called(tmp_path):
    ptx = 'asm("mov.u32 %0, %%smid;" : "+r"(x));'
    header = f"""
        __device__ inline void unused(int x);
        __device__ inline void unused(int x) {{ {ptx} }}  // note inline-ptx
        __device__ inline void calls_unused() {{ unused(1); }}
        template <class T> __device__ void used(T x) {{ {ptx} }}  // error inline-ptx
        """
    files = {
        "ptx.cuh": header,
        "a/main.cu": '#include "../ptx.cuh"\n' + kernel("used<int>(1);") + MAIN,
        "b/main.cu": '#include "../ptx.cuh"\n' + MAIN,
    }
    assert expect(tmp_path, files).sources == {"a/main.cu": "blocked", "b/main.cu": "ready"}


def test_ptx_that_another_source_links_to(tmp_path):
    files = {
        "bits.cu": '__device__ void flip(int x) { asm("mov.u32 %0,%smid;" : "+r"(x)); }  // error inline-ptx',
        "main.cu": "__device__ void flip(int x);\n" + kernel("flip(1);") + MAIN,
    }
    expect(tmp_path, files)


def test_a_header_may_take_a_macro_back(tmp_path):
    files = {
        "main.cu": '#include "platform.h"\n' + under("defined(USE_XT)", "") + MAIN,
        "platform.h": "#ifdef __HIPCC__\n#undef USE_XT\n#endif\n",
    }
    expect(tmp_path, files, 'defines = ["USE_XT"]\n')


def test_cycles_and_long_chains_end(tmp_path):
    files = {
        f"h{n}.h": f'#if !defined(M{n + 1})\n#include "h{(n + 1) % 300}.h"\n#define M{n} M{n + 1}\n#endif\n'
        for n in range(300)
    }
    files["main.cu"] = '#include "h0.h"\n#endif\n#else\n' + under("M0 || 1", ERROR) + "#if 1\n" + MAIN
    expect(tmp_path, files)


def random_file(generator, name, headers):
    lines, depth = [f"#ifndef {name[:-2].upper()}_H", f"#define {name[:-2].upper()}_H"], 0
    for _ in range(24):
        macro, other = generator.sample("ABCD", 2)
        condition = generator.choice(
            [f"defined({macro})", f"!defined({macro})", f"{macro} > 1", f"{macro} == {other} || !{other}"]
        )
        choices = [f"#if {condition}", f"#undef {macro}", f"#undef {macro}\n#define {macro} {depth}", "use"]
        choices += ["use", *(f'#include "{header}"' for header in headers[:2])]
        choices += ["#endif", "#endif", f"#elif {condition}"] if depth else []
        line = generator.choice(choices)
        depth += line.startswith("#if ") - (line == "#endif")
        lines += line.split("\n")
    text = [f'void f() {{ {BAD} }} @ "{name}" __LINE__' if line == "use" else line for line in lines]
    return "\n".join([*text, *["#endif"] * (depth + 1), ""])


@pytest.mark.cxx
@pytest.mark.parametrize("seed", range(12))
def test_agrees_with_a_real_preprocessor(tmp_path, seed):
    """Every error is in a line that it keeps, and every line that it keeps has a finding."""
    generator = random.Random(seed)
    names = ["top.h", "left.h", "right.h", "bottom.h"]
    files = {name: random_file(generator, name, names[index + 1 :]) for index, name in enumerate(names)}
    made = report(tmp_path, {**files, "main.cu": '#include "top.h"\n' + MAIN})
    output = run("c++", "-E", "-P", "-x", "c++", "main.cu", cwd=tmp_path).stdout
    kept = {(path, int(line)) for path, line in re.findall(r'@ "(\S+)" (\d+)', output)}
    errors = {(path, line) for path, line, level, _ in found(made) if level == "error"}
    assert errors <= kept <= {(path, line) for path, line, _, _ in found(made)}
