import pytest


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """The environment that keeps toolkits and translations out of the user's cache folder."""
    folder = tmp_path_factory.mktemp("cache")
    return {"HIPGEN_CACHE_DIR": str(folder), "CCACHE_DIR": str(folder / "ccache")}
