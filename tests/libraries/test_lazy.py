import re
import shutil

import pytest
from support import CUDA_WHEELS, HIP_NVIDIA, make_tree, run

pytestmark = pytest.mark.cxx

HEADER = """
#ifdef __cplusplus
extern "C" {
#endif
struct Big { long values[5]; };
#define toy_renamed toy_renamed_v2
int toy_renamed(void);
int toy_s_pasted(void);
int toy_loads(void);
int toy_unused(void);
int toy_newer(void);
double toy_many(int, long, int, long, int, long, int, long, int, long,
                double, float, double, float, double, float, double, float, double, float);
double toy_variadic(int count, ...);
struct Big toy_big(struct Big);
#ifdef __cplusplus
}
#endif
"""
LIBRARY = r"""
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>
#include "toy.h"
static int loads;
/* It is slow, so that threads meet here, and uses the registers of floating-point arguments. */
__attribute__((constructor)) static void start(void) {
  usleep(20000);
  printf("loading%.0f%.0f%.0f%.0f%.0f%.0f%.0f%.0f\n", 0., 0., 0., 0., 0., 0., 0., 0.);
  ++loads;
}
int toy_loads(void) { return loads; }
int toy_renamed(void) { return 2; }
int toy_s_pasted(void) { return 3; }
int toy_unused(void) { return 4; }
#ifndef OLD
int toy_newer(void) { return 5; }
#endif
double toy_many(int a, long b, int c, long d, int e, long f, int g, long h, int i, long j, double k,
                float l, double m, float n, double o, float p, double q, float r, double s, float t) {
  const double all[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t};
  double sum = 0;
  for (int index = 0; index < 20; ++index) sum += all[index] * (index + 1);
  return sum;
}
double toy_variadic(int count, ...) {
  va_list values;
  double sum = 0;
  va_start(values, count);
  while (count--) sum = sum * 10 + va_arg(values, double);
  va_end(values);
  return sum;
}
struct Big toy_big(struct Big big) { big.values[4] += big.values[0]; return big; }
"""
CALLS = r"""
#include <toy.h>
#include <cstdio>
#include <thread>
#include <vector>
#include "../calls.h"
#define CALL(letter) toy_##letter##_pasted()
void MakeCalls() {
  std::vector<std::thread> threads;
  double sums[8];
  for (double& sum : sums) {
    threads.emplace_back([&sum] {
      sum = toy_many(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20);
    });
  }
  for (auto& thread : threads) thread.join();
  for (double sum : sums) if (sum != 2870) std::printf("wrong sum %g\n", sum);
  int (*pointer)() = toy_renamed;
  std::printf("%d %d %d %g %ld\n", toy_loads(), pointer(), CALL(s), toy_variadic(3, 1., 2., 3.),
              toy_big({{10, 0, 0, 0, 7}}).values[4]);
  std::printf("%d\n", toy_newer());
}
"""
TREE = {
    "hipgen.toml": """
        [libraries.toy]
        headers = ["toy.h"]
        files = ["toy"]
        prefixes = ["toy_"]
        link = "lazy"
        install = 'ask for "toy" at 100%s??/'
    """,
    "calls.h": "void MakeCalls();\n",
    "source/calls.cpp": CALLS,
    "tools/call.cpp": """
        #include <cstdio>
        #include "../calls.h"
        int main() { std::puts("started"); MakeCalls(); }
    """,
    "tools/ask.c": """
        #include <hipgen/lazy/toy.h>
        #include <stdio.h>
        int main(void) { puts(hipgen_toy_available() ? "available" : hipgen_toy_error()); return 0; }
    """,
}
RIGHT = "started\nloading00000000\n1 2 3 123 17\n5\n"


def install_toy(prefix, *flags, compiler="cc"):
    make_tree(prefix, {"include/toy.h": HEADER, "toy.c": LIBRARY, "lib/.keep": ""})
    options = ["-shared", "-fPIC", "-Iinclude", "-Wl,-soname,libtoy.so.3", *flags]
    run(compiler, *options, "toy.c", "-o", "lib/libtoy.so.3", cwd=prefix)
    (prefix / "lib/libtoy.so").symlink_to("libtoy.so.3")
    return prefix


@pytest.fixture
def toy(tmp_path):
    return install_toy(tmp_path / "toy prefix")


