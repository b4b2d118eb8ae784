"""Real builds: device code split over two files in a static library, linked into a g++ program."""

import os
import re

import pytest
from support import IN_ROCM_ROOT

KERNEL = "__device__ int seven();\n__global__ void fill(int* x) { *x = seven(); }\n"
LAUNCH = "void launch() { fill<<<1, 1>>>(nullptr); }\n"
DEVICE_FUNCTION = "__device__ int seven() { return 7; }\n"
CUDA = "#include <cuda_runtime.h>\n"
HIP = "#include <hip/hip_runtime.h>\n"
FILES = {
    "kernel.cu": KERNEL + LAUNCH,
    "seven.cu": DEVICE_FUNCTION,
    "cuda.cpp": CUDA + "void launch();\nint main() { launch(); return cudaGetLastError(); }",
    "kernel.hip": HIP + KERNEL + LAUNCH,
    "seven.hip": HIP + DEVICE_FUNCTION,
    "rocm.cpp": HIP + "void launch();\nint main() { launch(); return hipGetLastError(); }",
    "cpu.cpp": "int main() {}",
}
PROJECT = """
hipgen_enable_backends(ROCM_ARCHITECTURES MI250)
add_executable(cpu cpu.cpp)
if(HIPGEN_WITH_CUDA)
  add_library(cuda_kernels STATIC kernel.cu seven.cu)
  set_target_properties(cuda_kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
  add_executable(cuda cuda.cpp)
  target_link_libraries(cuda PRIVATE cuda_kernels hipgen::cudart)
endif()
if(HIPGEN_WITH_ROCM)
  add_library(rocm_kernels STATIC kernel.hip seven.hip)
  target_link_libraries(rocm_kernels PUBLIC hipgen::hip)
  hipgen_enable_hip_rdc(rocm_kernels)
  add_executable(rocm rocm.cpp)
  target_link_libraries(rocm PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,rocm_kernels>")
endif()
"""


def build(scratch, *options, project=PROJECT, cmake="cmake", **how):
    scratch.write(project, FILES)
    scratch.configure(*options, cmake=cmake, **how)
    scratch.run("ninja", "-C", scratch.build, "-j1", **how)


def amd_targets(program):
    """The targets in a program, which must also hold the kernel."""
    data = program.read_bytes()
    assert b"_Z4fillPi.kd" in data
    return {target.decode() for target in re.findall(rb"amdgcn-amd-amdhsa--(gfx\w+)", data)}


@pytest.mark.cuda
@pytest.mark.rocm
def test_both_backends_in_one_folder(scratch):
    build(scratch, "-DUSE_CUDA=ON", "-DUSE_ROCM=ON", "-DCMAKE_CUDA_ARCHITECTURES=H100")
    assert amd_targets(scratch.build / "rocm") == {"gfx90a"}
    assert b"sm_90" in (scratch.build / "cuda").read_bytes()

    cpu_commands = scratch.run("ninja", "-C", scratch.build, "-t", "commands", "cpu").stdout
    assert not re.search("cuda|hip|rocm", cpu_commands.replace(str(scratch.root), ""), re.IGNORECASE)

    scratch.configure()
    assert "no work to do" in scratch.run("ninja", "-C", scratch.build).stdout
    scratch.write(PROJECT.replace("MI250", "gfx1030"))
    scratch.configure()
    assert scratch.facts()["ROCM_ARCHITECTURES"] == "gfx1030", "a default of the project must not be cached"


@pytest.mark.rocm
@pytest.mark.skipif(not os.path.exists("/usr/bin/cmake"), reason="needs the distribution's CMake")
def test_the_distributions_own_cmake(scratch):
    build(scratch, "-DUSE_CUDA=OFF", "-DUSE_ROCM=ON", cmake="/usr/bin/cmake")
    assert amd_targets(scratch.build / "rocm") == {"gfx90a"}


@pytest.mark.rocm_root
def test_rocm_6_4_in_amds_layout(scratch, tmp_path):
    rocm = tmp_path / "opt/rocm-6.4.0"
    lay_out = """
        mkdir -p include lib/llvm/bin amdgcn share/hip
        ln -s /usr/include/hip include/
        ln -s /usr/lib/*/libamdhip64.so /usr/lib/*-linux-gnu/cmake lib/
        ln -s "$(hipconfig --hipclangpath)/clang++" lib/llvm/bin/
        ln -s "$(lib/llvm/bin/clang++ -print-resource-dir)/amdgcn/bitcode" amdgcn/
        ln -s /usr/share/hip/version share/hip/
    """
    rocm.mkdir(parents=True)
    scratch.run("sh", "-ec", f'cd "$0"; {lay_out}', rocm, prefix=IN_ROCM_ROOT)
    options = ["-DUSE_ROCM=ON", "-DCMAKE_HIP_ARCHITECTURES=Radeon 780M"]
    build(scratch, *options, prefix=IN_ROCM_ROOT, env={"ROCM_PATH": str(rocm)})
    assert scratch.facts()["ROCM_COMPILER"] == f"{rocm}/lib/llvm/bin/clang++"
    assert amd_targets(scratch.build / "rocm") == {"gfx1103"}


@pytest.mark.rocm
@pytest.mark.cuda
def test_runtimes_need_no_gpu_language(scratch):
    project = """
        hipgen_find_runtime(cuda)
        hipgen_find_runtime(rocm)
        add_executable(cuda cuda.cpp launch.cpp)
        target_link_libraries(cuda hipgen::cudart)
        add_executable(rocm rocm.cpp launch.cpp)
        target_link_libraries(rocm hipgen::hip)
        get_property(HIPGEN_LANGUAGES GLOBAL PROPERTY ENABLED_LANGUAGES)
    """
    scratch.write("", {"launch.cpp": "void launch() {}"})
    build(scratch, project=project)
    assert scratch.facts()["LANGUAGES"] == "CXX"
    assert "libamdhip64" in scratch.run("readelf", "-d", scratch.build / "rocm").stdout
