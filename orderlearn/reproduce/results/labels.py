"""What a table calls a run: the papers' words for its method, and its test set."""

import re

from orderlearn.reproduce.results import paper, supplement
from orderlearn.reproduce.results.run_record import RunRecord

ORDER = "Order learning"
# A run whose whole name matches a pattern gets the label beside it.
LABELS = {
    r"ch(\d)": rf"{ORDER} (\1CH)",
    r"unsupervised_ch(\d)": rf"{ORDER} (unsupervised \1CH)",
    r"random_ch(\d)": r"Random chains (\1CH)",
    r"mv_ch(\d)": r"MV (\1CH)",
    "longer_ch1": f"{ORDER} (1CH), trained as long",
    "ch1_hard": "Hard votes",
    "ch1_soft": "Soft votes",
    "ch1_two_step": "Hard votes in two steps",
    r"kappa_(\d+)": rf"{ORDER} (unsupervised 2CH, κ = \1%)",
    r"arithmetic_(\d+)": r"Arithmetic scale, τ = \1",
    r"geometric_(\d+)": r"Geometric scale, τ = 0.\1",
    r"vgg16_(frozen|trained)": r"VGG16, \1",
    r".+_batch_(\d+)": r"L2RCLIP, batch of \1",
    "fgnet_mv(_15_69)?": "MV",
    "fgnet_lopo(_15_69)?": f"{ORDER}, with the posterior median",
    "fgnet_lopo_mc": f"{ORDER} (1CH), comparator of the full range",
    **{run: label for label, run in paper.FGNET_CONTROLS.items()},
}
QUALIFIERS = {
    r"literal_(.+)": "as printed",
    r"resnet_(.+)": "ResNet-18",
    r"(.+)_stage_1": "stage 1 alone",
}
DATASETS = paper.SOURCES | {"fgnet": "FG-NET", "coffee": "Coffee leaves", "elpv": "Solar cells"}
DATASETS |= {"websites": "Rated web pages", "websites_pairs": "Compared web pages"}
SPLITS = {
    "utk_21_60": "the standard 21–60 split",
    "utk_all": "all ages",
    "balanced": "the balanced set",
}


def method_label(run: str, record: RunRecord) -> str:
    """Name a run's method. A run that no paper's table has is called by its method alone."""
    for pattern, qualifier in QUALIFIERS.items():
        if match := re.fullmatch(pattern, run):
            return f"{method_label(match[1], record)}, {qualifier}"
    for pattern, label in LABELS.items():
        if match := re.fullmatch(pattern, run):
            return match.expand(label)
    ablations = (name for end, name in supplement.NAMES.items() if run.endswith(f"_{end}"))
    return next(ablations, record.method)


def data_label(record: RunRecord) -> str:
    """Name a run's dataset, and its split where the dataset has several."""
    origin, split = record.origin, record.origin.settings["split"]
    parts = [DATASETS.get(split["dataset"], split["dataset"])]
    if split["shots"]:
        parts.append(f"{split['shots']}-shot")
    elif origin.split not in (split["dataset"], f"{split['dataset']}_held_out"):
        parts.append(SPLITS.get(origin.split, origin.split))
    if origin.labels:
        parts.append("{}s {:g} to {:g}".format(record.noun, *origin.labels))
    return ", ".join(parts)
