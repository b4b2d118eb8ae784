import json
import shlex

import pytest
import yaml
from support import make_tree

from hipgen.catalog import architectures
from hipgen.cli import main
from hipgen.matrix import toolkits
from hipgen.settings import Config
from hipgen.settings.libraries import load_catalog
from hipgen.settings.model import Settings

KERNEL = {"k.cu": "__global__ void k() {}\n"}
TREE = KERNEL | {"a_test.cc": "int main() { return 0; }\n"}


@pytest.fixture
def matrix(tmp_path, capsys):
    def run(config="", files=TREE, *arguments, status=0):
        make_tree(tmp_path, files | {"hipgen.toml": config})
        assert main(["matrix", str(tmp_path), *arguments]) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def jobs(matrix):
    return lambda *arguments: {job["name"]: job for job in json.loads(matrix(*arguments).out)["include"]}


def test_one_line_with_a_job_for_each_backend(matrix, tmp_path):
    output = matrix()
    assert output.out.count("\n") == 1 and output.out.startswith('{"include": [{"backend": ')
    fields = ("backend", "preset", "version", "architectures", "image", "test")
    assert [tuple(map(job.get, fields)) for job in json.loads(output.out)["include"]] == [
        ("cpu", "cpu", "", "", "ubuntu:24.04", True),
        ("cuda", "cuda", "13.0", "75", "nvidia/cuda:13.0.2-devel-ubuntu24.04", False),
        ("rocm", "rocm", "6.4", "gfx90a;gfx1030", "rocm/dev-ubuntu-24.04:6.4.4", False),
    ]
    assert not output.err and not (tmp_path / "build").exists()


@pytest.mark.parametrize(
    "files, names",
    [
        ({"a.cc": "int a() { return 0; }"}, ["cpu"]),
        (KERNEL, ["cuda-13.0", "rocm-6.4"]),
        ({"k.hip": "__global__ void k() {}"}, ["rocm-6.4"]),
    ],
)
def test_only_backends_with_targets_get_a_job(jobs, files, names):
    found = jobs("", files)
    assert list(found) == names and not any(job["test"] for job in found.values())


def test_images_and_packages_have_the_libraries_of_the_tree(jobs):
    files = {
        "conv_cudnn.cc": "#include <cudnn.h>\n",
        "sort.cu": "#include <thrust/sort.h>\n",
        "a_test.cc": "#include <gtest/gtest.h>\nTEST(A, B) {}\n",
    }
    found = jobs('matrix.cuda = ["13", "11.8"]\nmatrix.packages = ["zlib1g-dev"]', files)
    assert [job["image"] for job in found.values()] == [
        "ubuntu:24.04",
        "nvidia/cuda:13.0.2-cudnn-devel-ubuntu24.04",
        "nvidia/cuda:11.8.0-cudnn8-devel-ubuntu22.04",
        "rocm/dev-ubuntu-24.04:6.4.4-complete",
    ]
    assert {job["packages"] for job in found.values()} == {"libgtest-dev zlib1g-dev"}


@pytest.mark.parametrize(
    "config, expected",
    [
        ('cuda.architectures = ["V100", "H100"]', {"cuda-12.9": "70;90"}),
        ('cuda.architectures = ["sm_35", "sm_90", "sm_120"]', {"cuda-13.0": "90;120", "cuda-11.8": "35"}),
        ('cuda.architectures = ["native"]', {"cuda-13.0": "75"}),
        ('rocm.architectures = ["780M", "MI355X"]', {"rocm-7.2": "gfx1103;gfx950"}),
        ('rocm.architectures = ["gfx1250"]', {"rocm-7.2": "gfx1250"}),
        ('rocm.architectures = ["gfx90a:xnack+"]', {"rocm-6.4": "gfx90a:xnack+"}),
        (
            'cuda.architectures = ["sm_60", "sm_90"]\nmatrix.cuda = ["13.0", "12.6.2"]',
            {"cuda-13.0": "90", "cuda-12.6": "60;90"},
        ),
    ],
)
def test_toolkits_fit_the_architectures(jobs, config, expected):
    found = {name: job["architectures"] for name, job in jobs(config).items() if config[:4] in name}
    assert found == expected


def test_toolkits_fit_the_libraries(jobs):
    assert "cuda-12.8" in jobs("", {"k.cu": "#include <nvToolsExt.h>\n"})


def test_jobs_are_added_and_dropped(jobs):
    found = jobs("""
        [matrix]
        cuda = ["13.0", "12.9", "12.6"]
        exclude = [{ backend = "cuda", version = "12" }, { backend = "rocm" }]
        include = [
          { backend = "cpu", variables = ["CMAKE_CXX_FLAGS=-O1 -g"] },
          { backend = "rocm", version = "7.1", runner = ["self-hosted", "amd"], gpu = true },
          { backend = "zluda" },
          { backend = "hip-nvidia", image = "example/hip:1", architectures = ["H100"] },
          { backend = "cuda", version = "13.0" },
        ]""")
    assert {name: shlex.split(job["arguments"])[1:] for name, job in found.items()} == {
        "cpu": ["cpu", "--test"],
        "cuda-13.0": ["cuda", "--arch", "75"],
        "cpu-2": ["cpu", "-DCMAKE_CXX_FLAGS=-O1 -g", "--test"],
        "rocm-7.1-gpu": ["rocm", "--arch", "native", "-DHIPGEN_REQUIRE_GPU=ON", "--test"],
        "zluda-13.0": ["zluda", "--arch", "80-virtual"],
        "hip-nvidia": ["hip-nvidia", "--arch", "90"],
    }
    assert found["rocm-7.1-gpu"]["runner"] == ["self-hosted", "amd"]
    assert "/dev/kfd" in found["rocm-7.1-gpu"]["options"]
    assert (found["hip-nvidia"]["backend"], found["hip-nvidia"]["image"]) == ("rocm", "example/hip:1")


