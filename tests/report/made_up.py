"""Results with known errors. Nothing is trained."""

import csv

import numpy as np
import pandas as pd
from PIL import Image

from orderlearn.data.images.crops import encode_crop
from orderlearn.evaluation.result import Result
from orderlearn.evaluation.summary import summary
from orderlearn.methods import registry
from orderlearn.methods.order.card import OrderCard
from orderlearn.models.card import Card
from orderlearn.order.relations import Order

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
        score=test["label"] + error,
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
    members = test[["label", "group"]].assign(chain=test.index % 2) if len(chains) == 2 else None
    example = None
    if isinstance(card, OrderCard):
        relations = ORDER.relation([middle["label"]], card.reference_table().labels)[0]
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
        "label": registry.method(more.get("method", "order")).label if "label" not in more else "",
    }
    if more.get("method", "order") != "order":
        return Card(**defaults | more)
    references = [(images[i % len(images)], *slot) for i, slot in enumerate(slots)]
    return OrderCard(**defaults | {"order": ORDER, "references": references} | more)


def table(folder, name):
    with (folder / "tables" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
