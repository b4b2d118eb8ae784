"""Where the modules look, and in what order, on trees in the vendors' documented layouts."""

import shutil
import time

import pytest
from support import make_tree

SITE = "lib/python3.12/site-packages"
FIND_NVCC = "_hipgen_discover(CUDA _hipgen_find_nvcc)"
FIND_ROCM = "_hipgen_discover(ROCM _hipgen_find_rocm)"
FIND_CLANG = "_hipgen_discover(ROCM _hipgen_find_rocm _hipgen_find_clang)"


@pytest.fixture
def bare(tmp_path):
    """Options under which the system holds only what a test puts into tmp_path/system."""
    return [f"-D_HIPGEN_SYSTEM_ROOT={tmp_path}/system"]


def without_path(body):
    return f'set(ENV{{PATH}} "")\n{body}'


def make_rocm(root, version="6.4", runtime="lib/libamdhip64.so"):
    major, minor = version.split(".")
    header = (
        f"#define HIP_VERSION_MAJOR {major}\n#define HIP_VERSION_MINOR {minor}\n#define HIP_VERSION_PATCH 1\n"
    )
    return make_tree(root, {"include/hip/hip_version.h": header, runtime: ""})


@pytest.mark.cuda
def test_cuda_order(scratch, tmp_path, script, bare):
    places = ["setting", "variable", f"venv/{SITE}/nvidia/cu13", "conda", "system/usr/local/cuda-13.10"]
    for place in [*places, "system/usr/local/cuda-13.9"]:
        script(tmp_path / place / "bin/nvcc", f'exec {shutil.which("nvcc")} "$@"')
    env = {
        "CUDA_HOME": f"{tmp_path}/variable",
        "VIRTUAL_ENV": f"{tmp_path}/venv",
        "CONDA_PREFIX": f"{tmp_path}/conda",
    }
    options = [*bare, f"-DCUDAToolkit_ROOT={tmp_path}/setting"]
    for place in places:
        facts = scratch.search(without_path(FIND_NVCC), *options, env=env)
        assert facts["CUDA_COMPILER"] == f"{tmp_path}/{place}/bin/nvcc"
        shutil.rmtree(tmp_path / place)
        options = bare


def test_rocm_order(scratch, tmp_path, bare):
    places = [
        "setting",
        "variable",
        f"venv/{SITE}/_rocm_sdk_devel",
        "system/opt/rocm",
        "system/opt/rocm-6.10.0",
    ]
    for place in [*places, "system/opt/rocm-6.4.0", "system/usr"]:
        make_rocm(tmp_path / place)
    env = {"ROCM_PATH": f"{tmp_path}/variable/", "VIRTUAL_ENV": f"{tmp_path}/venv"}
    options = [*bare, f"-DROCM_PATH={tmp_path}/setting"]
    for place in places:
        facts = scratch.search(without_path(FIND_ROCM), *options, env=env)
        assert (facts["ROCM_ROOT"], facts["ROCM_VERSION"]) == (f"{tmp_path}/{place}", "6.4.1")
        shutil.rmtree(tmp_path / place)
        options = bare


@pytest.mark.parametrize(
    "option", ["ROCM_HOME={}", "CMAKE_PREFIX_PATH={}/lib/cmake", "hip_DIR={}/lib/cmake/hip"]
)
def test_the_settings_of_amds_manuals_choose_a_rocm_of_any_version(scratch, tmp_path, option):
    root = make_rocm(tmp_path / "sdk", "10.2")
    facts = scratch.search(FIND_ROCM, f"-D{option.format(root)}")
    assert (facts["ROCM_ROOT"], facts["ROCM_VERSION"]) == (str(root), "10.2.1")


def test_the_newest_of_amds_core_packages_is_taken(scratch, tmp_path, bare):
    for version in ("7.14", "10.0"):
        make_rocm(tmp_path / f"system/opt/rocm/core-{version}", version)
    assert scratch.search(without_path(FIND_ROCM), *bare)["ROCM_VERSION"] == "10.0.1"


