import sys
import sysconfig
import zipfile

import pytest
from support import CUDA_WHEELS, make_tree

from hipgen.base.errors import InputError
from hipgen.pipeline.project import load
from hipgen.plan.modules import place_modules

SUFFIX = sysconfig.get_config_var("EXT_SUFFIX")
MODULE = "#include <pybind11/pybind11.h>\nPYBIND11_MODULE(_core, m) {}\n"
NANOBIND = {
    "pyproject.toml": """
        build-system.requires = ["scikit-build-core", "nanobind"]
        build-system.build-backend = "scikit_build_core.build"
        project = { name = "my-demo", version = "1.0" }
        tool.hipgen.python.packages._core = "my_demo.inner"
        tool.scikit-build.wheel.install-dir = "my_demo"
    """,
    "my_demo/__init__.py": "",
    "my_demo/inner/__init__.py": "",
    "src/twice.h": "int Twice(int value);\n",
    "src/twice.cpp": '#include "twice.h"\nint Twice(int value) { return 2 * value; }\n',
    "src/bind_twice.cpp": """
        #include <nanobind/nanobind.h>
        #include "twice.h"
        void BindTwice(nanobind::module_& m) { m.def("twice", Twice); }
    """,
    "src/module.cpp": """
        #include <nanobind/nanobind.h>
        void BindTwice(nanobind::module_& m);
        NB_MODULE(_core, m) { BindTwice(m); }
    """,
    "src/tool.cpp": '#include "twice.h"\nint main() { return Twice(0); }\n',
}


def make_wheel(project, *variables, status=0, build_folder="", isolated=False):
    """Unpacks the wheel, and gives its folder; or what pip said, if it is to fail."""
    project.hipgen("configure", project.root)
    folder = project.root.parent / "wheel"
    options = ["--no-deps", "-w", folder, *([] if isolated else ["--no-build-isolation", "--no-index"])]
    settings = ["cmake.build-type=None", f"build-dir={build_folder}"]
    settings += [f"cmake.define.{variable}" for variable in variables]
    options += [f"--config-settings={setting}" for setting in settings]
    result = project.run(sys.executable, "-m", "pip", "wheel", *options, project.root, status=status)
    if status:
        return " ".join((result.stdout + result.stderr).split())
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def files_of(site):
    paths = (path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file())
    return {path for path in paths if ".dist-info" not in path}


def python(project, site, *arguments):
    return project.run(sys.executable, "-B", *arguments, env={"PYTHONPATH": str(site)}).stdout.strip()


@pytest.mark.cxx
def test_the_default_wheel_is_for_the_cpu_and_computes(project):
    site = make_wheel(project.copy_example("python-extension"), "BUILD_SHARED_LIBS=ON")
    assert files_of(site) == {"vecmath/__init__.py", f"vecmath/_core{SUFFIX}"}
    assert python(project, site, "-c", "import vecmath; print(vecmath.backend)") == "cpu"
    python(project, site, "-m", "unittest", "discover", "-s", project.root / "tests")


@pytest.mark.cuda_wheels
def test_a_cuda_wheel_looks_for_cudas_wheels_beside_itself(project):
    project.copy_example("python-extension").with_toolchain(CUDA_WHEELS)
    site = make_wheel(project, "USE_CUDA=ON", "CMAKE_CUDA_ARCHITECTURES=90")
    assert files_of(site) == {"vecmath/__init__.py", f"vecmath/_core{SUFFIX}"}
    assert python(project, site, "-c", "import vecmath; print(vecmath.backend)") == "cuda"
    assert (
        "$ORIGIN/../nvidia/cu13/lib" in project.run("readelf", "-d", site / f"vecmath/_core{SUFFIX}").stdout
    )


@pytest.mark.rocm
def test_a_rocm_wheel_in_pips_isolated_environment_which_hides_hipgen(project):
    project.copy_example("python-extension")
    site = make_wheel(project, "USE_ROCM=ON", "CMAKE_HIP_ARCHITECTURES=gfx90a", isolated=True)
    assert files_of(site) == {"vecmath/__init__.py", f"vecmath/_core{SUFFIX}"}
    assert python(project, site, "-c", "import vecmath; print(vecmath.backend)") == "rocm"
    assert b"amdgcn-amd-amdhsa--gfx90a" in (site / f"vecmath/_core{SUFFIX}").read_bytes()


@pytest.mark.cxx
def test_a_wheel_is_for_one_backend_and_never_without_its_module(project):
    project.copy_example("python-extension")
    assert "A wheel is for one backend" in make_wheel(project, "USE_CUDA=ON", "USE_ROCM=ON", status=1)
    assert "would hold no extension module" in make_wheel(project, "HIPGEN_WITHOUT=pybind11", status=1)
    assert "pybind11: not found" in project.build("cpu", "HIPGEN_WITHOUT=pybind11")


