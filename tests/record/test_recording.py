"""`hipgen init -- COMMAND` on small projects of each build system."""

import os
import sys

import pytest
from generators import needs
from support import hipgen, make_tree, run
from trees import KERNEL, MAIN, command, snapshot

from hipgen import settings
from hipgen.pipeline.project import load

pytestmark = pytest.mark.cxx
# The system's own folders hold no nvcc here, and ROCm is never looked for.
NO_GPU_TOOLCHAIN = {"PATH": "/usr/bin:/bin"}
ROCM = ("build", "--backend", "rocm", "--arch", "gfx90a")


def recorded(root, files, *build, env=NO_GPU_TOOLCHAIN):
    """The settings. The tree gets nothing else, and the recording warns of nothing."""
    before = snapshot(make_tree(root, files), skip=())
    said = hipgen("init", "--", *build, cwd=root, env=env).stderr
    assert "[not-recorded]" not in said
    assert snapshot(root, skip=("hipgen.toml",)) == before
    assert "hipgen-" not in (root / "hipgen.toml").read_text()
    return settings.load(root).settings


def sources(root, backend):
    return {target.name: [each.path for each in target.sources] for target in load(root).plan.on(backend)}


MAKE = {
    "Makefile": """NVCC = /usr/local/cuda/bin/nvcc
all: app libsolve.so
app: main.o libsolve.a
\t$(CXX) main.o -L. -l:libsolve.a -L/usr/local/cuda/lib64 -lcudart -lm -o $@
libsolve.a: solve.o entry.o spare.o
\tar rcs $@ $^
libsolve.so: solve.o
\t$(NVCC) -shared $^ -o $@
solve.o: src/solve.cu
\t$(NVCC) -arch=sm_30 -DSCALE=3 --use_fast_math -Xcompiler -fPIC,-Wall -c $< -o $@
entry.o: src/entry.cpp
\t$(NVCC) -x cu -DSCALE=3 -c $< -o $@
spare.o: src/spare.c
\t$(CC) -std=c99 -c $< -o $@
main.o: main.cpp table.h size.h
\t$(CXX) -Isrc -c $< -o $@
table.h: maker
\t./maker 5 > $@
size.h: numbers.txt
\techo "#define SIZE $$(wc -l < $<)" > $@
maker: tools/maker.cpp
\t$(CXX) $< -o $@
""",
    "numbers.txt": "1\n2\n",
    "tools/maker.cpp": "#include <cstdio>\n"
    'int main(int, char** a) { printf("#define TABLE %s\\n", a[1]); }\n',
    "src/solve.cu": KERNEL + "int solve() { return SCALE; }\n",
    "src/solve.cpp": "int solve() { return -1; }\n",
    "src/entry.cpp": "int entry() {\n#ifdef __CUDACC__\nreturn 1;\n#endif\nreturn 0; }\n",
    "src/spare.c": "void nowhere(void);\nvoid spare(void) { nowhere(); }\n",
    "src/dead.cu": "this is not built",
    "main.cpp": '#include <cstdio>\n#include <cuda_runtime.h>\n#include "table.h"\n#include "size.h"\n'
    'int solve(); int entry();\nint main() { printf("%d %d %d %d", solve(), entry(), TABLE, SIZE); }\n',
}


@pytest.mark.rocm
def test_make_with_generators_archives_and_flags_of_single_files(tmp_path):
    found = recorded(tmp_path, MAKE, "make", "-j2")
    assert found.generate["table.h"].command == ("maker", "5")
    assert found.targets["maker"].backends == ("cpu",)
    assert "--use_fast_math" in found.targets["solve"].nvcc_flags
    assert hipgen(*ROCM, cwd=tmp_path).stderr == ""
    built = tmp_path / "build/rocm"
    assert run(built / "bin/app", cwd=tmp_path).stdout == "3 1 5 2"
    assert {path.name for path in built.glob("lib*")} == {"libsolve.a", "libsolve.so"}