@pytest.mark.parametrize(
    ("setting", "body"), [("CUDAToolkit_ROOT", FIND_NVCC), ("ROCM_PATH", FIND_ROCM), ("ROCM_HOME", FIND_ROCM)]
)
def test_a_wrong_setting_is_not_passed_over(scratch, tmp_path, setting, body):
    facts = scratch.search(body, f"-D{setting}={tmp_path}")
    assert f"{setting} is {tmp_path}" in facts.get("CUDA_REASON", "") + facts.get("ROCM_REASON", "")


def test_an_environment_is_remembered_when_it_is_no_longer_active(scratch, tmp_path, bare):
    root = make_rocm(tmp_path / "env [1]" / SITE / "_rocm_sdk_devel")
    scratch.search(FIND_ROCM, *bare, env={"CONDA_PREFIX": str(tmp_path / "env [1]")})
    scratch.configure()
    assert scratch.facts()["ROCM_ROOT"] == str(root)


@pytest.mark.parametrize(
    ("wheel", "body", "remedy"),
    [
        ("nvidia_cuda_runtime-13.1.80.dist-info", FIND_NVCC, '"cuda-toolkit[nvcc,cudart,cccl]==13.1.*"'),
        ("nvidia_cuda_runtime_cu12-12.6.77.dist-info", FIND_NVCC, "conda-forge cuda-nvcc=12.6 (no wheel of"),
        ("_rocm_sdk_core", FIND_ROCM, "rocm-sdk init"),
    ],
)
def test_runtime_only_wheels(scratch, tmp_path, bare, wheel, body, remedy):
    make_tree(tmp_path / "env" / SITE, {f"{wheel}/RECORD": "", "nvidia/__init__.py": ""})
    facts = scratch.search(without_path(body), *bare, env={"CONDA_PREFIX": f"{tmp_path}/env"})
    backend = "CUDA" if body == FIND_NVCC else "ROCM"
    assert facts[f"{backend}_PROBLEM"] == "runtime-only"
    assert remedy in facts[f"{backend}_REMEDY"]


def test_only_wheels_of_the_compilers_major_version_are_used(scratch, tmp_path):
    site = tmp_path / "env" / SITE
    wheels = {"cublas_cu12": "cublas", "cudnn_cu13": "cudnn", "cublas": "cu13"}
    for wheel, folder in wheels.items():
        make_tree(site, {f"nvidia_{wheel}-1.0.dist-info/RECORD": "", f"nvidia/{folder}/lib/x": ""})
    body = "_hipgen_cuda_prefixes(HIPGEN_12 /cuda 12.9.1)\n_hipgen_cuda_prefixes(HIPGEN_13 /cuda 13.0.1)"
    facts = scratch.search(body, env={"VIRTUAL_ENV": f"{tmp_path}/env"})
    assert facts["12"] == f"/cuda;{site}/nvidia/cublas"
    assert facts["13"] == f"/cuda;{site}/nvidia/cu13;{site}/nvidia/cudnn"


