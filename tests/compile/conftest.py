import shlex

import pytest
from support import hipgen, make_tree, run


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """The environment that keeps toolkits and translations out of the user's cache folder."""
    folder = tmp_path_factory.mktemp("cache")
    return {"HIPGEN_CACHE_DIR": str(folder), "CCACHE_DIR": str(folder / "ccache")}


@pytest.fixture(scope="session")
def environment(tmp_path_factory, cache):
    printed = hipgen("env", "--arch", "gfx90a", cwd=tmp_path_factory.mktemp("empty"), env=cache).stdout
    return cache | dict(word.split("=", 1) for word in shlex.split(printed) if word != "export")


@pytest.fixture
def shell(tmp_path, environment):
    def run_line(line, files=(), status=0):
        make_tree(tmp_path, dict(files))
        return run("sh", "-ec", line, cwd=tmp_path, env=environment, status=status)

    return run_line
