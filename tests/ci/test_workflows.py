"""The workflows pass each service's own checker, and their commands run."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest
import yaml
from support import PATH, REPOSITORY, make_tree, run

from hipgen.cli import main
from hipgen.matrix.workflow import requirement_of

FOLDER = "-my 'gpu' libs & more: é𝄞"
TEXT = 'a b\'; touch injected; "`touch injected`" \\ # {x}: *é𝄞'
TREE = {
    "k.cu": "__global__ void k(int* p) { *p = __shfl_sync(~0u, 1u << threadIdx.x, 0); }\n",
    "a_test.cc": "int main() { return 0; }\n",
}
AWKWARD = f"""
[matrix]
requirement = {json.dumps(TEXT, ensure_ascii=False)}
[[matrix.include]]
backend = "cuda"
gpu = true
runner = ["self-hosted", {json.dumps(TEXT, ensure_ascii=False)}]
variables = [{json.dumps("X=" + TEXT, ensure_ascii=False)}]
"""
WITH_HIPGEN = {"PATH": os.pathsep.join([str(Path(sys.executable).parent), PATH])}


@pytest.fixture
def printed(capsys):
    def matrix(*arguments):
        capsys.readouterr()
        assert main(["matrix", *map(str, arguments)]) == 0
        return capsys.readouterr().out

    return matrix


def project(root, folder, config, files=TREE):
    run("git", "init", cwd=root)
    make_tree(root / folder, files | {"hipgen.toml": 'name = "demo"\n' + config})
    assert main(["configure", str(root / folder)]) == 0
    return root / folder


def shell(script, root, env, status=0):
    """As both services run a script."""
    return run("bash", "-eo", "pipefail", "-c", script, cwd=root, env=WITH_HIPGEN | env, status=status)


def step(workflow, job, name):
    return next(step for step in workflow["jobs"][job]["steps"] if step.get("name") == name)


def step_environment(workflow, step, entry):
    values = workflow["env"] | step.get("env", {})
    return {
        key: re.sub(r"\${{ matrix\.(\w+) }}", lambda m: entry[m[1]], value) for key, value in values.items()
    }


@pytest.mark.parametrize("folder, config", [(".", ""), (FOLDER, AWKWARD)], ids=["plain", "awkward"])
def test_github_passes_actionlint(tmp_path, printed, tool, folder, config):
    text = printed(project(tmp_path, folder, config), "--workflow")
    make_tree(tmp_path, {".github/workflows/build.yml": text})
    run(tool("actionlint"), "-shellcheck", tool("shellcheck"), cwd=tmp_path)
    used = re.findall(r"matrix\.(\w+) }}", text)
    assert used and set(used) - {"matrix"} <= json.loads(printed(tmp_path / folder))["include"][0].keys()


def test_our_own_workflow_passes_actionlint(tool):
    files = list((REPOSITORY / ".github/workflows").iterdir())
    run(tool("actionlint"), "-shellcheck", tool("shellcheck"), *files, cwd=REPOSITORY)


def test_gitlab_passes_its_schema(tmp_path, printed):
    plain, awkward = project(tmp_path, "plain", ""), project(tmp_path, FOLDER, AWKWARD)
    files = {
        "plain.yml": printed(plain, "--format", "gitlab", "--workflow"),
        "awkward.yml": printed(awkward, "--format", "gitlab", "--workflow"),
        # The schema does not look inside a hidden job.
        "matrix.yml": printed(plain, "--format", "gitlab").replace(".hipgen-matrix:", "job:\n  script: make"),
    }
    files["templates.yml"] = files["awkward.yml"].replace(".hipgen-", "hipgen-")
    make_tree(tmp_path, files)
    run(
        sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.gitlab-ci", *files, cwd=tmp_path
    )


def test_text_stays_text(tmp_path, printed):
    root = project(tmp_path, FOLDER, AWKWARD)
    github = yaml.safe_load(printed(root, "--workflow"))
    gitlab = yaml.safe_load(printed(root, "--workflow", "--format", "gitlab"))
    entry, job = json.loads(printed(root))["include"][-1], gitlab["demo cuda-13.0-gpu"]
    assert entry["runner"] == job["tags"] == ["self-hosted", TEXT]

    build = step(github, "build", "Build")
    for script, env in [
        (build["run"], step_environment(github, build, entry)),
        (gitlab[".hipgen-demo-build"]["script"][0], gitlab[".hipgen-demo"]["variables"] | job["variables"]),
    ]:
        assert env["HIPGEN_REQUIREMENT"] == TEXT
        echo = "ccache() { :; }; hipgen() { printf '%s\\n' \"$@\"; }\n"
        words = shell(echo + script, tmp_path, env).stdout.splitlines()
        assert words[:2] == ["build", f"./{FOLDER}"] and f"-DX={TEXT}" in words
    assert not (tmp_path / "injected").exists()


def test_a_folder_that_a_service_would_expand_is_refused(tmp_path, capsys):
    run("git", "init", cwd=tmp_path)
    assert main(["matrix", str(make_tree(tmp_path / "${{ x }}", TREE)), "--workflow"]) == 2
    assert "[unbuildable-name]" in capsys.readouterr().err


def test_the_github_check_job_runs(tmp_path, printed, published):
    (tmp_path / "user").mkdir()
    root = project(tmp_path / "user", "sub", "", TREE | {"w.cu": "#include <cutlass/cutlass.h>\n"})
    workflow = yaml.safe_load(printed(root, "--workflow"))
    scripts = [step["run"] for step in workflow["jobs"]["check"]["steps"] if "run" in step]
    env = workflow["env"] | {name: str(tmp_path / name) for name in ("GITHUB_PATH", "GITHUB_OUTPUT")}
    assert env["HIPGEN_REQUIREMENT"] == "${{ vars.HIPGEN_REQUIREMENT }}"
    assert "Set the CI variable" in shell(scripts[0], root.parent, env | {"HIPGEN_REQUIREMENT": ""}, 1).stderr

    env |= {"HIPGEN_REQUIREMENT": f"git+{published.as_uri()}@v1", "TMPDIR": str(tmp_path)}
    shell(scripts[0], root.parent, env)
    env["PATH"] = (tmp_path / "GITHUB_PATH").read_text().strip() + os.pathsep + os.defpath
    for script in scripts[1:]:
        shell(script, root.parent, env)
    assert (tmp_path / "GITHUB_OUTPUT").read_text() == "matrix=" + printed(root)
    result = json.loads((root.parent / "hipgen.sarif").read_text())["runs"][0]["results"][0]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "sub/w.cu"


def test_a_job_installs_the_pytorch_of_its_toolkit(tmp_path, printed):
    root = project(tmp_path, "sub", "", TREE | {"k.cu": "#include <ATen/ATen.h>\n" + TREE["k.cu"]})
    github = yaml.safe_load(printed(root, "--workflow"))
    gitlab = yaml.safe_load(printed(root, "--workflow", "--format", "gitlab"))
    entries = {job["torch_build"]: job for job in json.loads(printed(root))["include"]}
    assert list(entries) == ["", "cu130", "rocm6.4"]
    assert gitlab["demo rocm-6.4"]["variables"]["TORCH_BUILD"] == "rocm6.4"
    assert entries["rocm6.4"]["image"].endswith("-complete")
    install = step(github, "build", "Install hipgen")

    def installed(build, index, status=0):
        pip_that_prints = 'python3() { mkdir "$3/bin"; ln -s "$(type -P echo)" "$3/bin/pip"; }\n'
        env = {"TORCH_INDEX": index, "TMPDIR": str(tmp_path), "GITHUB_PATH": os.devnull}
        env = step_environment(github, install, entries[build]) | env
        return shell(pip_that_prints + install["run"], tmp_path, env, status)

    assert (
        "--index-url https://example.org/rocm6.4 torch" in installed("rocm6.4", "https://example.org/").stdout
    )
    assert "Set the CI variable TORCH_INDEX" in installed("rocm6.4", "", status=1).stderr
    assert installed("cu130", "").stdout.endswith("install --quiet torch\n")


def test_the_gitlab_check_job_notices_drift(tmp_path, printed):
    root = project(tmp_path, "sub", "")
    workflow = yaml.safe_load(printed(root, "--workflow", "--format", "gitlab"))
    script, env = "\n".join(workflow["demo check"]["script"]), workflow[".hipgen-demo"]["variables"]
    shell(script, tmp_path, env)
    make_tree(root, {"blas.cu": "#include <cublas_v2.h>\n"})
    assert "[out-of-date]" in shell(script, tmp_path, env, status=1).stderr
    assert main(["configure", str(root)]) == 0
    assert "The jobs have changed" in shell(script, tmp_path, env, status=1).stderr


@pytest.mark.parametrize(
    "backend, proof",
    [
        pytest.param("cpu", "100% tests passed", marks=pytest.mark.cxx),
        pytest.param("cuda", "Building CUDA object", marks=pytest.mark.cuda),
        pytest.param("rocm", "Building HIP object", marks=pytest.mark.rocm),
    ],
)
def test_the_build_job_of_each_backend_runs(tmp_path, printed, tool, backend, proof):
    tool("ccache")
    root = project(tmp_path, "sub project", 'rocm.architectures = ["gfx90a"]')
    workflow = yaml.safe_load(printed(root, "--workflow"))
    entry = next(job for job in json.loads(printed(root))["include"] if job["backend"] == backend)
    build = step(workflow, "build", "Build")
    assert proof in shell(build["run"], tmp_path, step_environment(workflow, build, entry)).stdout
    assert list((tmp_path / "build/ccache").glob("?/?/*R"))

    gitlab = yaml.safe_load(printed(root, "--workflow", "--format", "gitlab"))
    assert gitlab[".hipgen-demo-build"]["script"] == [build["run"]]
    assert shlex.split(gitlab[f"demo {entry['name']}"]["variables"]["ARGUMENTS"])[:2] == [
        "--backend",
        backend,
    ]


@pytest.mark.parametrize(
    "url, more, expected",
    [
        ("https://example.org/h.git", {}, "git+https://example.org/h.git@abc"),
        ("ssh://git@example.org/h", {"subdirectory": "x"}, "git+ssh://git@example.org/h@abc#subdirectory=x"),
        ("https://token@example.org/h.git", {}, ""),
        ("file:///home/me/hipgen", {}, ""),
        ("https://example.org/h.whl", {"vcs_info": None}, ""),
    ],
)
def test_the_default_requirement_is_the_installed_commit(url, more, expected):
    record = {"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc"}} | more
    assert requirement_of(json.dumps(record)) == expected
