import hashlib
import subprocess
import sys
from io import BytesIO
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import ExifTags, Image

from orderlearn.data.datasets.drawing import draw_face, draw_scene
from orderlearn.data.faces import upright
from orderlearn.data.faces.align import BATCH, TURN_NOTES, align
from orderlearn.data.faces.detect import Face
from orderlearn.data.faces.geometry import TEMPLATE
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.data.images.crops import encode_crop, resize
from orderlearn.data.images.decode import Photo
from orderlearn.data.images.status import Status
from tests.data.images.saving import saved

SETTINGS = AlignSettings(faces=True, size=64)
FACE = draw_face(30, "Female", "European", 1, 1)
OTHER = draw_face(65, "Male", "African", 2, 1)


def crop_of(data, settings=SETTINGS):
    return next(align([(data, False)], settings))


def difference(first, second):
    """In grey levels. Crops of FACE and OTHER differ by over 50."""
    a, b = (np.asarray(Image.open(BytesIO(crop.bytes)), float) for crop in (first, second))
    return abs(a - b).mean()


def turned(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(FACE.transpose(Image.Transpose.ROTATE_90), kind, exif=exif, quality=95)


def scene(size, *placed):
    picture = Image.new("RGB", size, (120, 130, 140))
    for face, side, corner in placed:
        picture.paste(resize(face, side), corner)
    return picture


@pytest.mark.parametrize(("aligned", "faces"), [(True, True), (False, False)])
def test_skipping_detection_only_resizes(aligned, faces):
    data = saved(FACE.resize((200, 180)), "JPEG")
    image = Image.open(BytesIO(data))
    digest = hashlib.sha256(image.tobytes()).hexdigest()[:32]
    (crop,) = align([(data, aligned)], AlignSettings(faces=faces, size=64))
    assert crop[:4] == (Status.OK, "", digest, encode_crop(resize(image, 64)))


def test_skipping_detection_does_not_import_torch():
    script = (
        "import sys; from orderlearn.data.faces.align import align, AlignSettings;"
        "(crop,) = align([(sys.stdin.buffer.read(), True)], AlignSettings(faces=True));"
        "print(crop.status, 'torch' in sys.modules)"
    )
    command, root = [sys.executable, "-c", script], Path(__file__).parents[2]
    output = subprocess.check_output(command, input=saved(FACE), cwd=root)
    assert output.split() == [b"ok", b"False"]


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(saved(FACE.convert("RGBA")), id="alpha"),
        pytest.param(saved(FACE.quantize(), "GIF"), id="palette"),
        pytest.param(saved(FACE.convert("CMYK"), "JPEG", quality=95), id="cmyk"),
        pytest.param(saved(FACE, "HEIF", quality=90), id="heic"),
        pytest.param(turned("JPEG"), id="exif"),
    ],
)
def test_colour_modes_give_nearly_the_clean_crop(data):
    assert difference(crop_of(data), crop_of(saved(FACE))) < 4


def test_grey_modes_give_the_clean_crop():
    grey = FACE.convert("L")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    clean = crop_of(saved(grey.convert("RGB")))
    assert clean.status == Status.OK
    assert crop_of(saved(grey)) == crop_of(saved(deep)) == clean


@pytest.mark.parametrize("angle", [-20, 20])
def test_a_tilted_face_is_set_upright(angle):
    tilted = scene((200, 200), (FACE, 128, (36, 36))).rotate(angle, Image.Resampling.BICUBIC)
    assert difference(crop_of(saved(tilted)), crop_of(saved(FACE))) < 8


def test_aligning_a_tight_crop_changes_little():
    once = crop_of(saved(FACE), AlignSettings(faces=True, size=200))
    twice = crop_of(once.bytes, AlignSettings(faces=True, size=200))
    assert twice.status == Status.OK
    assert difference(once, twice) < 6


