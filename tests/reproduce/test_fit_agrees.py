"""`fit` and the pipeline are two callers of the same steps."""

import pandas as pd
import pytest

import orderlearn
from orderlearn.data.datasets.drawing import draw_scene
from tests.support.projects import new_project, run_in_process, tiny_params

pytestmark = pytest.mark.slow

DATA = {"features": "mine", "split": "mine"}
# What `fit` chooses for five grades and this encoder, as the docs list it.
TRAINING = {"min_steps": 300, "dropout": 0.3}
REFERENCES = {"keep": 20, "per_class": 20}
DEFAULT = {"features": "mine", "split": "whole", "method": "order_ridge"}
DEFAULT |= {"scale": "arithmetic", "tau": 0, "references": REFERENCES}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    params = tiny_params() | {
        "download": {},
        "collect": {"mine": {"folder": "my-data", "table": "labels.csv"}},
        "align": {"mine": {"size": 48}},
        "rectify": {},
        "sample": {
            "mine": {"dataset": "mine", "validation": 0.2},
            "whole": {"dataset": "mine", "validation": 0},
        },
        "embed": {"mine": {"dataset": "mine", "encoder": "small", "size": 48}},
        "pretrain": TRAINING | {"scale": "arithmetic", "tau": 0},
        "select_references": REFERENCES,
        "comparators": {"order": DATA},
        "cluster_chains": REFERENCES,
        "clusterings": {"two": DATA | {"init": "order", "chains": 2}},
        "baseline": TRAINING,
        "baselines": {"mv": DATA.copy(), "default": DEFAULT},
        "evaluate": {"per_class": 20},
        "runs": {name: {"study": "a", "model": name} for name in ("order", "two", "mv", "default")},
    }
    project = new_project(tmp_path_factory.mktemp("agree"), params)
    (project / "my-data").mkdir()
    lines = ["image,label,split"]
    for number in range(140):
        # The labels are noisy, so that two different models would not give the same estimates.
        draw_scene(number * 0.37 % 1, number % 130).save(project / f"my-data/{number}.jpg")
        label = min(4, int(number * 0.37 % 1 * 4 + number % 3 / 2))
        lines.append(f"{number}.jpg,{label},{'test' if number % 4 == 0 else 'train'}")
    (project / "my-data/labels.csv").write_text("\n".join(lines))
    run_in_process(project, lambda name: name != "report")
    return project


@pytest.mark.parametrize(
    ("run", "options"),
    [
        ("default", {}),
        ("order", {"method": "order"}),
        ("two", {"chains": 2}),
        ("mv", {"method": "mv"}),
    ],
)
def test_both_give_the_same_model(project, tmp_path, run, options):
    table, staged = project / "my-data/labels.csv", project / "models/demo" / run
    fitted = orderlearn.fit(table, tmp_path, encoder="small", size=48, **options)
    pd.testing.assert_frame_equal(fitted.predict(table), orderlearn.load(staged).predict(table))
    weights = [(folder / "weights.safetensors").read_bytes() for folder in (tmp_path, staged)]
    assert weights[0] == weights[1]
