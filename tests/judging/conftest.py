import pytest

from orderlearn.api.judging import opened
from tests.support.votes import draw_fruit


@pytest.fixture
def files(tmp_path):
    return draw_fruit(tmp_path / "fruit", 20)


@pytest.fixture
def session(files, tmp_path):
    with opened(tmp_path / "fruit", tmp_path / "pairs.csv") as session:
        yield session
