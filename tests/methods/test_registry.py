"""What every method of the registry must do."""

import shutil
from functools import partial

import numpy as np
import pytest
import torch

from orderlearn.data.faces.settings import AlignSettings
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.methods import registry
from orderlearn.methods.trials import fit_method, run_trial
from orderlearn.models.card import Preprocessing
from orderlearn.models.trials import Trial
from orderlearn.training import checkpoints
from orderlearn.training.inputs import Inputs
from tests.support.features import made_up
from tests.support.projects import contents

# The batch is large enough for torch to share a backward pass out over its threads.
QUICK = {"epochs": 2, "batch": 96, "width": 32, "prompt_epochs": 1, "tower_steps": 2}


class Killed(Exception):
    pass


@pytest.fixture
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


@pytest.mark.parametrize("name", registry.METHODS)
def test_a_method_repeats_resumes_and_reloads(name, clip, two_threads, tmp_path, monkeypatch):
    method, fold = registry.method(name), made_up(300)[1].assign(fingerprint=b"1")
    features = np.random.default_rng(0).normal(size=(300, 64)) + fold[["label"]].to_numpy() / 9
    encoder = EncoderSettings(encoder=clip, size=32)
    inputs = Inputs(Preprocessing(alignment=AlignSettings(), encoder=encoder), features.astype("f"))
    own = {key: value for key, value in QUICK.items() if key in method.settings_type.model_fields}
    train = partial(fit_method, method.settings_type(method=name, **own), inputs)
    trial, save, saves = Trial(3, 0, fold), checkpoints._save, []

    def run(folder, kill_after=None):
        def counted(*arguments):
            save(*arguments)
            saves.append(folder)
            if saves.count(folder) == kill_after:
                raise Killed

        monkeypatch.setattr(checkpoints, "_save", counted)
        model, outcomes = run_trial(train, trial, inputs, tmp_path / f"{folder}_loops", "trained")
        model.save(tmp_path / folder)
        return contents(tmp_path / folder), outcomes

    monkeypatch.setattr(checkpoints, "PAUSE", 0)
    monkeypatch.setattr(checkpoints, "SHARE", 1e9)
    expected, outcomes = run("first")
    assert run("second")[0] == expected

    if steps := saves.count("first"):  # Zero-shot trains nothing.
        with pytest.raises(Killed):
            run("resumed", kill_after=steps // 2 + 1)
        assert run("resumed")[0] == expected
        assert saves.count("resumed") == steps

    loaded = method.load(shutil.move(tmp_path / "first", tmp_path / "moved"))
    again = loaded.outcomes(inputs, trial.held_out["row"].to_numpy())
    assert loaded.card.label == method.label
    assert np.ptp(outcomes.values) > 0
    np.testing.assert_array_equal(again.values, outcomes.values)
