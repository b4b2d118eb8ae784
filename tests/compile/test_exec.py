"""What a build meets under `hipgen exec` and `hipgen env`."""

import json
import os
import re
import shutil

import pytest
from support import hipgen, make_tree

from hipgen.compile.depfile import prerequisites

pytestmark = pytest.mark.rocm

KERNEL = '#include "size.h"\n__global__ void fill(int* x) { *x = SIZE; }\n'
CALLS_CUDA = (
    "#include <cuda_runtime.h>\nint main(void) { return cudaFree(0) == cudaErrorInvalidPitchValue; }\n"
)


def test_exec_exits_as_its_command_does(tmp_path, cache):
    hipgen("exec", "--", "sh", "-c", "exit 7", cwd=tmp_path, env=cache, status=7)
    assert "[usage]" in hipgen("exec", "--arch", "H100", "--", "true", cwd=tmp_path, status=2).stderr
    assert "[usage]" in hipgen("exec", cwd=tmp_path, status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_nvcc_passes_questions_on_to_the_host_compiler(shell):
    for question in ("--version", "-dumpfullversion -dumpversion"):
        assert shell(f"nvcc .c -Xcompiler '{question}'").stdout == shell(f"gcc {question}").stdout


def test_errors_rules_and_debug_information_name_the_users_files(shell, tmp_path, cache):
    files = {
        "my src/a.cu": f'{KERNEL}#ifdef __CUDA_ARCH__\n#include "gpu.h"\n#endif\n',
        "my src/b.c": f'#include "size.h"\n{CALLS_CUDA}',
        "my src/gpu.h": "",
        "inc/size.h": "#include <cuda.h>\n#define SIZE sizeof(CUstream)\n#ifdef BAD\nbad x;\n#endif\n",
    }
    shell("nvcc -g -Iinc -MMD -c 'my src/a.cu'; gcc -g -Iinc -MD -c 'my src/b.c'", files)
    assert (tmp_path / "a.d").read_text().startswith("a.o : my\\ src/a.cu")
    assert sorted(prerequisites((tmp_path / "a.d").read_text())) == [
        "inc/size.h",
        "my src/a.cu",
        "my src/gpu.h",
    ]
    assert (tmp_path / "b.d").read_text().startswith("b.o: my\\ src/b.c \\\n    inc/size.h")
    lines = shell("readelf --debug-dump=decodedline,info -W a.o b.o").stdout
    assert "a.cu" in lines and "my src/b.c" in lines
    store = f"{cache['HIPGEN_CACHE_DIR']}/translations"
    assert store not in lines + (tmp_path / "b.d").read_text()
    for compiler, source in (("nvcc", "a.cu"), ("gcc", "b.c")):
        said = shell(f"{compiler} -Iinc -DBAD -c 'my src/{source}'", status=1).stderr
        assert (
            said.count("inc/size.h:4:1: error") == 1
            and f"from my src/{source}:1" in said
            and store not in said
        )


@pytest.mark.skipif(not shutil.which("ccache") and not os.environ.get("CI"), reason="needs ccache")
def test_ccache_hits_until_a_header_changes(shell, tmp_path):
    compile_line = "export CCACHE_DIR=$PWD/ccache; ccache nvcc -c a.cu; ccache --print-stats"

    def hits(files):
        return sum(map(int, re.findall(r"_cache_hit\t(\d+)", shell(compile_line, files).stdout)))

    assert hits({"a.cu": KERNEL, "size.h": "#define SIZE sizeof(cudaError_t)\n"}) == 0
    first = (tmp_path / "a.o").read_bytes()
    assert hits({}) == 1
    assert hits({"size.h": "#define SIZE sizeof(cudaStream_t)\n"}) == 1
    assert (tmp_path / "a.o").read_bytes() != first


def test_a_host_file_gets_cuda_only_where_it_includes_it(shell):
    source = """#define _GNU_SOURCE
#include <string.h>
#ifdef GPU
#include <cuda_runtime.h>
int ready(void) { struct cudaDeviceProp all; return cudaGetDeviceProperties(&all, 0) == cudaSuccess; }
#else
typedef struct { double x; } float3;
#endif
float3 point;
int main(void) { return *strchrnul("a", 'b'); }
"""
    shell(
        "gcc -Wall -Werror a.c -o plain; gcc -Wall -Werror -DGPU a.c -lcudart -o gpu; ./plain",
        {"a.c": source},
    )
    assert "amdhip" not in shell("readelf -d plain").stdout
    assert "amdhip" in shell("readelf -d gpu").stdout


def test_a_compiler_named_by_its_path_agrees_with_the_wrapper(shell):
    source = (
        "#include <cuda_runtime.h>\nint f(cudaStream_t, float2, cudaDeviceProp*) { return cudaFree(0); }\n"
    )
    line = "g++ -c a.cpp; nm a.o | grep -o ' T .*' > wrapped; /usr/bin/g++ -I$CUDA_HOME/include -c a.cpp"
    shell(f"{line}; nm a.o | grep -o ' T .*' | cmp - wrapped; grep ihipStream_t wrapped", {"a.cpp": source})
    shell("/usr/bin/gcc -I$CUDA_HOME/include a.c -lcudart", {"a.c": CALLS_CUDA})


def test_a_precompiled_header_may_include_cuda(shell):
    files = {"all.h": "#include <cuda_runtime.h>\n", "a.cpp": "int main() { return cudaSuccess; }\n"}
    shell("g++ all.h && g++ -include all.h a.cpp && ./a.out", files)


def test_a_host_file_without_cudas_headers_may_share_a_device_header(shell):
    source = """template <class T>
#ifdef __CUDACC__
__host__ __device__
#endif
T min(const T& a, const T& b) { return a < b ? a : b; }
int main() { return min(0, 1); }
"""
    shell("nvcc a.cpp && ./a.out", {"a.cpp": source})


def test_a_header_that_an_if_skips_does_not_take_cudas_names(shell):
    files = {
        "other.h": "#define cudaFree release\n",
        "a.c": f'#ifdef OTHER\n#include "other.h"\n#endif\n{CALLS_CUDA}',
    }
    assert "hipFree" in shell("gcc -c a.c && nm a.o", files).stdout
    assert "hipFree" in shell("nvcc -E -x cu a.c | grep 'int main'").stdout


def test_a_macros_value_is_translated(shell):
    source = "#include <cuda_runtime.h>\nint main(void) { return STATUS; }\n"
    shell("gcc -DSTATUS=cudaSuccess a.c && ./a.out", {"a.c": source})


def test_a_library_without_a_twin_is_harmless_until_it_is_called(shell):
    shell("gcc a.c -lcudart -lnppc", {"a.c": CALLS_CUDA})
    said = shell("gcc b.c -lnppc", {"b.c": "int nppGetGpuName(); int main() { nppGetGpuName(); }"}, 1).stderr
    assert "ROCm has no twin of NPP" in said
    assert "ROCm has no twin of cuDNN" in shell("gcc a.c -lcudnn", status=1).stderr


def test_two_libraries_that_linked_their_own_device_code_keep_both(shell, tmp_path):
    files = {
        f"{n}.cu": f"__global__ void kernel_{n}() {{}}\nvoid {n}() {{ kernel_{n}<<<1, 1>>>(); }}\n"
        for n in "ab"
    }
    files["main.cpp"] = "void a(), b();\nint main() { a(); b(); }\n"
    shell("for n in a b; do nvcc -lib -dlink -rdc=true $n.cu -o lib$n.a; done", files)
    shell("g++ main.cpp -L. -la -lb -lcudart")
    assert set(re.findall(rb"kernel_(\w)v\.kd", (tmp_path / "a.out").read_bytes())) == {b"a", b"b"}


def test_an_unset_value_survives_a_shuffle(shell, tmp_path):
    """Without the `noundef` flag, Clang runs the first lane's load in every lane."""
    source = """__global__ void k(int* x) {
  int v;
  if (threadIdx.x == 0) v = *x;
  x[threadIdx.x] = __shfl_sync(~0u, v, 0);
}"""
    steps = shell("nvcc -c a.cu --dryrun", {"a.cu": source}).stderr
    compile_line = steps.splitlines()[-1].removeprefix("#$").replace(" -c ", " -S --cuda-device-only ")
    shell(compile_line)
    assert "s_cbranch_execz" in (tmp_path / "a.o").read_text() or "saveexec" in (tmp_path / "a.o").read_text()
    assert "noundef %" not in shell(f"{compile_line} -emit-llvm -o -").stdout


def test_the_static_runtime_links_where_the_build_asks_for_static_libraries(shell):
    shell("gcc a.c -Wl,-Bstatic -lcudart_static -Wl,-Bdynamic", {"a.c": CALLS_CUDA})


def test_a_build_folder_for_another_gpu_is_an_error(shell):
    said = shell("HIPGEN_EXEC_ARCHITECTURES=gfx1030 nvcc -c a.cu", {"a.cu": ""}, 1).stderr
    assert "configured for gfx90a" in said


def test_doctor_speaks_of_a_trees_own_build(tmp_path):
    make_tree(tmp_path, {"src/Makefile": "CUDA = /usr/local/cuda\nCUDA = /opt/other\n", "src/a.cu": KERNEL})
    (section,) = json.loads(hipgen("doctor", "--json", cwd=tmp_path, status=None).stdout)["commands"]
    assert (section["command"], section["can_build"]) == ("exec", True)
    assert "src/Makefile:1 fixes the place of CUDA in CUDA" in [
        each["message"] for each in section["findings"]
    ]


def test_a_finding_replaces_the_error_that_it_explains(shell):
    source = """__global__ void k(int* x) {
  misspelled();
}
void f() { cudaEGLStreamConsumerDisconnect(0); }
"""
    first, *_, last = shell("nvcc -c a.cu", {"a.cu": source}, 1).stderr.splitlines()
    assert first.startswith("a.cu:2:3: error: use of undeclared identifier")
    assert re.fullmatch(r"a.cu:4: error: ROCm has no cudaEGLStreamConsumerDisconnect; .*\[no-twin\]", last)


def test_only_compiled_lines_get_warnings(shell):
    source = """#include <cuda.h>
void load(CUmodule* m) {
#ifdef OFF
  cuModuleLoad(m, "a.ptx");
#endif
  cuModuleLoad(m, "b.ptx");
  cuModuleLoad(m, "c.ptx");  // hipgen: ignore
}
"""
    modules = dict.fromkeys(["a.ptx", "b.ptx", "c.ptx"], ".version 8.0\n")
    said = shell("gcc -c a.c", {"a.c": source, **modules}).stderr
    assert re.findall(r"a.c:(\d): warning: .*\[nvidia-binary\]", said) == ["6"]
    assert shell("gcc -w -c a.c").stderr == ""


def test_the_report_follows_the_macros_and_sources_of_a_trees_own_build(tmp_path):
    lacking = "#include <cuda_runtime.h>\nvoid stop() { cudaEGLStreamConsumerDisconnect(0); }\n"
    files = {
        "Makefile": "program:\n\tnvcc -DDISPLAY main.cu -o program\n",
        "main.cu": f"#ifdef DISPLAY\n{lacking}#endif\nint main() {{}}\n",
        "dead.cu": lacking,
    }
    make_tree(tmp_path, files)
    assert "[own-build]" in hipgen("report", cwd=tmp_path, status=None).stderr
    report = json.loads(hipgen("report", "--format=json", "--", "make", cwd=tmp_path, status=1).stdout)
    assert [(each["path"], each["line"], each["level"]) for each in report["findings"]] == [
        ("main.cu", 3, "error")
    ]
    assert {path.name for path in tmp_path.iterdir()} == set(files)


def test_a_headers_constant_stays_a_symbol_where_another_file_needs_that(shell, tmp_path):
    main = """#include "tables.cuh"
        int f(int* to) { return cudaMemcpyFromSymbol(to, copied, 8) + read_here[1]; }"""
    header = "__constant__ const int read_here[] = {1, 2};\n__constant__ const int copied[] = {3, 4};\n"
    expected = " const int read_here[] = {1, 2};\n__constant__ const int copied"
    preprocessed = shell("nvcc -E main.cu", {"main.cu": main, "tables.cuh": header}).stdout
    assert "\n" + expected.replace("__constant__", "__attribute__((constant))") in preprocessed
    hipgen("hipify", ".", "-o", "build/hip", cwd=tmp_path)
    assert "\n" + expected in (tmp_path / "build/hip/tables.cuh").read_text()