def test_present_old_and_absent(project, toy, tmp_path):
    said = project.write(TREE).build("cpu", f"CMAKE_PREFIX_PATH={toy}")
    assert "toy: loaded lazily" in said
    assert "toy" not in project.needed("tools/call")
    assert project.output("tools/call") == RIGHT
    assert project.output("tools/ask").endswith("available\n")
    used = {"toy_many", "toy_loads", "toy_renamed_v2", "toy_s_pasted", "toy_variadic", "toy_big", "toy_newer"}
    assert project.symbols("tools/call", "toy_") == used

    old = install_toy(tmp_path / "old", "-DOLD") / "lib"
    result = project.run(project.program("tools/call"), env={"HIPGEN_TOY_LIBRARY": str(old)}, status=127)
    assert result.stdout == RIGHT.removesuffix("5\n")
    assert "Cannot call toy_newer: this version of toy (libtoy.so.3) has no such function" in result.stderr
    assert str(old) in result.stderr

    moved = toy.rename(tmp_path / "moved") / "lib"
    result = project.run(project.program("tools/call"), env={"LD_LIBRARY_PATH": str(tmp_path)}, status=127)
    assert result.stdout == "started\n"
    assert result.stderr.count("Cannot call toy_many: toy (libtoy.so.3) could not be loaded") == 1
    for text in (
        f" {tmp_path}\n",
        f"{toy}/lib/libtoy.so.3",
        'ask for "toy" at 100%s??/',
        "HIPGEN_TOY_LIBRARY",
    ):
        assert text in result.stderr
    assert project.output("tools/ask").startswith("toy (libtoy.so.3) could not be loaded")
    assert project.output("tools/call", env={"LD_LIBRARY_PATH": str(moved)}) == RIGHT
    assert project.output("tools/call", env={"HIPGEN_TOY_LIBRARY": str(moved / "libtoy.so.3")}) == RIGHT


def test_the_header_is_enough_to_build_from(project, toy, tmp_path):
    library = (toy / "lib").rename(tmp_path / "elsewhere")
    project.write(TREE).build("cpu", f"CMAKE_PREFIX_PATH={toy}", "CMAKE_INTERPROCEDURAL_OPTIMIZATION=ON")
    assert project.output("tools/call", env={"LD_LIBRARY_PATH": str(library)}) == RIGHT


@pytest.mark.parametrize("shared", ["OFF", "ON"])
def test_another_project_uses_the_installed_package(project, toy, tmp_path, shared):
    project.write(TREE).build("cpu", f"CMAKE_PREFIX_PATH={toy}", f"BUILD_SHARED_LIBS={shared}")
    installed = tmp_path / "installed"
    project.run("cmake", "--install", project.root / "build/cpu", "--prefix", installed)
    shutil.rmtree(project.root)
    lists = """
        cmake_minimum_required(VERSION 3.24)
        project(user LANGUAGES CXX)
        find_package(demo REQUIRED)
        add_executable(user user.cpp)
        target_link_libraries(user PRIVATE demo::demo)
    """
    source = """
        #include <hipgen/lazy/toy.h>
        #include <toy.h>
        #include <cstdio>
        #include "calls.h"
        int main() {
          std::puts("started");
          if (!hipgen_toy_available()) return 0;
          MakeCalls();
          return toy_unused() != 4;
        }
    """
    user = make_tree(tmp_path / "user", {"CMakeLists.txt": lists, "user.cpp": source})
    run("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={installed};{toy}", cwd=user)
    run("cmake", "--build", "build", cwd=user)
    assert run("build/user", cwd=user).stdout == run(installed / "bin/call", cwd=user).stdout == RIGHT
    shutil.rmtree(toy)
    assert run("build/user", cwd=user).stdout == "started\n"
    said = run("cmake", "build", cwd=user, status=1).stdout
    assert "demo: targets that need toy cannot be linked: there is no header toy.h" in said


def test_a_cmake_package_without_prefixes_can_be_lazy_and_the_question_outlives_the_setting(project):
    config = '[libraries.zlib]\nheaders = ["zlib.h"]\npackage = "ZLIB"\n'
    source = """
        #include <hipgen/lazy/zlib.h>
        #include <zlib.h>
        int main() {
          return !hipgen_zlib_available() || crc32(0, (const Bytef*)"123456789", 9) != 0xcbf43926;
        }
    """
    for link, is_needed in (("lazy", False), ("normal", True)):
        project.write({"hipgen.toml": f'{config}link = "{link}"', "sum.cpp": source}).build("cpu")
        assert ("z" in project.needed("sum")) == is_needed
        project.output("sum")


def test_a_static_library_cannot_be_lazy(project, toy):
    shutil.rmtree(toy / "lib")
    make_tree(toy, {"lib/libtoy.a": "!<arch>\n"})
    said = project.write(TREE).build("cpu", f"CMAKE_PREFIX_PATH={toy}", status=1)
    assert "libtoy.a is no shared library" in said


