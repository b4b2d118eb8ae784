"""Targets come from a `setup.py`, exactly or not at all."""

import pytest
from support import make_tree
from trees import KERNEL, load

from hipgen.plan.modules import place_modules

HEAD = """\
import glob, os, os.path as osp, sys
from pathlib import Path
import torch
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CppExtension, CUDAExtension
"""
FILES = {
    "src/bind.cpp": "#include <torch/extension.h>\nPYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {}\n",
    "src/k.cu": KERNEL,
    "other/unused.cu": KERNEL,
}
PORTED = {
    "src/k.cu": '#include "../other/port.h"\n' + KERNEL,
    "other/port.h": "#ifdef USE_ROCM\n#define WARP_SIZE 64\n#endif\n",
}
BOTH = ["src/bind.cpp", "src/k.cu"]
SETUP = "\nsetup(ext_modules=[CUDAExtension('pkg._C', sources)])\n"


def project(root, text):
    return load(root, {**FILES, "setup.py": HEAD + text})


def modules(made, backend="cuda"):
    placed = place_modules(made.plan.targets, made.scan, made.config)
    return {(placed[each.name].package, placed[each.name].name): each for each in made.plan.on(backend)}


def unread(made):
    return [each.line - HEAD.count("\n") for each in made.scan.diagnostics if each.code == "unread-setup-py"]


@pytest.mark.parametrize(
    "text",
    [
        "sources = glob.glob('src/*.cpp') + glob.glob(osp.join('src', '*.cu'))",
        "here = osp.dirname(osp.abspath(__file__))\n"
        "sources = [os.path.join(here, 'src', each) for each in ['k.cu', 'bind.cpp']]",
        "sources = [str(each) for each in (Path(__file__).resolve().parent / 'src').rglob('*.c*')]",
        "sources = ['src/bind.cpp']\n"
        "if torch.cuda.is_available() and os.getenv('CPU_ONLY', '0') != '1':\n    sources += ['src/k.cu']\n"
        "if sys.platform == 'win32':\n    sources.append(unknown())",
        "def find(folder='src'):\n    found = []\n    for name in ('bind.cpp', 'k.cu'):\n"
        "        found.append(f'{folder}/{name}')\n    return found\nsources = find()\nprint(sources)",
    ],
    ids=["glob", "comprehension", "pathlib", "branches", "function"],
)
def test_the_sources_are_computed(tmp_path, text):
    made = project(tmp_path, text + SETUP)
    assert unread(made) == []
    assert [source.path for source in modules(made)["pkg", "_C"].sources] == BOTH


def test_settings_that_name_the_module_keep_the_inferred_targets(tmp_path):
    settings = 'name = "demo"\ndefines = ["TORCH_EXTENSION_NAME=fast"]\n'
    without = load(tmp_path / "without", {**FILES, "hipgen.toml": settings})
    made = load(
        tmp_path / "with", {**FILES, "hipgen.toml": settings, "setup.py": f"{HEAD}sources = {BOTH}{SETUP}"}
    )
    assert [each.name for each in made.plan.targets] == [each.name for each in without.plan.targets] != []


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("sources = ['src/k.cu']\nif torch.__version__ > '2':\n    sources.append('src/bind.cpp')", 2),
        ("sources = alias = []\nalias.append(os.popen('ls').read())", 1),
        ("sources = []\nalias = sources\nsome_module.fill(alias)", 3),
        (
            "sources = []\ndef fill():\n    sources.append('src/k.cu')\ntry:\n    fill()\nfinally:\n    pass",
            4,
        ),
        ("sources = open('list.txt').read().split()", 1),
        ("sources = ().__class__.__bases__", 1),
        ("sources = (", 1),
    ],
    ids=["condition", "two names", "alias", "through a function", "file", "attribute", "syntax"],
)
def test_what_only_running_would_tell_is_named_by_its_line(tmp_path, text, line):
    made = project(tmp_path, text + SETUP)
    assert unread(made) == [line]
    assert made.settings.infer_targets


def test_a_source_that_is_not_there_is_never_dropped_unsaid(tmp_path):
    assert unread(project(tmp_path, f"sources = {[*BOTH, 'made.cu']}" + SETUP))


