"""What real compilers cannot do is found out, and explained, before CMake enables a language."""

import shutil

import pytest
from support import CUDA_WHEELS, HIP_NVIDIA, IN_ROCM_ROOT, PATH, make_tree

TRY = "_hipgen_try_backends()"


def attempt(scratch, backend, *options, body=TRY, **how):
    other = {"CUDA": "ROCM", "ROCM": "CUDA"}[backend]
    scratch.write(body)
    scratch.configure(f"-DUSE_{other}=OFF", *options, **how)
    return {name.removeprefix(f"{backend}_"): value for name, value in scratch.facts().items()}


@pytest.mark.cuda
def test_cuda_architectures(scratch, tmp_path, script):
    script(tmp_path / "bin/nvidia-smi", "exit 6")
    env = {"PATH": f"{tmp_path}/bin:{PATH}"}
    assert attempt(scratch, "CUDA", env=env)["ARCHITECTURES"] == "75"
    for name, problem, remedy in [
        ("K80", "unsupported-architecture", "install a CUDA older than 12.0, or drop sm_37"),
        ("sm_190", "unsupported-architecture", "check the name, or install a newer CUDA"),
        ("780M", "unsupported-architecture", "that is an AMD GPU: use the rocm preset"),
        ("native", "no-native-device", "name the GPU to build for, such as sm_90 or H100"),
    ]:
        facts = attempt(scratch, "CUDA", f"-DCMAKE_CUDA_ARCHITECTURES={name}", env=env)
        assert (facts["WITH_CUDA"], facts["PROBLEM"], facts["REMEDY"]) == ("FALSE", problem, remedy)

    script(tmp_path / "bin/nvidia-smi", "printf '9.0\\n9.0\\n8.6\\n'")
    assert attempt(scratch, "CUDA", env=env)["ARCHITECTURES"] == "90;86"
    assert attempt(scratch, "CUDA", "-UCMAKE_CUDA_ARCHITECTURES", env=env)["ARCHITECTURES"] == "90;86"
    configured = f"set(_hipgen_default_CUDA_ARCHITECTURES A100)\n{TRY}"
    assert attempt(scratch, "CUDA", body=configured, env=env)["ARCHITECTURES"] == "80"
    assert (
        attempt(scratch, "CUDA", body=configured, env={"CUDAARCHS": "89-real"})["ARCHITECTURES"] == "89-real"
    )


@pytest.mark.rocm
def test_rocm_architectures(scratch, tmp_path):
    system = f"-D_HIPGEN_SYSTEM_ROOT={tmp_path}"
    assert attempt(scratch, "ROCM", system)["ARCHITECTURES"] == "gfx90a;gfx1030"

    nodes = {"1/properties": "gfx_target_version 100301\n", "2/properties": "gfx_target_version 190000\n"}
    make_tree(tmp_path / "sys/class/kfd/kfd/topology/nodes", nodes)
    assert attempt(scratch, "ROCM")["ARCHITECTURES"] == "gfx1031"
    for name, remedy in [
        ("native", "check the name, or install a newer ROCm"),
        ("gfx90a;MI355X", "install ROCm 7.0 or newer, or drop gfx950"),
        ("H100", "that is an NVIDIA GPU: use the cuda or the hip-nvidia preset"),
    ]:
        facts = attempt(scratch, "ROCM", f"-DCMAKE_HIP_ARCHITECTURES={name}")
        assert (facts["PROBLEM"], facts["REMEDY"]) == ("unsupported-architecture", remedy)


@pytest.mark.parametrize(
    "prefix",
    [pytest.param((), marks=pytest.mark.rocm), pytest.param(IN_ROCM_ROOT, marks=pytest.mark.rocm_root)],
)
def test_variables_left_over_from_another_rocm_do_no_harm(scratch, prefix):
    stale = {"ROCM_PATH": "/opt/rocm-0", "HIP_PATH": "/opt/rocm-0/hip", "HIP_PLATFORM": "nvidia"}
    assert attempt(scratch, "ROCM", prefix=prefix, env=stale)["REASON"] == ""


@pytest.mark.rocm
def test_hipcc_as_the_compiler(scratch):
    facts = attempt(scratch, "ROCM", env={"HIPCXX": "hipcc"})
    assert facts["REASON"] == "HIPCXX names hipcc, which CMake refuses"
    assert "clang++" in facts["REMEDY"]


@pytest.mark.rocm
@pytest.mark.cuda
def test_hip_headers_that_do_not_suit_nvcc(scratch):
    facts = attempt(scratch, "ROCM", "-DCMAKE_HIP_PLATFORM=nvidia")
    assert facts["PROBLEM"] == "incompatible-pair"
    assert "cuda-nvcc=12.9" in facts["REMEDY"]


@pytest.mark.cuda
def test_an_older_gcc_stands_in_for_one_that_is_too_new(scratch, tmp_path, script):
    too_new = script(tmp_path / "bin/g++", f'exec {shutil.which("g++")} -U__GNUC__ -D__GNUC__=99 "$@"')
    body = f'set(CMAKE_CXX_COMPILER "{too_new}")\n{TRY}'
    facts = attempt(scratch, "CUDA", body=body)
    assert facts["WITH_CUDA"] == "TRUE"
    assert "/g++-" in facts["HOST_COMPILER"]

    facts = attempt(scratch, "CUDA", env={"CUDAHOSTCXX": str(too_new)})
    assert facts["PROBLEM"] == "host-compiler-too-new"
    assert facts["REMEDY"] == "install g++-15, then export CUDAHOSTCXX=g++-15"


@pytest.mark.cuda
def test_a_c_library_that_declares_one_of_cudas_functions(scratch, tmp_path):
    header = tmp_path / "mathcalls.h"
    header.write_text('extern "C" double erfinv(double) noexcept;\n')
    facts = attempt(scratch, "CUDA", f"-DCMAKE_CUDA_FLAGS=-include {header}")
    assert facts["PROBLEM"] == "host-compiler-too-new"
    assert facts["REASON"].endswith("they declare erfinv differently")


@pytest.mark.rocm_root
@pytest.mark.cuda_wheels
def test_a_real_gcc_that_is_too_new(scratch, tmp_path):
    toolkit = next(CUDA_WHEELS.glob("lib/*/site-packages/nvidia/cu13"))
    # The folder of ROCm 6.4, which has GCC 16, sees /tmp but not the wheels.
    shutil.copytree(
        toolkit, tmp_path / "cuda", ignore=shutil.ignore_patterns("*.so*", "cccl", "cicc", "nvlink")
    )
    facts = attempt(scratch, "CUDA", f"-DCUDAToolkit_ROOT={tmp_path}/cuda", prefix=IN_ROCM_ROOT)
    assert facts["REASON"].endswith("takes GCC up to 15, and /usr/bin/c++ is newer")


@pytest.mark.hip_nvidia
def test_a_cmake_too_old_for_hip_on_nvidia(scratch):
    body = f"set(CMAKE_VERSION 3.25.1)\n{TRY}"
    facts = attempt(
        scratch, "ROCM", "-DCMAKE_HIP_PLATFORM=nvidia", body=body, env={"CONDA_PREFIX": str(HIP_NVIDIA)}
    )
    assert (facts["PROBLEM"], facts["REMEDY"]) == ("cmake-too-old", "pip install --upgrade cmake")