def test_elsewhere_it_is_linked_as_usual_with_a_warning(project, toy):
    other = ["CMAKE_SYSTEM_NAME=Linux", "CMAKE_SYSTEM_PROCESSOR=ppc64le"]
    said = project.write(TREE).build("cpu", f"CMAKE_PREFIX_PATH={toy}", *other)
    assert "toy is linked as usual" in said and "x86-64 and AArch64" in said
    assert "toy" in project.needed("tools/call")


@pytest.mark.skipif(
    not (shutil.which("aarch64-linux-gnu-g++") and shutil.which("qemu-aarch64")),
    reason="needs g++-aarch64-linux-gnu and qemu-user",
)
def test_on_aarch64(project, tmp_path):
    toy = install_toy(tmp_path / "toy", compiler="aarch64-linux-gnu-gcc")
    cross = ["CMAKE_SYSTEM_NAME=Linux", "CMAKE_SYSTEM_PROCESSOR=aarch64"]
    cross += ["CMAKE_C_COMPILER=aarch64-linux-gnu-gcc", "CMAKE_CXX_COMPILER=aarch64-linux-gnu-g++"]
    project.write(TREE).build("cpu", f"CMAKE_PREFIX_PATH={toy}", *cross)
    emulated = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", project.program("tools/call")]
    assert "toy" not in project.needed("tools/call")
    assert project.run(*emulated).stdout == RIGHT
    shutil.rmtree(toy)
    assert "Cannot call toy_many" in project.run(*emulated, status=127).stderr


BLAS = {
    "hipgen.toml": 'libraries.cublas.link = "lazy"\nlibraries.cuda_driver.link = "lazy"',
    "blas.cu": r"""
        #include <cublas_v2.h>
        #include <hipgen/lazy/cublas.h>
        #include <hipgen/lazy/cuda_driver.h>
        #include <cstdio>
        #define SCALE(letter) cublas##letter##scal
        __global__ void Kernel() {}
        int main(int count, char**) {
          std::printf("%d\n", hipgen_cublas_available());
          if (count > 1 && hipgen_cuda_driver_available()) Kernel<<<1, 1>>>();
          std::printf("%d\n", SCALE(S)(nullptr, 0, nullptr, nullptr, 1) == CUBLAS_STATUS_NOT_INITIALIZED);
        }
    """,
}


@pytest.mark.parametrize(
    ("backend", "key", "function"),
    [
        pytest.param("cuda", "cublas", "cublasSscal_v2", marks=pytest.mark.cuda_wheels),
        pytest.param("rocm", "hipblas", "hipblasSscal", marks=pytest.mark.rocm_root),
    ],
)
def test_one_source_loads_each_vendors_real_library(project, backend, key, function):
    project.beside_rocm_6() if backend == "rocm" else project.with_toolchain(CUDA_WHEELS)
    project.write(BLAS).build(backend)
    assert not any("blas" in name for name in project.needed("blas"))
    assert project.symbols("blas", key) == {function}
    assert project.output("blas") == "1\n1\n"
    result = project.run(
        project.program("blas"), env={f"HIPGEN_{key.upper()}_LIBRARY": "/nowhere"}, status=127
    )
    assert result.stdout == "0\n"
    assert re.search(rf"Cannot call {function}: .*\(lib{key}\.so\.\d+\)", result.stderr)


DRIVER = """
    #define CUDA_API_PER_THREAD_DEFAULT_STREAM
    #include <cuda.h>
    #include <cuda_runtime.h>
    int main(int count, char**) {
      if (count > 1) return cuMemcpyHtoD(0, nullptr, 0) + cudaDeviceSynchronize();
    }
"""


@pytest.mark.cuda_wheels
def test_the_driver_api_needs_no_stub(project):
    project.with_toolchain(CUDA_WHEELS).write({"copy.cpp": DRIVER})
    project.build("cuda", "CMAKE_CUDA_RUNTIME_LIBRARY=Shared")
    assert project.symbols("copy", "cuMem") == {"cuMemcpyHtoD_v2_ptds"}
    assert "cudart" in project.needed("copy")
    project.output("copy")


@pytest.mark.hip_nvidia
def test_a_stub_of_the_driver_is_linked_only_where_it_is_called(project):
    files = {"copy.cpp": DRIVER, "types.cpp": "#include <cuda.h>\nint main() { return CUDA_SUCCESS; }\n"}
    project.with_toolchain(HIP_NVIDIA).write(files).build("cuda", "BUILD_SHARED_LIBS=ON")
    assert "cuda" in project.needed("copy") - project.needed("types")
    assert "stubs" not in project.run("readelf", "-d", project.program("copy")).stdout
