"""Results with known errors, and a project that holds them. Nothing is trained."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from orderlearn.core.settings import read_yaml
from orderlearn.core.work import working_on
from orderlearn.data.images.crops import encode_crop
from orderlearn.data.images.pack import CROPS, write_pack
from orderlearn.data.sampling.composition import composition
from orderlearn.evaluation.result import Result
from orderlearn.evaluation.summary import summary
from orderlearn.models.card import Card
from orderlearn.order.relations import Order
from orderlearn.reproduce.build import write_report
from orderlearn.reproduce.plan import Plan

PRESETS = Path(__file__).parents[2] / "presets"
AGES = (18, 24, 33, 47, 62)
ORDER = Order(scale="arithmetic", tau=0.5)


def crop():
    return encode_crop(Image.new("RGB", (16, 16), "teal"))


def result(error=1, *, labels=AGES, groups=("",), chains=("all",), per_class=1, rows=None, **card):
    """Four test images for each label and group, each estimated `error` too high by two seeds."""
    images = [(label, group) for label in labels for group in groups for _ in range(4)]
    test = pd.DataFrame(images, columns=["label", "group"]).astype({"label": float})
    test = test.assign(
        image=[f"secret_{i}.jpg" for i in test.index],
        estimate=test["label"] + error,
        low=test["label"] - 2,
        high=test["label"] + 2,
        chain=test["group"] if chains == groups else np.resize(chains, len(test)),
        true_chain=test["group"] if chains == groups else "",
        median=np.median(labels),
        **dict.fromkeys(["subject", "digest", "race", "gender"], ""),
        **{"side": "test", "fold": 0, "status": "ok", "source": "utkface", "comparisons": 9},
        **{"leaked_picture": False, "leaked_person": False},
    ).assign(**rows or {})
    test["per_class 1"] = test["estimate"] + 1
    for k, chain in enumerate(chains if len(chains) > 1 else ()):
        test[f"with {chain}"] = test["estimate"].where(
            test["chain"] == chain, test["label"] + 3 - 7 * k
        )
    predictions = pd.concat([test.assign(seed=seed) for seed in (0, 1)], ignore_index=True)
    card = made_up_card(labels, chains, per_class, test["image"], **card)
    middle = test.iloc[len(test) // 2]
    relations = card.order.relation([middle["label"]], card.reference_table().labels)[0]
    members = test[["label", "group"]].assign(chain=test.index % 2) if len(chains) == 2 else None
    example = middle["image"], np.eye(3)[relations]
    return Result(summary(predictions, 5), predictions, card, example, members)


def made_up_card(labels, chains, per_class, images, faces=True, **more):
    slots = [
        (y, k, place) for y in labels for k in range(len(chains)) for place in range(per_class)
    ]
    defaults = {
        "method": "order",
        "preprocessing": {"alignment": {"faces": faces}, "encoder": {"encoder": "small"}},
        "features": 8,
        "head": {},
        "ranks": labels,
        "median": np.median(labels),
        "chains": chains,
        "order": ORDER,
        "references": [(images[i % len(images)], *slot) for i, slot in enumerate(slots)],
    }
    return Card(**defaults | more)


def report(project, results, preset="public"):
    """Report these results alone, as a fresh clone that ran only their studies would."""
    project.mkdir(exist_ok=True)
    if not (project / "params.yaml").exists():
        shutil.copy(PRESETS / f"{preset}.yaml", project / "params.yaml")
    plan, data = Plan(read_yaml(project / "params.yaml")), project / "data"
    shutil.rmtree(data, ignore_errors=True)
    for name, found in results.items():
        dataset = plan.dataset_of(name)
        parts = f"results/{name}", f"splits/{plan.split_of(name)}"
        run, split, crops = (_folder(data / part) for part in (*parts, f"crops/{dataset}"))
        found.save(run)
        rows = found.test.query("seed == 0")
        rows.to_parquet(split / "rows.parquet")
        composition(rows, rows).to_parquet(split / "composition.parquet")
        pd.DataFrame().to_parquet(split / "changes.parquet")
        changes = rows[["image"]].head(3).assign(field="dropped", reason="no_face")
        changes.to_parquet(split / "dataset_changes.parquet")
        write_pack(
            crops / "crops.arrow", CROPS, ({"image": i, "bytes": crop()} for i in rows["image"])
        )
    with working_on(project / "reports" / preset, None, keep=False) as work:
        write_report(plan, data, work.out)
    return project / "reports" / preset


def table(folder, name):
    with (folder / "tables" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def _folder(path):
    path.mkdir(parents=True, exist_ok=True)
    return path
