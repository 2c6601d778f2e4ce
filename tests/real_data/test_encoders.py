"""Pretrained encoders against their own preprocessing and padding."""

import numpy as np
import pytest
import torch
import transformers
from torch.nn.functional import cosine_similarity

from orderlearn.data.datasets.drawing import draw_face
from orderlearn.data.images.crops import decode_crop, encode_crop
from orderlearn.encoders.frozen import FrozenEncoder
from orderlearn.encoders.settings import DEFAULT_ENCODER, EncoderSettings
from orderlearn.methods.language.tower import TextTower

pytestmark = pytest.mark.real_data


@torch.no_grad()
def test_the_default_encoder_agrees_with_its_own_processor():
    faces = (draw_face(age, "Female", "Asian", age, 0) for age in (5, 30, 60))
    crops = [encode_crop(face.resize((224, 224))) for face in faces]
    stock = transformers.AutoModel.from_pretrained(DEFAULT_ENCODER)
    batch = transformers.AutoProcessor.from_pretrained(DEFAULT_ENCODER)(
        images=[decode_crop(crop, 224) for crop in crops],
        text=["a 25 year old person."],
        padding="max_length",
        max_length=64,
        return_tensors="pt",
    )
    expected = stock(**batch)
    ours = FrozenEncoder(EncoderSettings(encoder=DEFAULT_ENCODER, int8=True))(crops)[:, -768:]
    assert (
        cosine_similarity(torch.tensor(ours.astype(np.float32)), expected.image_embeds).min() > 0.99
    )
    tower = TextTower(DEFAULT_ENCODER)
    torch.testing.assert_close(
        tower(*tower.read(["A 25 year old Person."])[:2]), expected.text_embeds
    )
