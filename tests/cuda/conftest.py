"""These tests need a GPU, and are skipped without one."""

import pytest
import torch

from tests.cuda.tables import draw_portraits, draw_scenes


@pytest.fixture(scope="module", autouse=True)
def gpu():
    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA GPU")


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    return draw_scenes(tmp_path_factory.mktemp("scenes"), range(210))


@pytest.fixture(scope="module")
def portraits(tmp_path_factory):
    return draw_portraits(tmp_path_factory.mktemp("portraits"), range(210))
