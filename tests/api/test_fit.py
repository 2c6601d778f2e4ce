import shutil

import numpy as np
import pandas as pd
import pytest

import orderlearn
from orderlearn import UserError
from orderlearn.api.options import FitOptions
from orderlearn.data.datasets.drawing import draw_scene
from tests.support.own_data import GRADES, SMALL, fruit_table

pytestmark = pytest.mark.slow


def gain(model):
    scores = model.scores["validation"]
    return scores["mae"] / scores["median_mae"]


@pytest.mark.parametrize(
    ("labels", "faces", "expected"),
    [
        (range(1, 6), False, ("arithmetic", 0)),
        (range(10, 60, 10), False, ("arithmetic", 0)),
        ([1, 1.5, 2, 3], False, ("arithmetic", 0)),
        (range(-2, 3), True, ("arithmetic", 0)),
        (range(101), False, ("arithmetic", 10)),
        (range(101), True, ("geometric", 0.1)),
        ([0.05, 0.31415, 0.95], False, ("arithmetic", 0.09)),
        (range(1930, 1971), True, ("arithmetic", 4)),
    ],
)
def test_the_default_order(labels, faces, expected):
    options = FitOptions(faces=faces)
    order = options.settings(options.task(np.array(labels, float), ()))
    assert (order.scale, order.tau) == expected


def test_many_named_grades_of_faces_are_no_ages():
    options = FitOptions(faces=True)
    task = options.task(np.arange(25.0), tuple(map(str, range(25))))
    assert options.settings(task).scale == "arithmetic"


@pytest.mark.parametrize(
    "label",
    [lambda g: g - 2, lambda g: g / 7, lambda g: 1000 * g, lambda g: g * g, lambda g: 10**12 + g],
)
def test_negative_real_widespread_and_gappy_labels(fruit, unseen, tmp_path, label, capsys):
    model = orderlearn.fit(fruit_table(fruit, tmp_path / "t.csv", label), **SMALL)
    assert gain(model) < 0.4
    said = capsys.readouterr().err.splitlines()
    assert model.predict(fruit / "ripe")["estimate"].median() == pytest.approx(label(3), abs=1e-3)
    assert (
        model.evaluate(fruit_table(unseen, tmp_path / "u.csv", label), tmp_path / "report")["n"]
        == 40
    )
    assert any(line.startswith("Scale: arithmetic, with tau") for line in said)
    assert "Guessing the median" in said[-9] and "Accuracy" in said[-8]


@pytest.mark.parametrize(
    "options",
    [
        {"method": "mv"},
        {"method": "dex"},
        {"method": "or_cnn"},
        {"method": "mwr"},
        {"method": "gol"},
        {"chains": 2},
        {"end_to_end": True, "epochs": 50},
    ],
)
def test_every_method_fits_saves_and_predicts(fruit, tmp_path, options):
    model = orderlearn.fit(fruit, tmp_path, order=GRADES, **SMALL, **options)
    assert gain(model) < 0.4
    found = orderlearn.load(tmp_path).predict(fruit / "ripe")
    assert found.equals(model.predict(fruit / "ripe"))
    assert found["estimate"].mode().tolist() == ["ripe"]


def test_faces_from_age_zero_with_a_chain_for_each_group(aged):
    assert (aged.card.order.scale, aged.card.ranks[0]) == ("geometric", 0)
    assert aged.card.chains == ("Female", "Male")
    assert gain(aged) < 0.5