@pytest.mark.cxx
def test_nanobind_with_bindings_in_two_files_beside_a_program(project):
    ask = "from my_demo.inner._core import twice; print(twice(21))"
    project.write(NANOBIND).build("cpu")
    project.output("src/tool")
    assert python(project, project.root / "build/cpu/python", "-c", ask) == "42"
    assert not list((project.root / "my_demo").rglob("*.so"))

    # In that folder, nanobind is compiled already.
    site = make_wheel(project, "HIPGEN_INSTALL=OFF", build_folder="build/cpu")
    assert files_of(site) == {
        "my_demo/__init__.py",
        "my_demo/inner/__init__.py",
        f"my_demo/inner/_core{SUFFIX}",
    }
    assert python(project, site, "-c", ask) == "42"


@pytest.mark.cxx
def test_a_module_in_plain_c_with_numpy(project):
    module = """
        #include <Python.h>
        #include <numpy/arrayobject.h>
        static PyObject* ramp(PyObject* self, PyObject* none) { return PyArray_Arange(0, 4, 1, NPY_INT); }
        static PyMethodDef methods[] = {{"ramp", ramp, METH_NOARGS, NULL}, {NULL}};
        static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "plain", NULL, -1, methods};
        PyMODINIT_FUNC PyInit_plain(void) { import_array(); return PyModule_Create(&module); }
    """
    assert "module.c:3 needs NumPy" in project.write({"module.c": module}).build(
        "cpu", "HIPGEN_WITHOUT=numpy", status=1
    )
    project.build("cpu", "HIPGEN_WITHOUT=")
    site = project.root / "build/cpu/python"
    assert python(project, site, "-c", "import plain; print(plain.ramp().sum())") == "6"
    assert not any(name.startswith("python") for name in project.needed(site / f"plain{SUFFIX}"))


@pytest.mark.cxx
@pytest.mark.skipif(not sysconfig.get_config_var("Py_ENABLE_SHARED"), reason="needs a shared Python")
def test_a_program_that_embeds_python_links_it(project):
    files = {
        "library/version.cpp": "#include <Python.h>\nconst char* Version() { return Py_GetVersion(); }\n",
        "tools/show.cpp": "#include <cstdio>\nconst char* Version();\nint main() { std::puts(Version()); }\n",
    }
    project.write(files).build("cpu")
    assert project.output("tools/show").split()[0] == sys.version.split()[0]


@pytest.mark.parametrize(
    ("source", "packages", "config", "expected"),
    [
        ("csrc/m.cpp", [], "", ""),
        ("csrc/m.cpp", ["tests"], "", ""),
        ("csrc/m.cpp", ["python/other", "tests"], "", "other"),
        ("csrc/m.cpp", ["src/my_demo", "src/other"], "", "my_demo"),
        ("csrc/m.cpp", ["one", "other"], "", ""),
        ("lib/a/b/csrc/m.cpp", ["lib/a", "lib/a/b", "my_demo"], "", "a.b"),
        ("csrc/m.cpp", ["my_demo"], 'python.packages._core = ""', ""),
    ],
)
def test_the_package_of_a_module(tmp_path, source, packages, config, expected):
    files = {f"{package}/__init__.py": "" for package in packages}
    tree = load(make_tree(tmp_path, {**files, source: MODULE, "hipgen.toml": f'name = "my-demo"\n{config}'}))
    (module,) = place_modules(tree.plan.targets, tree.scan, tree.config).values()
    assert (module.name, module.package) == ("_core", expected)


def test_a_modules_name_may_be_a_define_and_a_setting_must_name_a_module(tmp_path):
    config = 'defines = ["NAME=fast"]\npython.packages.fas = "demo"'
    tree = load(make_tree(tmp_path, {"m.cpp": MODULE.replace("_core", "NAME"), "hipgen.toml": config}))
    with pytest.raises(InputError) as caught:
        place_modules(tree.plan.targets, tree.scan, tree.config)
    assert caught.value.diagnostic.remedy == "did you mean 'fast'?"


@pytest.mark.cxx
def test_modules_of_one_name_are_all_built_with_a_warning(project):
    module = "#include <Python.h>\nPyMODINIT_FUNC PyInit_same() { return nullptr; }\n"
    said = project.write({f"{folder}/m.cpp": module for folder in "abc"}).build("cpu")
    assert "demo.a.m stands for it; no wheel gets demo.b.m, demo.c.m" in said
    built = {path.parent.name for path in project.root.glob(f"build/cpu/**/same{SUFFIX}")}
    assert built == {"python", "demo.b.m", "demo.c.m"}
