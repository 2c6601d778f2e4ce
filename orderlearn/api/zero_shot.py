"""`fit --method zero_shot` without any image, from the ranks and a sentence."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from orderlearn.api.model import Model
from orderlearn.api.options import FitOptions
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.data.own_data.grades import grade_labels, grade_names
from orderlearn.methods.trials import fit_method
from orderlearn.models.trials import Trial
from orderlearn.order.ranks import MOST_RANKS


def fit_zero_shot(chosen: FitOptions) -> Model:
    if chosen.method != "zero_shot":
        raise UserError("fit needs LABELS or comparisons. Only --method zero_shot does without.")
    if bool(chosen.ranks) == bool(chosen.order):
        raise UserError("Without labels, give either --ranks 1..10 or --order low,medium,high")
    if chosen.end_to_end:
        raise UserError("--end-to-end needs images to train on")
    grades = grade_names(chosen.order, ())
    grade_labels({}, grades)  # This refuses empty and repeated names.
    ranks = np.arange(len(grades), dtype=float) if grades else _numbers(chosen.ranks)
    if not 2 <= len(ranks) <= MOST_RANKS:
        raise UserError(f"zero_shot needs two different ranks, and at most {MOST_RANKS}")
    task = chosen.task(ranks, grades)
    settings = chosen.settings(task).with_changes(width=0)  # No adapter is trained.
    reader = Preprocessor(chosen.preprocessing(task.encoder))
    # The method reads only the labels of its examples, so one blank image serves for all ranks.
    inputs = reader.inputs([])
    inputs = replace(inputs, data=np.zeros((1, np.shape(inputs.data)[1]), np.float16))
    rows = pd.DataFrame({"label": ranks, "row": 0, "digest": "", "side": "train"})
    note("Without labelled images the error is unknown, so intervals span all the ranks")
    return Model(fit_method(settings, inputs, Trial(chosen.seed, 0, rows, grades)), reader)


def _numbers(ranks: tuple[float, ...] | str) -> np.ndarray:
    """Read a range of whole numbers, or a list.

    >>> _numbers("-1..1").tolist(), _numbers("2, 1.5, 1").tolist()
    ([-1.0, 0.0, 1.0], [1.0, 1.5, 2.0])
    """
    if not isinstance(ranks, str):
        return np.unique(ranks)
    if ends := re.fullmatch(r"(-?\d{1,6})\.\.(-?\d{1,6})", ranks):
        return np.arange(int(ends[1]), int(ends[2]) + 1, dtype=float)
    if all(re.fullmatch(r"\s*-?\d+(\.\d+)?\s*", number) for number in ranks.split(",")):
        return np.unique([float(number) for number in ranks.split(",")])
    raise UserError(f"--ranks should be like 1..10 or 1,1.5,2, not {ranks!r}")