def test_the_windows_hip_sdk(scratch, tmp_path, script, bare):
    programs = tmp_path / "Program Files"
    make_rocm(programs / "AMD/ROCm/5.7", "5.7", "lib/amdhip64.lib")
    sdk = make_rocm(programs / "AMD/ROCm/6.4", "6.4", "lib/amdhip64.lib")
    (sdk / "amdgcn/bitcode").mkdir(parents=True)
    script(sdk / "bin/clang++.exe", "echo 'clang version 20.0.0git'")
    script(sdk / "bin/hipInfo.exe", "echo 'gcnArchName:    gfx1100:xnack-'")
    as_windows = "set(WIN32 TRUE)\nunset(UNIX)\nset(CMAKE_CXX_COMPILER_ID MSVC)\n"
    body = (
        as_windows
        + FIND_CLANG.replace(")", " _hipgen_check_clang)")
        + "\n_hipgen_amd_devices(HIPGEN_DEVICES)"
    )
    facts = scratch.search(without_path(body), *bare, env={"ProgramFiles": str(programs)})
    assert (facts["ROCM_COMPILER"], facts["DEVICES"]) == (f"{sdk}/bin/clang++.exe", "gfx1100")
    assert (
        facts["ROCM_FLAGS"]
        == f"--rocm-path={sdk};--hip-path={sdk};--hip-device-lib-path={sdk}/amdgcn/bitcode"
    )
    assert facts["ROCM_REMEDY"] == f'cmake --fresh -G Ninja "-DCMAKE_CXX_COMPILER={sdk}/bin/clang++.exe"'

    older = {"ProgramFiles": str(programs), "HIP_PATH": f"{programs}/AMD/ROCm/5.7/"}
    assert scratch.search(FIND_ROCM, *bare, env=older)["ROCM_VERSION"] == "5.7.1"


@pytest.mark.parametrize(
    ("override", "expected"),
    [("", {"gfx90a", "gfx1151"}), ("11.0.0", {"gfx1100"})],
    ids=["plain", "override"],
)
def test_amd_devices_come_from_the_kernel(scratch, tmp_path, bare, override, expected):
    nodes = {f"{n}/properties": f"gfx_target_version {v}\n" for n, v in enumerate([0, 90010, 110501, 90010])}
    make_tree(tmp_path / "system/sys/class/kfd/kfd/topology/nodes", {**nodes, "4/properties/unreadable": ""})
    facts = scratch.search(
        "_hipgen_amd_devices(HIPGEN_FOUND)", *bare, env={"HSA_OVERRIDE_GFX_VERSION": override}
    )
    assert sorted(facts["FOUND"].split(";")) == sorted(expected)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("sleep 60", "no answer in 1 s"),
        ("kill -SEGV $$", "Segmentation fault"),
        (r"""printf 'x: error: "${oops}" \\n[;\377\n'; exit 3""", 'x: error: "${oops}" \\n[;'),
        ("echo hello", "it is not nvcc"),
    ],
    ids=["hangs", "crashes", "talks-cmake", "another-tool"],
)
def test_a_broken_compiler_is_a_problem_and_not_a_failure(scratch, tmp_path, script, text, reason):
    nvcc = script(tmp_path / "bin/nvcc", text)
    start = time.monotonic()
    facts = scratch.search(FIND_NVCC, env={"CUDACXX": str(nvcc), "HIPGEN_TOOL_TIMEOUT": "1"})
    assert time.monotonic() - start < 55, "waited for the tool"
    assert facts["CUDA_PROBLEM"] == "broken-compiler"
    assert facts["CUDA_REASON"].startswith(f"{nvcc} does not work: {reason}")


@pytest.mark.cuda
def test_a_broken_compiler_that_nobody_chose_is_passed_over(scratch, tmp_path, script):
    nvcc = script(tmp_path / "bin/nvcc", "exit 127")
    facts = scratch.search(FIND_NVCC, env={"CUDA_HOME": str(tmp_path)})
    assert (facts["CUDA_PROBLEM"], facts["CUDA_PASSED_OVER"]) == (
        "",
        f"{nvcc} does not work: exit status 127",
    )


def test_a_backend_that_is_asked_for_stops_the_run(scratch, tmp_path, bare):
    scratch.write(without_path("hipgen_enable_backends()"), languages="NONE")
    assert "Warning" not in scratch.configure(*bare).stderr
    assert scratch.facts()["WITH_CUDA"] == scratch.facts()["WITH_ROCM"] == "FALSE"

    message = scratch.configure("-DUSE_CUDA=ON", status=1).stderr
    assert "nvcc was not found" in message
    assert 'Remedy: pip install "cuda-toolkit[nvcc,cudart,cccl]==13.0.*"' in message
    assert f"Looked in: {tmp_path}/system/usr/local/cuda" in message
