import numpy as np
import pytest

from orderlearn.data.datasets.drawing import draw_face, draw_scene
from tests.support.copies import solar_cell, texture

DRAW = {
    "faces": lambda n: draw_face(15 + 7 * n % 60, ("Male", "Female")[n % 2], "European", n, 0),
    "scenes": lambda n: draw_scene(np.random.default_rng(n).uniform(), n),
    "cells": solar_cell,
    "textures": texture,
}


@pytest.fixture(scope="session", params=DRAW)
def look_alikes(request):
    """Forty different pictures of one kind."""
    return [DRAW[request.param](number) for number in range(40)]