def test_validation_is_by_subject_and_test_rows_are_only_scored(fruit, tmp_path):
    numbers = np.arange(150)
    sides = np.where(numbers >= 120, "test", "")
    table = fruit_table(fruit, tmp_path / "t.csv", subject=numbers // 10, split=sides)
    model = orderlearn.fit(table, method="order", **SMALL)
    assert (model.scores["validation"]["n"], model.scores["test"]["n"]) == (20, 30)
    # Without subjects, `evaluate` leaves out the very pictures that the model was trained on.
    model.evaluate(fruit_table(fruit, tmp_path / "all.csv"), tmp_path / "report")
    unseen = pd.read_csv(tmp_path / "report/predictions.csv")["image"]
    sizes = (unseen.str[-7:-4].astype(int) // 10).value_counts()
    assert sizes.tolist() == [10] * 5 and {12, 13, 14} <= set(sizes.index)


def test_a_rare_class_is_kept_and_what_is_skipped_is_named(fruit, tmp_path, capsys):
    own = shutil.copytree(fruit, tmp_path / "own")
    for file in sorted((own / GRADES[-1]).iterdir())[1:]:
        file.unlink()
    (own / "ripe/broken.jpg").write_text("not a picture")
    shutil.copy(own / "unripe/000.jpg", own / "ripe/copy.jpg")
    model = orderlearn.fit(own, order=GRADES, **SMALL)
    assert model.card.ranks == (0, 1, 2, 3, 4)
    said = capsys.readouterr().err
    assert all(name in said for name in ("ripe/broken.jpg", "ripe/copy.jpg", "unripe/000.jpg"))


def test_grades_in_steps_of_ten_keep_their_ends(fruit, tmp_path):
    model = orderlearn.fit(fruit_table(fruit, tmp_path / "t.csv", lambda g: 10 * g + 10), **SMALL)
    assert set(model.predict(fruit)["estimate"]) == {10, 20, 30, 40, 50}


def test_a_user_s_split_cannot_leak_into_the_intervals_unseen(fruit, tmp_path, capsys):
    numbers = np.arange(150)
    sides = np.where(numbers % 4, "train", "validation")
    table = fruit_table(fruit, tmp_path / "t.csv", subject=numbers // 2, split=sides)
    shutil.copy(fruit / "early/001.jpg", tmp_path / "copy.jpg")
    table.write_text(table.read_text() + "copy.jpg,1,NA,validation\n")
    assert orderlearn.fit(table, epochs=1, **SMALL).scores["validation"]["n"] == 38
    said = capsys.readouterr().err
    assert "copy of a training picture: copy.jpg" in said
    assert "38 validation images share a subject with training" in said


def test_few_subjects_give_no_interval(fruit, tmp_path, capsys):
    orderlearn.fit(
        fruit_table(fruit, tmp_path / "t.csv", subject=np.arange(150) // 15),
        method="order",
        **SMALL,
    )
    last = capsys.readouterr().err.partition("Validation: ")[2]
    assert "30 images of 2 subjects" in last and "interval" not in last


def test_out_is_never_overwritten_in_silence(fruit, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(UserError, match="not empty"):
        orderlearn.fit(fruit, tmp_path, order=GRADES, **SMALL)
    with pytest.raises(UserError, match="is a file"):
        orderlearn.fit(fruit, tmp_path / "notes.txt", order=GRADES, overwrite=True, **SMALL)
    orderlearn.fit(fruit, tmp_path, order=GRADES, overwrite=True, epochs=1, **SMALL)
    assert {p.name for p in tmp_path.iterdir()} == {
        "notes.txt",
        "model.json",
        "weights.safetensors",
    }


@pytest.mark.parametrize(
    ("label", "options", "message"),
    [
        (lambda g: 3, {}, "same label"),
        (lambda g: g - 1, {"scale": "geometric"}, "label -1"),
        (lambda g: g, {"chains": "group"}, "group column"),
        (lambda g: g, {"method": "mv", "chains": 2}, "belong to order learning"),
        (lambda g: g, {"method": "l2rclip"}, "--template"),
        (lambda g: g, {"method": "l2rclip", "template": "ripe"}, "should hold {} once"),
        (lambda g: g, {"method": "l2rclip", "template": "{}"}, "CLIP or SigLIP"),
        (lambda g: g, {"ablation": "mlp"}, "ablation is no option of the method order"),
        (lambda g: g, {"method": "mv", "tau": 1}, "tau is no option of the method mv"),
        (lambda g: g, {"method": "vm"}, "no method 'vm'"),
        (lambda g: g, {"epoch": 2}, "did you mean epochs"),
        (lambda g: GRADES[g], {}, "--order"),
        (lambda g: g or 99, {}, r"others run from 1 to 4: 99 \(line 2, "),
        (lambda g: 20 * g or -1, {"method": "mv"}, r"from 20 to 80: -1 \(line 2, "),
    ],
)
def test_bad_input_is_refused_before_an_encoder_is_loaded(fruit, tmp_path, label, options, message):
    with pytest.raises(UserError, match=message):
        orderlearn.fit(
            fruit_table(fruit, tmp_path / "t.csv", label), encoder="timm/none", **options
        )


def test_a_sample_spans_the_labels_and_leaves_test_rows_alone(fruit, tmp_path, capsys):
    sides = np.where(np.arange(150) % 10 == 3, "test", "train")
    table = fruit_table(fruit, tmp_path / "t.csv", split=sides)
    model = orderlearn.fit(table, sample=40, epochs=1, **SMALL)
    assert "40 train, 15 test" in capsys.readouterr().err
    assert len(model.card.ranks) == 5


def test_zero_shot_has_its_own_default_encoder():
    def encoder(**options):
        return FitOptions.parse(options).task(np.arange(3), ()).encoder.encoder

    assert "siglip2" in encoder(method="l2rclip")
    assert "siglip-" in encoder(method="zero_shot")
    assert encoder(method="zero_shot", encoder="mine") == "mine"


@pytest.mark.parametrize("method", ["order", "mv"])
def test_skewed_labels_are_as_well_ordered_as_their_logarithms(tmp_path, method):
    ripeness = np.random.default_rng(0).uniform(size=260)
    names = [f"{number}.jpg" for number in range(260)]
    for number, name in enumerate(names):
        draw_scene(ripeness[number], number).save(tmp_path / name)
    rows = pd.DataFrame({"image": names, "split": ["train"] * 160 + ["test"] * 100})
    rhos = []
    for labels in (np.exp(12 * ripeness), 12 * ripeness):
        rows.assign(label=labels.round(2)).to_csv(tmp_path / "t.csv", index=False)
        model = orderlearn.fit(tmp_path / "t.csv", method=method, **SMALL)
        rhos.append(model.scores["test"]["spearman"])
        assert model.predict(tmp_path / "t.csv")["estimate"].value_counts().max() < 40
    assert rhos[0] > rhos[1] - 0.03 > 0.8


def test_nested_settings_add_to_those_that_fit_chooses(fruit):
    options = {"order": GRADES, "epochs": 1, "chains": 3, "clustering": {"iterations": 1}}
    card = orderlearn.fit(fruit, **options, **SMALL).card
    assert (len(card.chains), card.rule.per_class) == (3, 20)


def test_several_trained_encoders_predict_what_they_were_scored_on(fruit, unseen, tmp_path):
    options = {"order": GRADES, "method": "mwr_local", "end_to_end": True, "epochs": 20}
    model = orderlearn.fit(fruit, **options, **SMALL)
    model.evaluate(unseen, tmp_path / "report")
    scored = pd.read_csv(tmp_path / "report/predictions.csv")
    files = [unseen / name.removeprefix("'") for name in scored["image"]]
    found = model.predict(files, keep_unfamiliar=True)
    assert found["score"].nunique() > 2
    assert found["score"].tolist() == pytest.approx(scored["score"].tolist())
