import shutil

import numpy as np
import pytest
import torch
import transformers
from torch.nn.functional import normalize

import orderlearn
from orderlearn.data.datasets.drawing import draw_scene
from orderlearn.data.images.crops import encode_crop
from orderlearn.encoders.pixels import centre_pixels
from orderlearn.encoders.registry import create_encoder
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.methods.language.methods import L2rclip
from orderlearn.methods.language.tower import TextTower
from orderlearn.training.inputs import Inputs
from tests.support import features
from tests.support.features import PREPROCESSING, error, made_up, predictions
from tests.support.language import random_model

pytestmark = pytest.mark.slow

QUICK = {
    "dropout": 0,
    "width": 32,
    "epochs": 60,
    "lr": 1e-2,
    "prompt_lr": 3e-3,
    "tower_steps": None,
    "prompt_epochs": 20,
}


def on(model, features, **encoder):
    settings = EncoderSettings(encoder=model, size=32, **encoder)
    return Inputs(PREPROCESSING.model_copy(update={"encoder": settings}), features)


def trained(clip, **settings):
    """On features whose last 32, the pooled output, turn with the label."""
    inputs, fold = made_up()
    angles = (inputs.data[:, :1] - 30) / 10 + np.arange(32, dtype=np.float32)
    inputs = on(clip, np.hstack([inputs.data, np.cos(angles)]))
    network = features.trained(settings.pop("method", "l2rclip"), inputs, fold, **QUICK | settings)
    return network, inputs, fold


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "ordinalclip"},
        {"method": "l2rclip_i"},
        *({"ablation": name} for name in (None, "no_context", "mlp")),
        # These cannot order a random tower's features, so the image side has more to learn.
        {"ablation": "no_rankformer", "prompt_lr": 1e-4, "epochs": 400},
        {"ablation": "no_cop", "prompt_lr": 1e-4, "epochs": 200},
    ],
)
def test_each_learns(clip, settings):
    assert error(predictions(*trained(clip, **settings))) < 1.5  # the median gives 5


def test_l2rclip_orders_the_rank_features(clip):
    before, after = (trained(clip, method=m)[0].card.ordinality for m in ("zero_shot", "l2rclip"))
    assert after["all"] > before["all"] + 5


@pytest.mark.parametrize("kind", ["clip", "siglip"])
def test_zero_shot_has_the_library_s_own_image_features(kind, tmp_path):
    model = random_model(kind, tmp_path)
    settings = EncoderSettings(encoder=model, size=32)
    pixels = centre_pixels([encode_crop(draw_scene(s / 9, s)) for s in range(10)], settings)
    encoder, stock = create_encoder(settings), transformers.AutoModel.from_pretrained(model)
    inputs = on(model, encoder(pixels).detach().numpy())
    network = features.trained("zero_shot", inputs, made_up(10)[1])
    theirs = stock.get_image_features((pixels - encoder.mean) / encoder.std).pooler_output
    torch.testing.assert_close(network.extract(inputs, np.arange(10)), normalize(theirs))
    assert network.scale == stock.logit_scale.exp()


@pytest.mark.parametrize(("method", "sentences"), [("l2rclip", 5), ("ordinalclip", 21)])
def test_the_tower_takes_its_steps_on_few_sentences(clip, monkeypatch, method, sentences):
    sizes, call = [], TextTower.__call__

    def counted(tower, ids, embeddings):
        sizes.append(len(ids))
        return call(tower, ids, embeddings)

    monkeypatch.setattr(TextTower, "__call__", counted)
    trained(clip, method=method, epochs=2, prompt_epochs=2, tower_steps=4, tower_ranks=5)
    assert sizes == [*[sentences] * 4, 21]  # The last call gives the finished rank features.


def test_the_model_of_stage_1_stays_within_the_finished_one(clip):
    short, inputs, fold = trained(clip, epochs=1)
    long, rows = trained(clip, epochs=30)[0], fold["row"].to_numpy()
    first, second = short.outcomes(inputs, rows), long.outcomes(inputs, rows)
    np.testing.assert_array_equal(first.stage_1, second.stage_1)
    assert not np.allclose(second.values, second.stage_1, atol=0.1)
    long.card = long.card.with_changes(stage=1)
    np.testing.assert_array_equal(long.outcomes(inputs, rows).values, second.stage_1)


def test_a_saved_model_needs_no_text_tower(clip, tmp_path):
    copy = shutil.copytree(clip, tmp_path / "clip")
    network, inputs, fold = trained(str(copy), epochs=1, prompt_epochs=1)
    network.save(tmp_path / "model")
    shutil.rmtree(copy)
    again = L2rclip.load(tmp_path / "model")
    assert predictions(again, inputs, fold).equals(predictions(network, inputs, fold))


@pytest.mark.parametrize("end_to_end", [False, True])
def test_fit_takes_named_grades_and_a_template(clip, tmp_path, end_to_end):
    grades = ("low", "mid", "top")
    for number in range(90):
        (folder := tmp_path / "fruit" / grades[number % 3]).mkdir(parents=True, exist_ok=True)
        draw_scene(number % 3 / 2, number).save(folder / f"{number}.jpg")
    options = {"encoder": clip, "size": 32, "order": grades, "end_to_end": end_to_end, "lr": 3e-3}
    model = orderlearn.fit(
        tmp_path / "fruit", tmp_path / "m", method="l2rclip", template="{} quality.", **options
    )
    assert model.scores["validation"]["mae"] < 0.3
    found = orderlearn.load(tmp_path / "m").predict(tmp_path / "fruit/top")
    assert found["estimate"].mode().tolist() == ["top"]


def test_the_prior_is_that_of_the_training_labels(clip):
    plain, inputs, fold = trained(clip, method="zero_shot")
    skewed = fold[(fold["label"] < 25) | (fold.index % 10 == 0)]
    network = features.trained("zero_shot", inputs, skewed, prior=True)
    counts = skewed.query("side == 'train'")["label"].value_counts(normalize=True)
    assert np.exp(network.card.log_prior[0]) == pytest.approx(counts[20], rel=0.1)
    means = [predictions(model, inputs, fold)["score"].mean() for model in (network, plain)]
    assert means[0] < means[1] and not plain.card.log_prior
