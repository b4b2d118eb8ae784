"""What nvcc or GCC takes and Clang refuses is compiled again in another way."""

import re

import pytest
from support import IN_ROCM_ROOT, hipgen, make_tree

pytestmark = pytest.mark.rocm


def test_a_flag_that_clang_lacks_is_dropped_unless_results_depend_on_it(shell):
    said = shell("nvcc -M -Xcompiler -fno-gnu-unique a.cu", {"a.cu": ""})
    assert "[dropped-option]" in said.stderr and said.stdout.startswith("a.o : a.cu")
    assert "[unsupported-option]" in shell("nvcc -c -Xcompiler -fshort-double a.cu", status=1).stderr


def test_an_unused_template_may_launch_an_undeclared_kernel(shell):
    source = "template <class T> struct A { T* p; void f() { missing<<<1, 1>>>(p); } };\nA<int> a;\n"
    assert re.match(r"a.cu:1: warning: .*\[late-templates\]", shell("nvcc -c a.cu", {"a.cu": source}).stderr)


@pytest.mark.rocm_root
def test_thrust_in_a_host_file_and_openmp_in_a_device_file(tmp_path, cache):
    count = "int n = 0;\n#pragma omp parallel num_threads(3) reduction(+ : n)\nn += omp_get_num_threads();\n"
    files = {
        "a.cpp": "#include <thrust/pair.h>\nint a() { return thrust::make_pair(1, 2).first; }\n",
        "b.cu": f"#include <omp.h>\nint b() {{ {count} return n; }}\n",
        "c.cpp": f"#include <omp.h>\nint a(), b();\nint main() {{ {count} return n + a() + b(); }}\n",
    }
    line = "g++ -c a.cpp; nvcc -Xcompiler -fopenmp -c b.cu; g++ -fopenmp c.cpp *.o -lcudart; ./a.out"
    make_tree(tmp_path, files)
    hipgen(
        "exec",
        "--arch=gfx90a",
        "--",
        "sh",
        "-c",
        line,
        cwd=tmp_path,
        prefix=IN_ROCM_ROOT,
        env=cache,
        status=19,
    )


def test_a_cuda_back_end_that_refuses_hip_gets_the_branches_for_nvcc(shell):
    files = {
        "vendor.h": "#if defined(__NVCC__)\n#define GPU 1\n#elif defined(__HIP__)\n#define GPU 2\n#endif\n",
        "a.cu": '#include "vendor.h"\n#if GPU != 1\n#error this back end needs nvcc\n#endif\nint v = GPU;\n',
    }
    result = shell("nvcc -E a.cu", files)
    assert re.match(r"a.cu:3: warning: .*\[cuda-branches\]", result.stderr) and "int v = 1;" in result.stdout


def test_device_code_finds_members_of_a_dependent_base(shell):
    source = """template <int n> struct Base { __device__ int twice(int x) const { return 2 * x; } };
template <class T> struct Derived : Base<1 + sizeof(T)> {
  T value;
  __device__ int get() const { return twice(value) + twice(value); }
};
__global__ void k(Derived<int>* p) { p->value = p->get(); }
"""
    assert shell("nvcc -c a.cu", {"a.cu": source}).stderr == ""
