"""Reading a preset's results, and reducing them to aggregates."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from orderlearn.data.sampling.settings import DATASET_CHANGES, THINNED
from orderlearn.evaluation.result import Result
from orderlearn.evaluation.summary import paired_difference
from orderlearn.order.ranks import nearest_rank, ranks_of
from orderlearn.report.record import Point
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.aggregates import (
    Aggregates,
    Change,
    DatasetAudit,
    Pair,
    SplitAudit,
)
from orderlearn.reproduce.results.run_record import Origin, fgnet_cut, run_record

Results = Mapping[str, Result]


def load_results(plan: Plan, data: Path) -> Results:
    """Load only the plan's runs, because a run that was removed from it leaves its folder."""
    folders = {name: data / "results" / name for name in plan.runs}
    return {name: Result.load(folder) for name, folder in folders.items() if folder.exists()}


def gather(plan: Plan, results: Results, data: Path) -> Aggregates:
    """Summarise every run, dataset and split. The paired comparisons are added later."""
    names = (paper.FGNET_RUNS | paper.FGNET_CONTROLS).values()
    table_6 = [plan.sections.report.stand_ins.get(run, run) for run in names]
    runs = {run: run_record(results[run], origin(plan, run), run in table_6) for run in results}
    datasets, splits = {}, {}
    for name, record in runs.items():
        dataset, split = plan.dataset_of(name), plan.split_of(name)
        if split not in splits:
            splits[split] = _split_audit(data / "splits" / split, dataset, record.synthetic)
            changes = _changes(data / "splits" / split / DATASET_CHANGES)
            datasets[dataset] = DatasetAudit(synthetic=record.synthetic, changes=changes)
    return Aggregates(runs=runs, pairs=[], datasets=datasets, splits=splits)


def origin(plan: Plan, run: str) -> Origin:
    sections, entry = plan.sections, plan.runs[run]
    model, split = plan.models[entry.model], sections.sample[plan.split_of(run)]
    parent = plan.models[getattr(model, "init", entry.model)]
    parent_dataset = sections.sample[parent.split].dataset
    adapted = parent_dataset != split.dataset
    name = split.published if split.shots or split.shift else None
    data = f"{split.dataset} (split {name + ', thinned' if name else model.split})"
    data += f", with the comparator of {parent_dataset} (split {parent.split})" if adapted else ""
    settings = {"run": entry, "model": model, "parent": parent, "split": split}
    settings |= {
        "features": sections.embed[model.features],
        "references": sections.select_references,
        "alignment": sections.align[split.dataset],
        "repairs": sections.rectify,
        "parent_split": sections.sample[parent.split],
        "parent_features": sections.embed[parent.features],
    }
    return Origin(
        study=entry.study,
        split=model.split,
        data=data,
        sources=_sources(plan, split.dataset),
        listed=bool(split.published) and not split.extend,
        parent_sources=_sources(plan, parent_dataset) if adapted else (),
        settings={name: values.model_dump(mode="json") for name, values in settings.items()},
    )


def _sources(plan: Plan, dataset: str) -> tuple[str, ...]:
    """Generated images and a user's own never count as a known source, whatever their name."""
    download = plan.sections.download.get(dataset)
    return download.images if download and download.images else ("other",)


def compare(results: Results, a: str, b: str, cut: bool) -> Pair:
    first, second = (fgnet_cut(results[run].test) if cut else results[run].test for run in (a, b))
    same = len(first) and set(first["image"]) == set(second["image"])
    return Pair(a=a, b=b, cut=cut, difference=paired_difference(first, second) if same else None)


def _split_audit(folder: Path, dataset: str, synthetic: bool) -> SplitAudit:
    rows = pd.read_parquet(folder / "rows.parquet")
    folds = rows["fold"].nunique()
    composition = pd.read_parquet(folder / "composition.parquet")
    training = rows.loc[(rows["side"] == "train") & (rows["fold"] == 0), "label"]
    left_out = pd.read_parquet(folder / THINNED)["label"] if (folder / THINNED).exists() else None
    return SplitAudit(
        dataset=dataset,
        synthetic=synthetic,
        # A thinned split would only repeat the changes of the split that it was drawn from.
        changes=_changes(folder / "changes.parquet") if left_out is None else [],
        training=[] if left_out is None else _counts(training),
        unthinned=[] if left_out is None else _counts(pd.concat([training, left_out])),
        folds=folds,
        sizes=(rows["side"].value_counts() / folds).to_dict(),
        leaks={
            column.removeprefix("leaked_"): rows.loc[rows[column], "image"].nunique()
            for column in rows.filter(like="leaked_")
        },
        composition=composition.to_numpy().tolist(),
    )


def _counts(labels: pd.Series) -> list[Point]:
    ranks = ranks_of(labels.to_numpy())
    counts = np.bincount(nearest_rank(labels.to_numpy(), ranks))
    return list(zip(ranks.tolist(), counts.tolist(), strict=True))


def _changes(path: Path) -> list[Change]:
    changes = pd.read_parquet(path)
    if changes.empty:
        return []
    counts = changes.groupby(["field", "reason"])["image"].nunique()
    return [Change(field=field, reason=why, images=n) for (field, why), n in counts.items()]