CMAKE = {
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.18)
project(demo VERSION 1.2 LANGUAGES CXX CUDA)
option(USE_DOUBLE "Compute in double precision" OFF)
option(WITH_EXTRA "Build more" OFF)
find_package(CUDAToolkit REQUIRED)
configure_file(config.h.in include/config.h)
add_custom_command(OUTPUT made.cu COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/made.txt made.cu)
add_library(core STATIC twice.cu ${PROJECT_BINARY_DIR}/made.cu)
target_include_directories(core PUBLIC ${PROJECT_BINARY_DIR}/include)
target_compile_definitions(core PRIVATE INSIDE)
add_executable(app-exe main.cu)
set_target_properties(app-exe PROPERTIES OUTPUT_NAME app)
set_target_properties(core app-exe PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_link_libraries(app-exe core CUDA::cudart)
add_executable(plain_test plain.cc)
enable_testing()
add_test(NAME plain COMMAND plain_test --quick)
if(WITH_EXTRA)
  add_executable(extra extra.cu)
endif()
""",
    "config.h.in": '#define VERSION "@PROJECT_VERSION@"\n'
    "#cmakedefine01 USE_DOUBLE\n#cmakedefine WITH_EXTRA\n",
    "made.txt": "int made() { return cudaSuccess + 4; }\n",
    "twice.cu": "__device__ int twice(int x) { return 2 * x; }\n",
    "main.cu": "#include <cstdio>\n"
    '#include "config.h"\n#ifdef INSIDE\n#error\n#endif\n__device__ int twice(int);\n'
    "__global__ void k(int* x) { *x = twice(*x); }\nint made();\n"
    'int main() { printf("%s %d %d", VERSION, USE_DOUBLE, made()); }\n',
    "plain.cc": "int main(int count, char**) { return count != 2; }\n",
    "extra.cu": MAIN,
}


@pytest.mark.parametrize(
    ("backend", "generator"),
    [
        pytest.param("cuda", "Ninja", marks=pytest.mark.cuda),
        pytest.param("rocm", "Unix Makefiles", marks=pytest.mark.rocm),
    ],
)
def test_cmake_with_a_template_an_option_a_test_and_a_device_link(tmp_path, backend, generator):
    found = recorded(tmp_path, CMAKE, "cmake", "-B", "build", "-G", generator)
    assert list(found.targets) == ["core", "app-exe", "plain_test"]
    assert list(found.options) == ["USE_DOUBLE"]
    said = hipgen("build", "--backend", backend, "--test", "-DUSE_DOUBLE=ON", cwd=tmp_path).stdout
    assert "100% tests passed" in said
    assert run(tmp_path / f"build/{backend}/bin/app", cwd=tmp_path).stdout == "1.2 1 4"
    assert (tmp_path / f"build/{backend}/libcore.a").exists()


TWO = {"k.cu": KERNEL + "int k() { return N; }\n", "main.cc": "int k();\nint main() { return k(); }\n"}
OTHERS = {
    "FindCUDA": (
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\n"
            "project(p)\nfind_package(CUDA REQUIRED)\n"
            "cuda_add_executable(app k.cu main.cc OPTIONS -DN=2)\n"
        },
        ("cmake", "-B", "b"),
    ),
    "Meson": (
        {
            "meson.build": "project('p', 'cpp', 'cuda')\n"
            "executable('app', 'k.cu', 'main.cc', cuda_args: '-DN=2')\n"
        },
        ("meson", "setup", "b"),
    ),
    "Autotools": (
        {
            "configure.ac": "AC_INIT([p], [1])\nAC_PROG_CXX\nAC_CHECK_HEADER([cuda.h], [], [exit 1])\n"
            "AC_CHECK_LIB([cudart], [cudaMalloc], [], [exit 1])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
            "Makefile.in": "app:\n\tnvcc -DN=2 -c k.cu\n\t@CXX@ main.cc k.o @LIBS@ -o app\n",
        },
        ("sh", "-c", 'autoconf && ./configure CPPFLAGS="-I$CUDA_HOME/include" && make'),
    ),
    "script": ({}, ("sh", "-c", "nvcc -DN=2 -dc k.cu && nvcc -lib k.o -o k.a && nvcc main.cc k.o -o app")),
}


@pytest.mark.parametrize("name", OTHERS)
def test_other_build_systems(tmp_path, name):
    files, build = OTHERS[name]
    recorded(tmp_path, TWO | files, *build)
    app = next(target for target in load(tmp_path).plan.targets if target.name == "app_hip")
    assert [source[:2] for source in app.sources] == [("k.cu", True), ("main.cc", False)]
    assert "N=2" in app.defines or app.sources[0].flags == ("-DN=2",)


def test_a_python_module_of_setuptools(tmp_path):
    files = {
        "setup.py": "import subprocess\nfrom setuptools import Extension, setup\n"
        'subprocess.run(["nvcc", "-c", "k.cu", "-Xcompiler", "-fPIC"], check=True)\n'
        'setup(name="p", ext_modules=[Extension("fast", ["m.c"], '
        'extra_objects=["k.o"], libraries=["cudart"])])\n',
        "k.cu": KERNEL,
        "m.c": "#include <Python.h>\nPyMODINIT_FUNC PyInit_fast(void) { return NULL; }\n",
    }
    found = recorded(tmp_path, files, "/usr/bin/python3", "setup.py", "build_ext")
    assert (found.targets["fast"].type, found.include_dirs) == ("module", ())
    assert sources(tmp_path, "rocm") == {"fast_hip": ["k.cu", "m.c"]}


def test_an_earlier_build_in_the_tree_hides_nothing(tmp_path):
    files = {"Makefile": "app: a.o\n\tnvcc a.o -o app\na.o: a.cu\n\tnvcc -c a.cu\n", "a.cu": MAIN, "a.o": ""}
    make_tree(tmp_path, {"app": b"\x7fELF"}).joinpath("app").chmod(0o755)
    os.utime(tmp_path / "app", (2e9, 2e9))
    assert list(recorded(tmp_path, files, "make", "-C", tmp_path).targets) == ["app"]


def test_what_the_settings_cannot_say_is_named(tmp_path):
    line = "nvcc -ptx k.cu && echo '#define N 1' > n.h && nvcc '-DA=a;b' main.cu -o app"
    make_tree(tmp_path, {"k.cu": KERNEL, "main.cu": '#include "n.h"\n' + MAIN})
    said = hipgen("init", "--", "sh", "-c", line, cwd=tmp_path).stderr
    assert [each.partition(":")[0] for each in said.splitlines()] == ["n.h", "k.cu", "hipgen"]
    assert settings.load(tmp_path).settings.generate["n.h"].text == "#define N 1\n"


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (["make", "install"], "would install placeholders"),
        (["false"], "ended with status 1"),
        (["true"], "linked no program"),
        (["no-such-program"], "there is no program"),
        (["nvcc", "gone.cu"], "ended with status 1"),
        ([sys.executable, "-c", "open('a.cu', 'w')"], "linked no program"),
    ],
)
def test_a_failure_writes_nothing(tmp_path, capsys, build, message):
    make_tree(tmp_path, {"a.cu": MAIN})
    assert message in command(capsys, "init", tmp_path, "--", *build, status=2).err
    assert snapshot(tmp_path, skip=()) == {"a.cu": MAIN.encode()}


def test_configure_points_to_an_own_build_until_it_is_recorded(tmp_path, capsys):
    make_tree(tmp_path, {"src/Makefile": "app:\n\tnvcc a.cu -o app\n", "src/a.cu": MAIN})
    said = command(capsys, "configure", tmp_path).out
    assert "hipgen exec -- make -C src" in said and "hipgen init -- make -C src" in said
    command(capsys, "init", tmp_path, "--", "make", "-C", "src")
    assert "hipgen exec" not in command(capsys, "configure", tmp_path).out


def test_a_hand_written_check_gets_its_true_answer(tmp_path):
    script = """echo '#include <no_such_header.h>' > t.c; echo 'int main() {}' >> t.c
cc t.c -o t && FOUND=-DFOUND; rm -f t t.c
nvcc $FOUND a.cu -o app"""
    found = recorded(tmp_path, {"a.cu": MAIN}, "sh", "-c", script)
    assert (list(found.targets), found.defines) == (["app"], ())


@needs("protoc")
def test_protoc_and_a_chain_of_generators(tmp_path):
    files = {
        "Makefile": "app: m.pb.cc b.h\n\t$(CXX) main.cc m.pb.cc -lprotobuf -o app\n"
        "m.pb.cc:\n\tprotoc --cpp_out=. m.proto\n"
        "a.txt:\n\tpython3 first.py\nb.h: a.txt\n\tsed s/1/2/ a.txt > b.h\n",
        "first.py": "open('a.txt', 'w').write('#define N 1\\n')\n",
        "m.proto": 'syntax = "proto3";\nmessage M {}\n',
        "main.cc": '#include "m.pb.h"\n#include "b.h"\n' + MAIN,
    }
    made = recorded(tmp_path, files, "make").generate
    assert made["m.pb.cc"].protobuf == "m.proto"
    assert (made["b.h"].command, made["b.h"].inputs) == (("sed", "s/1/2/", "{generated}/a.txt"), ("a.txt",))
    assert (made["a.txt"].command, made["a.txt"].folder) == (("{python}", "{root}/first.py"), "{generated}")


def test_programs_of_one_name_keep_their_folders(tmp_path):
    files = {"a/main.cu": MAIN, "b/main.cu": MAIN}
    line = "for each in a b; do /usr/local/cuda/bin/nvcc $each/main.cu -o $each/main; done"
    found = recorded(tmp_path, files, "sh", "-c", line)
    assert {name: each.output for name, each in found.targets.items()} == {
        "main": "a/main",
        "b-main": "b/main",
    }
