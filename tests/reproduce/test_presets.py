"""Whole graphs, run in this process."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest

import orderlearn
from orderlearn.data.datasets.drawing import draw_face, draw_scene
from orderlearn.data.images.pack import Pack
from orderlearn.models.trials import check_same_split, check_unseen
from tests.support.projects import new_project, preset, run_in_process, tiny_params

pytestmark = pytest.mark.slow


def metrics(project, name):
    return json.loads((project / "reports" / name / "metrics.json").read_text())


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("demo"), preset("demo"))
    run_in_process(project)
    return project


def test_the_demo_clearly_beats_guessing_the_median(demo):
    found = metrics(demo, "demo")
    assert set(found) == set(preset("demo")["runs"])
    assert all(run["synthetic"] for run in found.values())
    for name in ("end_to_end", "ch1", "ch6", "unsupervised_ch2", "mv_ch1", "scenes"):
        assert found[name]["mae"] < found[name]["median_mae"] / 3


def test_faces_drawn_from_one_template_form_no_large_group(demo):
    rows = pd.read_parquet(demo / "data/demo/labels/faces/given.parquet").drop_duplicates("digest")
    assert rows["picture"].value_counts().max() < 0.01 * len(rows)


@pytest.mark.xfail(strict=True, reason="About 8% of them are as alike as cropped copies are")
def test_faces_drawn_from_one_template_do_not_merge_as_copies(demo):
    rows = pd.read_parquet(demo / "data/demo/labels/faces/given.parquet").drop_duplicates("digest")
    assert rows["picture"].duplicated(keep=False).mean() < 0.02


def test_the_metrics_follow_from_the_predictions(demo):
    for name, run in metrics(demo, "demo").items():
        rows = pd.read_csv(demo / f"reports/demo/predictions/{name}.csv")
        errors = (rows["estimate"] - rows["label"]).abs()
        assert list(rows)[:3] == ["image", "label", "estimate"]
        assert (run["mae"], run["n"]) == pytest.approx(
            (errors.mean(), rows["image"].nunique()), abs=1e-3
        )


def test_the_demo_s_planted_faults_are_recorded(demo):
    changes = pd.read_parquet(demo / "data/demo/labels/faces/changes.parquet")
    assert set(changes["field"]) == {"gender", "label", "dropped"}
    assert {"drawn/corrupt.jpg", "drawn/faceless.jpg"} < set(changes["image"])


@pytest.mark.parametrize("run", ["end_to_end", "ch6", "mv_ch1"])
def test_the_pipeline_s_models_predict_as_the_pipeline_did(demo, tmp_path, run):
    pack = Pack(demo / "data/demo/datasets/faces/images.arrow")
    originals = dict(zip(pack.index["image"], pack, strict=True))
    expected = pd.read_csv(demo / f"reports/demo/predictions/{run}.csv")[:12]
    files = [tmp_path / f"{row}.jpg" for row in expected.index]
    for file, image in zip(files, expected["image"], strict=True):
        file.write_bytes(originals[image])
    found = orderlearn.load(demo / "models/demo" / run).predict(files)
    np.testing.assert_allclose(
        found[["estimate", "low", "high"]], expected[["estimate", "low", "high"]], atol=0.02
    )


def test_shuffling_the_test_labels_changes_no_prediction(demo, tmp_path):
    project = shutil.copytree(demo, tmp_path / "shuffled")
    path = project / "data/demo/splits/balanced/rows.parquet"
    rows = pd.read_parquet(path)
    test, truth = rows["side"] == "test", ["label", "gender", "race", "group"]
    rows.loc[test, truth] = rows.loc[test, truth].sample(frac=1, random_state=0).to_numpy()
    rows.to_parquet(path)
    runs = ("ch1", "ch6", "unsupervised_ch2", "mv_ch1")
    run_in_process(project, lambda stage: stage.partition("@")[2] in runs)
    for run in runs:
        before, after = (
            pd.read_parquet(p / f"data/demo/results/{run}/predictions.parquet")
            for p in (demo, project)
        )
        assert not before["label"].equals(after["label"])
        assert before[["estimate", "low", "high"]].equals(after[["estimate", "low", "high"]])


def test_a_parent_that_may_have_seen_the_test_images_is_refused(demo, tmp_path):
    data = demo / "data/demo"
    with pytest.raises(orderlearn.UserError, match="another split"):
        check_same_split(data / "pretrained/ch1", data / "splits/scenes")
    rows = pd.read_parquet(data / "splits/balanced/rows.parquet")
    rows.assign(side="test").to_parquet(tmp_path / "rows.parquet")
    with pytest.raises(orderlearn.UserError, match="was trained on"):
        check_unseen(data / "trained/ch1", tmp_path)


def test_own_data_gets_a_report_and_a_new_label_leaves_the_images_as_they_were(tmp_path):
    params = tiny_params() | {"download": {}}
    grades = ["green", "turning", "ripe"]
    params["collect"] = {"scenes": {"folder": "my data", "table": "labels.csv", "order": grades}}
    project = new_project(tmp_path, params)
    (project / "my data").mkdir()
    lines = ["image,label", "missing.png,ripe"]
    for number in range(60):
        draw_scene(number % 3 / 2, number).save(project / f"my data/{number}.png")
        lines.append(f"{number}.png,{grades[number % 3]}")
    (project / "my data/labels.csv").write_text("\n".join(lines))
    run_in_process(project)
    assert metrics(project, "demo")["order"]["mae"] < 0.3
    assert orderlearn.load(project / "models/demo/order").card.grades == tuple(grades)
    out = project / "data/demo/datasets/scenes"

    def recollected():
        run_in_process(project, lambda stage: stage.startswith("collect"))
        return [(out / name).read_bytes() for name in ("images.arrow", "manifest.parquet")]

    images, labels = recollected()
    (project / "my data/labels.csv").write_text(
        "\n".join(lines).replace("0.png,green", "0.png,ripe")
    )
    same_images, new_labels = recollected()
    assert same_images == images and new_labels != labels
    draw_face(30, "Male", "Asian", 0, 0).save(project / "my data/1.png")
    new_images, same_labels = recollected()
    assert new_images != images and same_labels == new_labels


def test_the_pipeline_distils_a_model(tmp_path):
    params = tiny_params()
    data = {"dataset": "scenes", "features": "scenes", "split": "scenes"}
    student = {"student": "small", "size": 32, "min_steps": 150, "lr": 3e-3}
    params["distil"] = {"small": data | student | {"init": "mv"}}
    params["runs"]["small"] = {"study": "b", "model": "small"}
    run_in_process(project := new_project(tmp_path, params))
    found = metrics(project, "demo")["small"]
    assert found["mae"] < found["median_mae"] / 2
    model = orderlearn.load(project / "models/demo/small")
    assert model.predict(draw_scene(0.9, 0), keep_unfamiliar=True)["estimate"][0] > 0.6
