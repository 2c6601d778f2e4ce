"""Made-up features in which the label can be read, for testing methods without an encoder."""

import numpy as np
import pandas as pd

from orderlearn.data.faces.settings import AlignSettings
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.evaluation.predictions import predict_rows
from orderlearn.methods import registry
from orderlearn.methods.trials import fit_method
from orderlearn.models.card import Preprocessing
from orderlearn.models.trials import Trial
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import seed_everything

PREPROCESSING = Preprocessing(alignment=AlignSettings(), encoder=EncoderSettings(encoder="small"))


def made_up(count=600, shift=0.0, seed=0):
    """Inputs and a fold. Group `old` looks `shift` years older than it is; `young`, younger."""
    random = np.random.default_rng(seed)
    labels = random.integers(20, 41, count).astype(float)
    sign = np.where(np.arange(count) % 2, 1.0, -1.0)
    features = random.normal(0, 0.3, (count, 6))
    features[:, 0] += labels + shift * sign
    features[:, 1] += sign
    names = [f"{row}.jpg" for row in range(count)]
    fold = pd.DataFrame({"row": range(count), "image": names, "digest": names, "label": labels})
    fold = fold.assign(
        side=np.select([fold.index % 10 < 7, fold.index % 10 < 8], ["train", "validation"], "test"),
        group=np.where(sign > 0, "old", "young"),
        subject="",
        status="ok",
        fold=0,
    )
    return Inputs(PREPROCESSING, features.astype(np.float32)), fold


def hidden_types(count=2000, seed=0):
    """Made-up data in which 32 features show the look, and a single one the group.

    Each label has equally many of both groups, which look 4 years older and younger than they are.
    """
    random, fold = np.random.default_rng(seed), made_up(count)[1]
    pairs = fold.index // 2
    labels, sign = random.integers(20, 41, count)[pairs], np.where(fold["group"] == "old", 1, -1)
    fold = fold.assign(label=labels.astype(float), side=fold["side"].to_numpy()[pairs])
    features = random.normal(0, 1, (count, 40))
    features[:, :32] += (labels + 4 * sign)[:, None] / 3
    features[:, 32] += 4 * sign
    return Inputs(PREPROCESSING, features.astype(np.float32)), fold


def trained(method, inputs, fold, **settings):
    seed_everything(0)
    parsed = registry.method(method).settings_type.parse({"method": method} | settings)
    return fit_method(parsed, inputs, Trial(0, 0, fold))


def predictions(network, inputs, fold):
    test = fold[fold["side"] == "test"]
    return predict_rows(network.card, network.outcomes(inputs, test["row"].to_numpy()), test, True)


def error(table, column="estimate"):
    return (table[column] - table["label"]).abs().mean()


QUICK = {"dropout": 0, "width": 16, "hidden": (16,), "epochs": 40, "lr": 1e-2}
