import pytest
from trees import KERNEL, MAIN, classes, load

RUNTIME = "#include <cuda_runtime.h>\n"


@pytest.mark.parametrize(
    ("path", "kind", "role"),
    [
        ("ops/relu_op.cc", "cpu", "source"),
        ("ops/relu_op_cpu.cc", "cpu", "source"),
        ("ops/gpu_utils.cc", "cpu", "source"),
        ("ops/ship.cc", "cpu", "source"),
        ("gpu/plain.cc", "cpu", "source"),
        ("ops/plain.c", "cpu", "source"),
        ("ops/relu_op.cu", "cuda", "source"),
        ("ops/relu_op.cu.cc", "cuda", "source"),
        ("ops/relu_op.cuh", "cuda", "header"),
        ("ops/relu_op_gpu.cc", "cuda", "source"),
        ("ops/relu_op_gpu.h", "cuda", "header"),
        ("ops/relu_op_cudnn.cc", "cuda", "source"),
        ("ops/relu_op_cuda.cpp", "cuda", "source"),
        ("ops/relu_op.hip", "hip", "source"),
        ("ops/relu_op.hip.h", "hip", "header"),
        ("ops/relu_op_hip.cc", "hip", "source"),
        ("ops/relu_op_hipdev.cc", "hip", "source"),
        ("ops/relu_op_miopen.cc", "hip", "source"),
        ("ops/hip/relu_op.cc", "hip", "source"),
        ("ops/hip/deep/relu_op_gpu.cu", "hip", "source"),
        ("ops/relu_op_test.cc", "cpu", "test"),
        ("ops/relu_op_gpu_test.cc", "cuda", "test"),
        ("ops/relu_op_cudnn_test.cc", "cuda", "test"),
        ("ops/relu_op_hip_test.cc", "hip", "test"),
        ("ops/relu_op_test.cu", "cuda", "test"),
        ("ops/relu_op_test.h", "cpu", "header"),
        ("ops/test_utils.cc", "cpu", "source"),
        ("tests/helpers.cc", "cpu", "source"),
    ],
)
def test_by_name(tmp_path, path, kind, role):
    assert classes(tmp_path, {path: ""}) == {path: (kind, role)}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (RUNTIME, "cuda"),
        ('#include "cublas_v2.h"\n', "cuda"),
        ("void f() { cudaDeviceSynchronize(); }", "cuda"),
        (KERNEL, "cuda"),
        ("#ifndef X_H\n#define X_H\n" + RUNTIME + "#endif\n", "cuda"),
        ("#if 0\n#else\n" + RUNTIME + "#endif\n", "cuda"),
        ("#include <hip/hip_runtime.h>\n" + KERNEL, "hip"),
        ("#include <miopen/miopen.h>\n", "hip"),
        ("void f() { hipDeviceSynchronize(); }", "hip"),
        ("#ifdef USE_CUDA\n" + RUNTIME + "void f() { cudaFree(0); }\n#endif\n", "cpu"),
        ("#if 0\n" + RUNTIME + "#endif\n", "cpu"),
        ('// cudaMalloc\nconst char* s = "cudaMalloc <<<1, 1>>>";', "cpu"),
        ("struct CUstream_st;\nvoid f(CUstream_st*);", "cpu"),
        ("#define SYNC() cudaDeviceSynchronize()\n", "cpu"),
        ("typedef int cudaError_t;\ncudaError_t f();", "cpu"),
        ("template <class T> S& operator<<<T>(S& s, T cub);", "cpu"),
    ],
)
def test_by_content(tmp_path, text, kind):
    assert classes(tmp_path, {"x.cc": text})["x.cc"][0] == kind


def test_cuda_comes_through_includes_unless_they_are_conditional(tmp_path):
    files = {
        "a.h": '#include "b.h"\n',
        "b.h": '#include "a.h"\n' + RUNTIME,
        "sure.cc": '#include "a.h"\n',
        "unsure.cc": '#ifdef GPU\n#include "a.h"\n#endif\n',
        "plain_gpu.h": "void launch();\n",
        "named.cc": '#include "plain_gpu.h"\n',
        "written.cc": '#include <hip/hip_runtime.h>\n#include "a.h"\n',
    }
    kinds = {path: kind for path, (kind, _) in classes(tmp_path, files).items() if path.endswith(".cc")}
    assert kinds == {"sure.cc": "cuda", "unsure.cc": "cpu", "named.cc": "cpu", "written.cc": "hip"}


def test_a_gpu_folder_tips_weak_evidence(tmp_path):
    weak = "#ifdef USE_CUDA\n" + RUNTIME + "#endif\n"
    found = classes(tmp_path, {"cuda/x.cc": weak, "other/x.cc": weak})
    assert (found["cuda/x.cc"][0], found["other/x.cc"][0]) == ("cuda", "cpu")


