import pytest


@pytest.fixture(autouse=True)
def no_mirror(request, monkeypatch):
    """Only the real-data checks may see the user's datasets."""
    if not request.node.get_closest_marker("real_data"):
        monkeypatch.delenv("ORDERLEARN_MIRROR", raising=False)


@pytest.fixture(autouse=True, scope="session")
def temporary_cache(tmp_path_factory):
    """Keep tests, their fixtures and their subprocesses away from the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ORDERLEARN_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("ORDERLEARN_CACHE_GB", raising=False)
        yield


@pytest.fixture(autouse=True)
def empty_cache(temporary_cache, tmp_path_factory, monkeypatch):
    """Give each test a cache of its own, so that no result depends on the tests before it."""
    monkeypatch.setenv("ORDERLEARN_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    from tests.support.language import random_model

    return random_model("clip", tmp_path_factory.mktemp("clip"))
