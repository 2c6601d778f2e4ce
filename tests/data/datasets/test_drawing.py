from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from orderlearn.data.datasets.drawing import draw_face, draw_scene
from orderlearn.data.faces.align import align
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.data.images.crops import encode_crop
from orderlearn.data.images.status import Status

GENDERS, RACES = ("Male", "Female"), ("African", "Asian", "European")


def aligned_faces(count, old_print=False):
    ages = np.arange(count) * 37 % 81
    faces = (
        draw_face(age, GENDERS[i % 2], RACES[i % 3], i, 0, old_print=old_print)
        for i, age in enumerate(ages.tolist())
    )
    files = ((encode_crop(face), False) for face in faces)
    return ages, list(align(files, AlignSettings(faces=True, size=64)))


def held_out_error(images, labels):
    """Of ridge regression on the pixels, fitted to the first three quarters."""
    pixels = np.array([np.asarray(image, float).ravel() for image in images])
    pixels /= pixels.mean(1, keepdims=True)
    cut = len(labels) * 3 // 4
    pixels -= pixels[:cut].mean(0)
    kernel, mean = pixels @ pixels[:cut].T, labels[:cut].mean()
    weights = np.linalg.solve(kernel[:cut] + 10 * np.eye(cut), labels[:cut] - mean)
    return abs(kernel[cut:] @ weights + mean - labels[cut:]).mean()


@pytest.fixture(scope="module")
def faces():
    return aligned_faces(120)


def test_a_face_depends_on_every_argument_and_nothing_else():
    arguments = [30, "Male", "Asian", 1, 1]
    face = draw_face(*arguments)
    assert (face.mode, face.size) == ("RGB", (128, 128))
    assert face.tobytes() == draw_face(*arguments).tobytes()
    for place, other in enumerate([31, "Female", "African", 2, 2]):
        changed = [*arguments[:place], other, *arguments[place + 1 :]]
        assert face.tobytes() != draw_face(*changed).tobytes()


def test_the_detector_finds_drawn_faces(faces):
    for _, crops in (faces, aligned_faces(36, old_print=True)):
        assert np.mean([crop.status == Status.OK for crop in crops]) >= 0.97


def test_age_shows_in_the_aligned_crop(faces):
    ages, crops = faces
    # Guessing the mean is 20 years off.
    assert held_out_error([Image.open(BytesIO(crop.bytes)) for crop in crops], ages) < 5


def test_an_old_print_has_one_hue():
    pixels = np.asarray(draw_face(5, "Female", "European", 0, 0, old_print=True), float)
    assert np.corrcoef(pixels.reshape(-1, 3).T).min() > 0.99


def test_a_scene_depends_on_its_score_and_seed():
    drawn = [draw_scene(*pair).tobytes() for pair in [(0.5, 1), (0.5, 1), (0.6, 1), (0.5, 2)]]
    assert drawn[0] == drawn[1]
    assert len(set(drawn)) == 3


def test_the_score_shows_in_a_scene():
    scores = np.random.default_rng(0).random(120)
    scenes = [draw_scene(score, seed).reduce(4) for seed, score in enumerate(scores.tolist())]
    assert held_out_error(scenes, scores) < 0.1  # guessing the mean is 0.25 off