@pytest.mark.parametrize(
    ("path", "text", "role"),
    [
        ("x.cc", MAIN, "program"),
        ("x.cc", "auto main(int argc, char** argv) -> int try { return 0; } catch (...) {}", "program"),
        ("x.cc", 'DEFINE_string(model, "")\nDEFINE_bool(fast, true)\n' + MAIN, "program"),
        ("x.c", "int\nmain (void)\n{\n}\n", "program"),
        ("x.cc", 'extern "C" { int main() {} }', "program"),
        ("x.cc", "#if A\nvoid f(int) {\n#else\nvoid f() {\n#endif\n}\n" + MAIN, "program"),
        ("x.cc", "#ifdef WITH_DEMO\n" + MAIN + "#endif\n", "program"),
        ("x.cc", "#include <benchmark/benchmark.h>\nBENCHMARK_MAIN();\n", "program"),
        ("x.cc", "int f() { return 1; }\n#ifdef SELF_TEST\n" + MAIN + "#endif\n", "source"),
        ("x.cc", "int main();\nint f() { return main(); }", "source"),
        ("x.cc", "namespace app { int main() {} }\nstruct S { int main() {} };", "source"),
        ("x.cc", "/* int main() {} */\n#if 0\n" + MAIN + "#endif\n", "source"),
        ("tests/x.cc", MAIN, "test"),
        ("test_x.cc", "TEST(Suite, Case) {}", "test"),
        ("checks.cc", "#include <gtest/gtest.h>\nTEST_F(Suite, Case) {}", "test"),
        ("flags.cc", "int f(int x) { TEST(x); }", "source"),
    ],
)
def test_roles(tmp_path, path, text, role):
    assert classes(tmp_path, {path: text})[path][1] == role


def test_included_files_are_headers_whatever_their_extension(tmp_path):
    files = {
        "main.cu": '#include "kernel.cu"\n#include "table.def"\n#define PART "part.x"\n#include PART\n'
        + MAIN,
        "kernel.cu": KERNEL,
        "table.def": "",
        "part.x": "",
        "unused.def": "",
        "both.h": '#ifdef HEADER_ONLY\n#include "both.cc"\n#endif\n',
        "both.cc": "",
    }
    assert {path: role for path, (_, role) in classes(tmp_path, files).items()} == {
        "main.cu": "program",
        "kernel.cu": "header",
        "table.def": "header",
        "part.x": "header",
        "both.h": "header",
        "both.cc": "source",
    }


def test_settings_override_name_and_content(tmp_path):
    config = '[classify]\nhip = ["*_amd.cc"]\ncpu = ["fake_gpu.cc"]\nheader = ["rtc/"]\ntest = ["check.cc"]\n'
    files = {"hipgen.toml": config, "x_amd.cc": RUNTIME, "fake_gpu.cc": "", "rtc/k.cu": "", "check.cc": MAIN}
    assert classes(tmp_path, files) == {
        "x_amd.cc": ("hip", "source"),
        "fake_gpu.cc": ("cpu", "source"),
        "rtc/k.cu": ("cuda", "header"),
        "check.cc": ("cpu", "test"),
    }


@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [
        ("#ifndef A\n#error a\n#elif B < 2\n#error b\n#else\n", "#endif\n", "cuda"),
        ("#ifdef A\n", "#else\n#error a\n#endif\n", "cuda"),
        ("#ifdef A\n", "#elif B\n#else\n#error a\n#endif\n", "cpu"),
        ("#ifdef A\n", "#elif B\n#error a\n#endif\n", "cpu"),
        ("#ifdef A\n", "#else\n#if B\n#error a\n#endif\n#endif\n", "cpu"),
        ("#if OUTER\n#ifdef A\n#error a\n#else\n", "#endif\n#endif\n", "cpu"),
        ("#if 0\n", "#else\n#error a\n#endif\n", "cpu"),
    ],
)
def test_the_only_branch_without_an_error_is_certain(tmp_path, before, after, kind):
    assert classes(tmp_path, {"a.cc": before + RUNTIME + after}) == {"a.cc": (kind, "source")}


@pytest.mark.parametrize("macro", ["BOOST_TEST_MAIN", "BOOST_AUTO_TEST_MAIN", "BOOST_TEST_MODULE a"])
def test_boost_gives_a_main_to_the_file_that_asks(tmp_path, macro):
    files = {"tests/run.cc": f"#define {macro}\n#include <boost/test/unit_test.hpp>\n"}
    assert load(tmp_path, files).scan.files["tests/run.cc"].has_main


def test_cases_in_an_included_file_make_a_test(tmp_path):
    files = {
        "tests/deque.cu": '#include "deque.inc"\nint helper() { return 1; }\n',
        "tests/deque.inc": '#include "cases.inc"\n',
        "tests/cases.inc": "#include <gtest/gtest.h>\nTEST(Deque, Grows) {}\n",
    }
    assert load(tmp_path, files).plan.on("cuda")[0].type == "test"
