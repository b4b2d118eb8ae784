"""Every folder of cases/front-end does what its EXPECT.md says, compiled for gfx90a on ROCm 6.4."""

import json
import re
import shlex
import shutil
import sysconfig
from pathlib import Path

import pytest
from support import IN_ROCM_ROOT, REPOSITORY, hipgen, run
from trees import classes

CASES = REPOSITORY / "tests/cases/front-end"
EIGEN = Path("/usr/include/eigen3")
needs_rocm = pytest.mark.rocm_root
HIPGEN_PATH = f"{REPOSITORY}:{sysconfig.get_path('purelib')}"


class Case:
    """Runs the commands that the generated CMake has for single sources, which spares building the rest."""

    def __init__(self, name, folder):
        self.root = shutil.copytree(CASES / name, folder / name)

    def configure(self, settings=""):
        if settings:
            (self.root / "hipgen.toml").write_text(settings)
        options = ["-DCMAKE_HIP_ARCHITECTURES=gfx90a", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        hipgen("configure", cwd=self.root, prefix=IN_ROCM_ROOT)
        self.run("cmake", "--preset", "rocm", "-GNinja", *options)
        return self

    def run(self, *command, **options):
        environment = {"PYTHONPATH": HIPGEN_PATH}
        return run(*command, **{"cwd": self.root, **options}, prefix=IN_ROCM_ROOT, env=environment).stdout

    def compile(self, source, *flags):
        steps = json.loads((self.root / "build/rocm/compile_commands.json").read_text())
        step = next(
            each for each in steps if each["file"].endswith(f"/{source}") and "hipified" in each["file"]
        )
        return self.run(*shlex.split(step["command"]), *flags, cwd=step["directory"])

    def device_code(self, source):
        return self.compile(source, "--cuda-device-only", "-S", "-emit-llvm", "-o", "-")

    def stored(self, source):
        return re.findall(r"store i32 (-?\d+), ptr addrspace\(1\)", self.device_code(source))

    def output_of(self, program):
        (target,) = re.findall(
            rf"^(bin/(?:\S+/)?{program}):",
            self.run("ninja", "-C", "build/rocm", "-t", "targets", "all"),
            re.M,
        )
        self.run("ninja", "-C", "build/rocm", target)
        return self.run(f"build/rocm/{target}").strip()

    def findings(self):
        printed = hipgen("report", "--format", "json", cwd=self.root, status=None).stdout
        return {(each["path"], each["line"], each["code"]) for each in json.loads(printed)["findings"]}


@pytest.fixture
def case(request, tmp_path):
    """The folder that has the test's name."""
    return Case(request.node.originalname.removeprefix("test_").replace("_", "-"), tmp_path)


def test_every_folder_has_a_check():
    assert [
        path.name for path in CASES.iterdir() if f"test_{path.name.replace('-', '_')}" not in globals()
    ] == []


@needs_rocm
def test_absolute_include_dir_untranslated(case):
    assert case.configure(f'include_dirs = ["{case.root}/inc"]').stored("absdir.cu") == ["32"]


@needs_rocm
def test_cuda_version_without_cuda_h(case):
    (case.root / "w.cu").write_text("#include <cuda.h>\n" + (case.root / "v.cu").read_text())
    case.configure()
    assert (case.output_of("v"), case.output_of("w")) == ("old", "new")


@needs_rocm
@pytest.mark.eigen
@pytest.mark.parametrize("is_vendored", [True, False], ids=["vendored", "installed"])
def test_eigen_in_kernel(case, is_vendored):
    folder = case.root / "third_party" if is_vendored else case.root.parent / "eigen3"
    shutil.copytree(EIGEN / "Eigen", folder / "Eigen")
    case.configure(f'include_dirs = ["{"third_party" if is_vendored else folder}"]')
    assert "sqrt" in case.device_code("main.cu")
    case.compile("main.cu", "--cuda-host-only", "-fsyntax-only")


@needs_rocm
def test_hip_aware_guards_wrong_branch(case):
    assert case.configure().output_of("amdonly") == "amd hip-on-amd launches=1"
    assert case.device_code("twice.cu").count("atomicrmw add") == 1
    assert case.findings() == {("amdonly.cu", 18, "hip-branch"), ("twice.cu", 2, "hip-branch")}


@needs_rocm
def test_init_enables_wave64_port_with_32_lane_shuffles(case):
    assert case.configure().device_code("main.cu").count("call i32 @llvm.amdgcn.ds.bpermute") == 6
    assert "x += __shfl_xor_sync(" in hipgen("hipify", "main.cu", cwd=case.root).stdout
    assert case.findings() == {("main.cu", 10, "own-warp-size")}


@needs_rocm
def test_long_prototype(case):
    assert "fadd" in case.configure().device_code("main.cu")


def test_main_under_false_condition(case):
    assert classes(case.root, {}) == {"twice.cpp": ("cpu", "source")}


@needs_rocm
def test_own_shuffle_overload_split(case):
    assert "bpermute" in case.configure().device_code("k.cu")


@needs_rocm
def test_rocm_only_compile_errors(case):
    (case.root / "include").mkdir()
    (case.root / "include/lib").symlink_to("../src")
    case.configure()
    assert [case.compile(source, "-fsyntax-only") for source in ("once.cpp", "dptr.cpp")] == ["", ""]


@needs_rocm
def test_shuffle_overload_64bit_mask(case):
    assert re.search("bpermute|dpp", case.configure().device_code("k.cu"))


def test_spaced_launch_in_cpp(case):
    assert classes(case.root, {}) == {"main.cpp": ("cuda", "program")}


@needs_rocm
def test_steered_guards_disagree(case):
    assert case.configure().output_of("steer") == "roundtrip 7 spin 11"
    assert case.stored("device.cu") == ["7"]
    assert case.findings() == {
        *(("steer.cpp", line, "older-branch") for line in (4, 12)),
        *(("device.cu", line, "older-branch") for line in (2, 10)),
        ("rdma_test.cpp", 6, "no-twin"),
    }


@needs_rocm
def test_vector_braces_missed(case):
    assert case.configure().output_of("v") == "0 0 0 16"


@needs_rocm
def test_warp_size_escapes_translation(case):
    assert case.configure().stored("a.cu") == ["32", "32"]


@needs_rocm
def test_zero_assignment_empties_vector(case):
    assert case.configure().output_of("zero") == "size 1"