def test_the_file_is_never_run(tmp_path):
    project(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w').close()\nsources = {BOTH}" + SETUP)
    assert not (tmp_path / "ran").exists()


def test_macros_folders_and_flags_are_kept(tmp_path):
    text = f"""setup(ext_modules=[CUDAExtension(
        "ops", {BOTH}, define_macros=[("ON", None), ("SIZE", 4)], libraries=["z"],
        extra_compile_args={{"cxx": ["-O2", "-std=c++14"], "nvcc": [
            "-gencode", "arch=compute_70,code=sm_70", "-Xfatbin", "-compress-all", "--use_fast_math",
            "-U__CUDA_NO_HALF_OPERATORS__", "-I" + osp.abspath("other")]}})])"""
    made = project(tmp_path, text)
    cuda, rocm = (modules(made, backend)["", "ops"] for backend in ("cuda", "rocm"))
    assert {"TORCH_EXTENSION_NAME=ops", "ON", "SIZE=4"} <= set(cuda.defines)
    assert (cuda.include_dirs, cuda.host_flags, cuda.link_libraries) == (("other",), ("-O2",), ("-lz",))
    assert cuda.device_flags == (
        "-Xfatbin",
        "-compress-all",
        "--use_fast_math",
        "-U__CUDA_NO_HALF_OPERATORS__",
    )
    assert {"-U__HIP_NO_HALF_OPERATORS__", "-fgpu-flush-denormals-to-zero"} <= set(rocm.device_flags)
    assert "-Xfatbin" not in rocm.device_flags


@pytest.mark.parametrize(("settings", "width"), [("", "native"), ("[rocm]\nwarp_size = 32\n", 32)])
def test_a_port_that_counts_on_waves_gets_them_unless_the_settings_decide(tmp_path, settings, width):
    setup = f"{HEAD}sources = {BOTH}{SETUP}"
    made = load(tmp_path, {**FILES, **PORTED, "setup.py": setup, "hipgen.toml": settings})
    assert made.settings.rocm.warp_size == width
    notes = [(each.path, each.line) for each in made.scan.diagnostics if each.code == "already-ported"]
    assert notes == ([] if settings else [("other/port.h", 2)])


def test_modules_of_one_name_keep_their_packages(tmp_path):
    text = f"setup(ext_modules=[CUDAExtension(name, {BOTH}) for name in ('a._C', 'a.b._C', '_C')])"
    assert modules(project(tmp_path, text)).keys() == {("a", "_C"), ("a.b", "_C"), ("", "_C")}


def test_named_targets_come_first(tmp_path):
    settings = '[targets.mine]\nsources = ["other/"]\n'
    made = load(tmp_path, {**FILES, "setup.py": f"{HEAD}sources = {BOTH}{SETUP}", "hipgen.toml": settings})
    assert list(made.settings.targets) == ["mine"]


@pytest.mark.torch
def test_init_runs_a_file_that_cannot_be_read(tmp_path, torch_for):
    text = """import subprocess
from torch.utils.cpp_extension import CUDA_HOME
release = subprocess.check_output([CUDA_HOME + "/bin/nvcc", "-V"], text=True).split("release ")[1][:2]
sources = [osp.abspath(f"src/{name}") for name in os.listdir("src") if torch.cuda.is_available()]
extension = CUDAExtension("pkg.deep._ops", sources, define_macros=[("RELEASE", release)])
setup(ext_modules=[extension], packages=[], cmdclass={"build_ext": BuildExtension})
"""
    make_tree(tmp_path, {**FILES, **PORTED, "setup.py": HEAD + text})
    torch = torch_for("cpu")

    torch.hipgen("init", "--", torch.python, "setup.py", "build_ext", cwd=tmp_path)

    assert sorted(path.name for path in tmp_path.iterdir()) == ["hipgen.toml", "other", "setup.py", "src"]
    made = load(tmp_path, {"hipgen.toml": (tmp_path / "hipgen.toml").read_text()})
    module = modules(made)["pkg.deep", "_ops"]
    assert made.settings.rocm.warp_size == "native"
    assert [source.path for source in module.sources] == BOTH
    assert "RELEASE=12" in module.defines
    assert module.link_libraries == ()
