"""A static device variable links with relocatable device code, wherever the host first uses it."""

import pytest
from support import run

SETTER = "void set(unsigned* to) { cudaMemcpyToSymbol(counter, &to, sizeof to); }\n"
COUNTER = f"""\
static __constant__ unsigned* counter[1];
__device__ void count() {{ atomicAdd(counter[0], 1); }}
{SETTER}"""
CALLER = "__device__ void count();\n__global__ void kernel() { count(); }\n"


@pytest.mark.parametrize(
    ("declaration", "is_marked"),
    [
        ("static __constant__ unsigned* counter[1];", True),
        ("namespace own { __device__ static unsigned* counter = nullptr; }", True),
        ("__constant__ unsigned* counter;", False),
        ("static unsigned* counter;", False),
        ("__device__ void f() { static __device__ int counter; }", False),
    ],
)
def test_only_static_device_variables_get_a_use(hipify, declaration, is_marked):
    assert ("; HIPGEN_USED_BY_HOST(counter)" in hipify(f"{declaration}\n{SETTER}")) == is_marked


def test_a_device_function_may_stand_before_the_host_uses_the_variable(compile_translated, rocm, tmp_path):
    for name, source in {"counter.o": COUNTER, "caller.o": CALLER}.items():
        compile_translated(source.encode(), "-fgpu-rdc", "-fPIC", "-c", "-o", name)
    link = ("hipcc", "--offload-arch=gfx90a", "-fgpu-rdc", "--hip-link", "-shared", "-o", "both.so")
    run(*link, "counter.o", "caller.o", cwd=tmp_path, prefix=rocm, env={"HIP_PLATFORM": "amd"})
    assert b"counter" in (tmp_path / "both.so").read_bytes()
