import pytest


@pytest.fixture(autouse=True)
def no_mirror(request, monkeypatch):
    """Only the real-data checks may see the user's datasets."""
    if not request.node.get_closest_marker("real_data"):
        monkeypatch.delenv("ORDERLEARN_MIRROR", raising=False)


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    from tests.support.language import random_model

    return random_model("clip", tmp_path_factory.mktemp("clip"))