def test_the_largest_of_several_faces_is_taken():
    crop = crop_of(saved(scene((330, 200), (FACE, 128, (0, 30)), (OTHER, 200, (130, 0)))))
    assert (crop.status, crop.reason) == (Status.OK, "the largest of 2 faces")
    assert difference(crop, crop_of(saved(OTHER))) < 6


def test_a_small_face_in_a_large_photo_keeps_its_detail():
    crop = crop_of(saved(scene((4000, 3000), (FACE, 128, (3100, 700))), "JPEG", quality=95))
    assert (crop.status, crop.reason) == (Status.OK, "")
    assert difference(crop, crop_of(saved(FACE))) < 4


def faceless():
    rng = np.random.default_rng(0)
    yield from (Image.new("RGB", size, "white") for size in [(1, 1), (2000, 3), (15, 400)])
    yield from (Image.new("RGB", (300, 200), colour) for colour in ("black", "tan"))
    for grain in (8, 24, 64, 256):
        yield resize(Image.fromarray(rng.integers(0, 256, (grain, grain, 3), np.uint8)), 256)
    yield Image.fromarray((np.indices((200, 200)) // 10).sum(0) % 2 == 0)
    yield from (draw_scene(seed / 9, seed) for seed in range(10))


def test_pictures_without_a_face_say_so():
    crops = align(((saved(picture), False) for picture in faceless()), SETTINGS)
    assert {(crop.status, crop.reason) for crop in crops} == {(Status.NO_FACE, "no face found")}


def test_without_a_face_the_crop_is_the_centre_square():
    picture = Image.new("RGB", (300, 100), "red")
    picture.paste("blue", (100, 0, 200, 100))
    assert crop_of(saved(picture)).bytes == encode_crop(Image.new("RGB", (64, 64), "blue"))


def test_results_keep_their_order_and_ignore_their_neighbours():
    files = [saved(FACE), b"text", saved(draw_scene(0, 0)), saved(OTHER.resize((300, 320)))]
    alone = [crop_of(data) for data in files]
    assert [crop.status for crop in alone] == ["ok", "unreadable", "no_face", "ok"]
    assert list(align([(data, False) for data in files * 2], SETTINGS)) == alone * 2


def test_files_are_read_as_needed_and_torch_keeps_its_threads():
    threads, taken = torch.get_num_threads(), count()
    assert len(list(islice(align(((b"", False) for _ in taken), SETTINGS), 3))) == 3
    assert next(taken) == BATCH
    assert torch.get_num_threads() == threads


@pytest.mark.parametrize("face", [FACE, OTHER, scene((640, 480), (FACE, 96, (400, 100)))])
@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_photo_gives_the_upright_crop(face, degrees):
    expected = crop_of(saved(face))._replace(reason=TURN_NOTES[degrees])
    found = crop_of(saved(face.rotate(degrees, expand=True)))
    assert found[:4] == expected[:4]
    mask = Image.new("L", face.size)
    mask.paste(255, expected.box)
    assert found.box == pytest.approx(mask.rotate(degrees, expand=True).getbbox(), abs=1)


@pytest.mark.parametrize(
    ("score", "flipped", "turn"), [(0.97, 0, 180), (0.995, 1, 180), (0.995, 0.9, 0), (0.9995, 1, 0)]
)
def test_only_a_doubtful_face_is_replaced_by_a_turned_one(score, flipped, turn, monkeypatch):
    monkeypatch.setattr(upright, "score_upside_down", lambda *_: flipped)

    def detect(photo, passes=None):
        scores = {0: [score], 180: [0.9999]}.get(photo.turn, [])
        return [Face(TEMPLATE * 100, each) for each in scores]

    monkeypatch.setattr(upright, "detect", detect)
    assert upright.find_upright(Photo(saved(FACE)))[0].turn == turn


def test_further_pages_are_noted():
    crop = crop_of(saved(FACE.copy(), "TIFF", save_all=True, append_images=[OTHER.copy()]))
    assert crop == crop_of(saved(FACE))._replace(reason="the first of 2 pages or frames")
