"""GPU tests where there is no GPU, and where there is one."""

import pytest
from support import OLDEST_CMAKE

PROJECT = """
hipgen_find_runtime({backend})
add_executable(echo echo.cpp)
hipgen_add_test(NAME on_cpu TARGET echo BACKEND cpu)
hipgen_add_test(NAME on_gpu TARGET echo BACKEND {backend} ARGS "two words")
"""
ECHO = (
    '#include <cstdio>\nint main(int n, char** words) { std::printf("[%s]\\n", words[n - 1]); return n - 1; }'
)
NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1", "HIP_VISIBLE_DEVICES": "-1"}
ONE_GPU = 'extern "C" int hipGetDeviceCount(int* count) { *count = 1; return 0; }'


def build(scratch, backend):
    scratch.write(PROJECT.format(backend=backend), {"echo.cpp": ECHO, "one_gpu.cpp": ONE_GPU})
    scratch.configure()
    scratch.run("ninja", "-C", scratch.build, "-j1", "echo")


def ctest(scratch, *options, status, **env):
    return scratch.run(
        "ctest", "--test-dir", scratch.build, *options, status=status, env={**NO_GPU, **env}
    ).stdout


@pytest.mark.cuda
def test_skipped_with_the_reason_unless_a_gpu_is_required(scratch):
    build(scratch, "cuda")
    output = ctest(scratch, status=0)
    assert "2 - on_gpu (Skipped)" in output
    assert "No usable NVIDIA GPU (" in output
    assert "on_gpu (Skipped)" in ctest(scratch, status=0, HIPGEN_REQUIRE_GPU="0")
    assert "on_gpu" not in ctest(scratch, "-L", "cpu", status=0)

    output = ctest(scratch, "--output-on-failure", status=8, HIPGEN_REQUIRE_GPU="1")
    assert "Failed, as HIPGEN_REQUIRE_GPU is set" in output
    scratch.configure("-DHIPGEN_REQUIRE_GPU=ON")
    assert "2 - on_gpu (Failed)" in ctest(scratch, status=8)


@pytest.mark.rocm
def test_with_a_device_the_test_runs_and_its_status_counts(scratch):
    build(scratch, "rocm")
    assert "No usable AMD GPU (" in ctest(scratch, status=0)

    scratch.run(
        "c++", "-shared", "-fPIC", scratch.root / "one_gpu.cpp", "-o", scratch.root.parent / "one_gpu.so"
    )
    output = ctest(scratch, "--output-on-failure", status=8, LD_PRELOAD=f"{scratch.root.parent}/one_gpu.so")
    assert "[two words]" in output
    assert "on_gpu (Failed)" in output
    assert "No usable" not in output


@pytest.mark.cuda
def test_a_projects_own_ctest_settings_are_kept(scratch):
    scratch.write(PROJECT.format(backend="cuda"), {"echo.cpp": ECHO, "build/CTestCustom.cmake": "# mine\n"})
    scratch.configure()
    assert (scratch.build / "CTestCustom.cmake").read_text() == "# mine\n"


@pytest.mark.rocm
@pytest.mark.parametrize(
    "cmake", ["cmake", pytest.param(OLDEST_CMAKE, marks=pytest.mark.oldest_cmake)], ids=["new", "old"]
)
def test_a_launcher_runs_the_tests_and_the_check_where_the_gpu_is(scratch, script, cmake):
    """Like srun, this launcher has a GPU that the machine with CTest lacks."""
    scratch.write(PROJECT.format(backend="rocm"), {"echo.cpp": ECHO, "one_gpu.cpp": ONE_GPU})
    library = scratch.root.parent / "one_gpu.so"
    scratch.run("c++", "-shared", "-fPIC", scratch.root / "one_gpu.cpp", "-o", library)
    launcher = script(
        scratch.root / "launch", f'echo "launched with $1"; shift; LD_PRELOAD={library} exec "$@"'
    )
    scratch.configure(f"-DCMAKE_TEST_LAUNCHER={launcher};--gpus=1", cmake=cmake)
    scratch.run("ninja", "-C", scratch.build, "-j1", "echo")
    output = ctest(scratch, "--verbose", status=8)
    assert output.count("launched with --gpus=1") == 2
    assert "[two words]" in output and "No usable" not in output