@pytest.mark.parametrize(
    "config, complaint",
    [
        ('matrix.cuda = ["9.0"]', "'matrix.cuda' names CUDA 9.0, for which hipgen knows no image"),
        ('matrix.cuda = ["13.0"]\ncuda.architectures = ["sm_60"]', "13.0, which cannot build sm_60"),
        ('matrix.rocm = ["6.4"]\nrocm.architectures = ["gfx90a", "gfx950"]', "ROCm 7.2 builds gfx950"),
        ('matrix.cuda = ["11.8"]\nstandard = 20', "which has no C++20"),
        ('matrix.include = [{ backend = "hip-nvidia" }]', "lacks 'image'"),
        ('matrix.include = [{ backend = "cuda", gpu = true }]', "needs 'runner'"),
        ('matrix.include = [{ backend = "cuda", architectures = ["gfx90a"] }]', 'use backend = "rocm"'),
        ('matrix.include = [{ backend = "cpu", version = "1" }]', "does not apply to the CPU"),
        ('matrix.include = [{ backend = "cpu", image = "a b" }]', "name a container image"),
        ('matrix.packages = ["-o", "x"]', "as apt does"),
        ('matrix.requirement = "${{ secrets.X }}"', "do not pass '$' on as text"),
        (
            'matrix.exclude = [{ backend = "cpu" }, { backend = "cuda" }, { backend = "rocm" }]',
            "drops every job",
        ),
    ],
)
def test_what_cannot_work_is_refused(matrix, config, complaint):
    output = matrix(config, status=2)
    assert output.err.startswith("hipgen.toml") and complaint in output.err and not output.out


def test_an_empty_tree_has_no_matrix(matrix):
    assert "nothing to build" in matrix("", {}, status=2).err


def test_warnings_leave_the_output_whole(matrix):
    config = 'matrix.exclude = [{ backend = "cuda", version = "12" }]\n'
    config += 'libraries.zstd = { headers = ["zstd.h"], files = ["zstd"] }'
    output = matrix(config, TREE | {"z.cc": "#include <zstd.h>\n"})
    assert "matches no job" in output.err and "z.cc:1: warning: no job installs zstd" in output.err
    assert len(json.loads(output.out)["include"]) == 3


def test_the_gitlab_form_holds_only_strings(matrix):
    entries = yaml.safe_load(matrix("", TREE, "--format", "gitlab").out)[".hipgen-matrix"]["parallel"]
    assert [entry["BACKEND"] for entry in entries["matrix"]] == ["cpu", "cuda", "rocm"]
    assert all(isinstance(value, str) for entry in entries["matrix"] for value in entry.values())


@pytest.mark.parametrize("service, most", [("github", 256), ("gitlab", 200)])
@pytest.mark.parametrize("flags", [[], ["--workflow"]], ids=["matrix", "workflow"])
def test_the_limit_on_jobs(matrix, service, most, flags):
    added = [f'[[matrix.include]]\nbackend = "cpu"\nvariables = ["N={n}"]\n' for n in range(most - 2)]
    matrix("".join(added[1:]), TREE, "--format", service, *flags)
    refusal = matrix("".join(added), TREE, "--format", service, *flags, status=2).err
    assert f"has {most + 1} jobs" in refusal


@pytest.mark.parametrize("service, length", [("github", 600_000), ("gitlab", 230)])
def test_the_limits_on_size(matrix, service, length):
    config = f'[[matrix.include]]\nbackend = "cpu"\nvariables = ["N={"x" * length}"]\n'
    assert "[matrix-limit]" in matrix(config, TREE, "--format", service, status=2).err


def test_the_data_covers_every_library_and_device():
    records = load_catalog(Config(Settings())).records
    assert toolkits.library_packages().keys() == {key for key in records if "cpu" in records[key].backends}
    in_every_image = {"hip", "hiprtc", "roctx", "nvml_layer", "jit_link_layer"}
    of_rocm = {key for key in records if records[key].backends == ("rocm",)}
    assert set(toolkits.toolkit("rocm").variant_for) == of_rocm - in_every_image | {"torch"}
    for target in architectures.devices():
        vendor, name = architectures.resolve(target)
        assert any(toolkits.builds(release, name) for release in toolkits.toolkit(vendor).releases), target


def test_packages_are_those_of_the_images_ubuntu(jobs):
    found = jobs(
        'matrix.cuda = ["12.4", "13.0"]', {"m.cu": "#include <nanobind/nanobind.h>\nNB_MODULE(m, m) {}\n"}
    )
    older, newer = found["cuda-12.4"], found["cuda-13.0"]
    assert (older["image"][-5:], older["packages"], older["wheels"]) == ("22.04", "python3-dev", "nanobind")
    assert (newer["packages"], newer["wheels"]) == ("nanobind-dev python3-dev", "")


@pytest.mark.parametrize("header, ubuntu", [("catch.hpp", "24.04"), ("catch_test_macros.hpp", "22.04")])
def test_a_version_of_a_library_that_an_image_lacks_is_named(matrix, header, ubuntu):
    files = {"a_test.cu": f"#include <catch2/{header}>\nint main() {{}}\n"}
    warnings = matrix('matrix.cuda = ["12.4"]', files).err.splitlines()
    assert warnings and all(ubuntu in line and line.endswith("[no-package]") for line in warnings)
