import numpy as np
import torch

from orderlearn.data.datasets.drawing import draw_scene
from orderlearn.data.images.crops import decode_crop, encode_crop
from orderlearn.data.images.degrade import degraded
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.training.inputs import Inputs
from tests.support.features import PREPROCESSING


def test_a_degraded_view_stands_in_for_its_own_image_and_only_in_training():
    encoder = EncoderSettings(encoder="small", degrade_every=4)
    features, rows = np.arange(1.0, 11)[:, None], np.tile(np.arange(10), 100)
    views = -features[encoder.degraded_rows(10)]
    inputs = Inputs(PREPROCESSING.model_copy(update={"encoder": encoder}), features, views)
    torch.manual_seed(0)
    assert set(inputs.batch(rows, augmented=True).flatten().tolist()) == {*range(1, 11), -1, -5, -9}
    assert inputs.batch(rows, augmented=True).abs().equal(inputs.batch(rows))


def test_a_degraded_view_is_another_picture_of_the_same_size_and_always_the_same():
    crop = encode_crop(draw_scene(0.5, 0).resize((64, 64)))
    before, after = (np.asarray(decode_crop(c, 64), float) for c in (crop, degraded(crop)))
    assert degraded(crop) == degraded(crop)
    assert np.abs(after - before[:, ::-1]).mean() > 2
    assert np.corrcoef(after.mean(2).ravel(), before[:, ::-1].mean(2).ravel())[0, 1] > 0.8
