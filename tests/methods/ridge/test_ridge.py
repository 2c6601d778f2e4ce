from functools import partial
from unittest import mock

import numpy as np
import pytest
import torch

from orderlearn.evaluation.predictions import predict_trial
from orderlearn.methods import registry
from orderlearn.methods.ridge.kernel import Kernel, half_squared_distances, likeliest_kernel, solve
from orderlearn.methods.trials import fit_method, run_trial
from orderlearn.models.trials import Trial
from orderlearn.training.inputs import Inputs
from tests.support.features import PREPROCESSING, made_up


def predictions(method, inputs, fold, **options):
    settings = registry.method(method).settings_type(method=method, **options)
    trial = Trial(0, 0, fold.replace({"side": {"validation": "train"}}).assign(fingerprint=b"1"))
    model, outcomes = run_trial(
        partial(fit_method, settings, inputs), trial, inputs, None, "trained"
    )
    card, found = predict_trial(model.card, trial, outcomes, model.cross_validated)
    return card, found.assign(error=(found["estimate"] - found["label"]).abs())


def test_leaving_a_subject_out_in_closed_form_equals_fitting_without_it():
    torch.manual_seed(0)
    x, y, subjects = torch.randn(12, 3), torch.randn(12, 2).double(), torch.arange(12) ** 2 // 20
    kernel = Kernel(torch.ones(1), torch.tensor(0.3))
    covariance = kernel.covariance(half_squared_distances(x, x), subjects)
    for subject in subjects.unique():
        own, rest = subjects == subject, subjects != subject
        naive = covariance[own][:, rest] @ torch.linalg.solve(covariance[rest][:, rest], y[rest])
        torch.testing.assert_close(solve(covariance, y, subjects)[1][own], naive)


def test_the_part_that_shows_the_label_gets_the_weight():
    torch.manual_seed(0)
    x = torch.randn(200, 60)
    kernel = likeliest_kernel(x, [20] * 3, x[:, 20:40].sum(1, True).double(), torch.arange(200))
    assert kernel.weights[1] > 0.9 * kernel.weights.sum()


def test_knowing_a_subject_s_face_does_not_count_as_knowing_the_label():
    random, fold = np.random.default_rng(0), made_up(300)[1].assign(side="train")
    person = fold.index // 5
    fold = fold.assign(subject=person.astype(str), label=random.uniform(0, 40, 60)[person])
    looks = random.normal(size=(60, 20))[person] + random.normal(0, 0.1, (300, 20))
    found = predictions("ridge", Inputs(PREPROCESSING, looks.astype("f")), fold)[1]
    assert len(found) == 300 and found["error"].mean() > 8


@pytest.mark.parametrize(("step", "jitter"), [(1, 0), (5, 0), (1, 0.05)])
def test_further_images_of_a_subject_with_the_same_label_do_no_harm(step, jitter):
    fold = made_up(4000)[1]
    random, first = np.random.default_rng(0), fold.index // 2 * 2
    labels = fold["label"].to_numpy()[first] // step * step
    looks = (labels + random.normal(0, 2, 4000)[first])[:, None] + random.normal(0, 3, (4000, 20))
    labels += random.normal(0, jitter, 4000)
    inputs, fold = Inputs(PREPROCESSING, looks.astype("f")), fold.assign(label=labels)
    fold = fold.assign(subject=first.astype(str), side=np.where(first < 400, "train", "test"))
    singles = fold[(fold.index == first) | (fold["side"] == "test")]
    alone, both = (predictions("ridge", inputs, rows)[1] for rows in (singles, fold))
    errors = [found.query("side == 'test'")["error"].mean() for found in (alone, both)]
    assert errors[1] < 1.05 * errors[0]


def test_cross_validation_foretells_the_test_error_and_its_intervals_cover():
    inputs, fold = made_up(1200, shift=0)
    inputs.data[:, 0] += np.random.default_rng(1).normal(0, 2, 1200)
    card, found = predictions("ridge", inputs, fold, most=500)
    errors, test = found.groupby("side")["error"].mean(), found[found["side"] == "test"]
    assert (found["side"] == "validation").sum() == 960 and card.centres == 500
    assert errors["validation"] == pytest.approx(errors["test"], rel=0.15)
    assert 0.85 < test["label"].between(test["low"], test["high"]).mean() < 0.98
    assert card.curve[-1][0] == 500 and card.curve[-1][1] < card.curve[0][1]


def test_the_comparator_gets_a_share_only_where_it_beats_the_ridge():
    inputs, fold = made_up(1500)
    quick = {"scale": "arithmetic", "tau": 1, "dropout": 0, "width": 32, "lr": 1e-2}
    alone = predictions("ridge", inputs, fold)[1]
    card, both = predictions("order_ridge", inputs, fold, epochs=1, **quick)
    assert card.share == 0 and both["estimate"].equals(alone["estimate"])

    weak = predictions("ridge", inputs, fold, most=10)[1].query("side == 'test'")
    card, both = predictions("order_ridge", inputs, fold, most=10, epochs=20, **quick)
    assert card.share > 0
    assert both.query("side == 'test'")["error"].mean() < 0.8 * weak["error"].mean()


def test_bands_are_taken_only_where_they_lower_the_error():
    random, fold = np.random.default_rng(0), made_up(400)[1]
    labels, noise = fold["label"].to_numpy()[:, None], random.normal(size=(400, 30))
    line = Inputs(PREPROCESSING, (labels + 6 * noise).astype("f"))
    assert not predictions("ridge", line, fold)[0].bands

    # Each feature shows one narrow range of labels, and so says nothing of the others' order.
    bumps = 3 * np.exp(-((labels - np.linspace(20, 40, 30)) ** 2) / 2)
    inputs = Inputs(PREPROCESSING, (bumps + noise).astype("f"))
    card, banded = predictions("ridge", inputs, fold)
    with mock.patch("orderlearn.methods.ridge.regressor.band_edges", return_value=()):
        plain = predictions("ridge", inputs, fold)[1]
    assert card.bands and banded["error"].mean() < 0.8 * plain["error"].mean()
    assert banded["score"].is_unique
