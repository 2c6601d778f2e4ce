"""Results on the public benchmarks: UTKFace, and Tables 2, 5 and 6 with Figure 6."""

from collections.abc import Iterator

import numpy as np

from orderlearn.render.document import Figure
from orderlearn.render.plotting import Plot, new_plot
from orderlearn.render.table import Table, under
from orderlearn.report.charts import name_grades
from orderlearn.report.scores import cs, mae
from orderlearn.report.wording import UNITS
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.lookup import (
    BESIDE,
    SCORES,
    Lookup,
    Ours,
    Records,
    Row,
    our_measure,
    ours,
    published,
)

UTK = {"utk_21_60_mv": "MV", "utk_21_60": "Order learning (1CH)"}
UTK_FURTHER = {
    "utk_21_60_ridge": "Kernel ridge",
    "utk_21_60_best": "Order learning with a ridge",
    "utk_21_60_distilled": "Order learning, distilled",
}
MORPH = {
    "morph_a": "Setting A",
    "morph_b": "Setting B",
    "morph_c": "Setting C (SE)",
    "morph_d": "Setting D (RS)",
}


def utk(runs: Lookup) -> Table:
    rows: list[Row] = [
        [method, "Published", *published(error, None), note]
        for method, (error, note) in paper.UTK_OTHERS.items()
    ]
    further = {run: method for run, method in UTK_FURTHER.items() if run in runs.plan.runs}
    for run, method in (UTK | further).items():
        rows.append([method, "Ours", *ours(run), runs.encoder(run)])
    note = (
        "An encoder that was trained on the web may have seen these test photos. Much of any gain "
        "over the published figures may be the encoder's, so compare with MV on the same features."
    )
    title, columns = "The standard 21–60 split of UTKFace.", ["Method", "Source", *SCORES, "Notes"]
    return runs.table("utk_21_60", title, columns, rows, note, setup=paper.UTK)


def table_2(runs: Lookup) -> Iterator[Table]:
    method = "Order learning (1CH)"
    theirs = paper.MORPH_OTHERS | {method: paper.RESULTS["morph_c"] + paper.RESULTS["morph_d"]}
    rows = [[name, "Published", *published(*row, digits=(2, 1))] for name, row in theirs.items()]
    for name, end in {"OR-CNN": "_or_cnn", "DEX": "_dex", "MV": "_mv", method: ""}.items():
        rows.append([name, "Ours", *ours(f"morph_c{end}", f"morph_d{end}")])
    note = (
        "SE is the authors' setting C, and RS their setting D. The paper read some of the other "
        "methods' CS from curves, or measured it anew."
    )
    columns = ["Method", "Source", *under(["SE", "RS"], SCORES)]
    yield runs.table("table_2", "Table 2. MORPH II.", columns, rows, note, setup=paper.MORPH)

    rows = [[MORPH[run], *ours(run), *published(paper.FINAL_MORPH_MAE[run])] for run in MORPH]
    rows.append(["Person-exclusive folds", *ours("morph_exclusive"), None])
    notes = [
        "Published figures are the final paper's here, and the review version's in Table 2.",
        "Setting C has people on both sides of a fold. The last row's folds, ours, have none.",
    ]
    title, columns = "Table 2, continued. MORPH II in every setting.", ["Protocol", *BESIDE[:3]]
    yield runs.table(
        "table_2_settings", title, columns, rows, *notes, setup=paper.MORPH, compared=[*MORPH]
    )


def table_5(runs: Lookup) -> Table:
    theirs = paper.AESTHETICS
    rows = [[name, "Published", *published(*row, digits=[3])] for name, row in theirs.items()]
    for method, run in {"Reg-Net": "aadb_reg_net", "Order learning": "aadb"}.items():
        rows.append([method, "Ours", our_measure(run, "spearman", 3), Ours(run)])
    columns = ["Method", "Source", "Spearman's ρ", "MASD"]
    note = (
        "MASD, the mean absolute score difference, is the MAE of the scores. AADB's scores run "
        "from 0 to 1, so it cannot be compared with a stand-in that has another scale."
    )
    title = "Table 5. Real-valued scores (AADB in the paper)."
    return runs.table("table_5", title, columns, rows, note, setup=paper.AADB)


def table_6(runs: Lookup) -> Table:
    rows: list[Row] = []
    controls = {method: run for method, run in paper.FGNET_CONTROLS.items() if runs.has(run)}
    for method, run in (paper.FGNET_RUNS | controls).items():
        cut_mae = Ours(run, lambda record: mae(record, record.cut) if record.cut else None)
        cut_cs = Ours(run, lambda record: cs(record, record.cut) if record.cut else None)
        rows.append([method, "Ours", *ours(run), cut_mae, cut_cs])
        if run in paper.RESULTS:
            theirs = published(*paper.RESULTS[run], *paper.CUT_RESULTS[run], digits=(2, 1))
            rows.append([method, "Published", *theirs])
    headings = ["All test images", "Labels {} to {}".format(*paper.FGNET_CUT)]
    columns = ["Method", "Source", *under(headings, SCORES)]
    note = (
        "MV is trained anew for each fold. The comparator is not trained again: only its "
        "references come from the fold's training images, and under the MC rule only from the "
        "ranks that it was trained on. The paper's folds are of one person."
    )
    title = "Table 6. Transfer to other images (FG-NET in the paper)."
    return runs.table("table_6", title, columns, rows, note, setup=paper.FGNET)


def figure_6(runs: Lookup) -> Figure:
    def draw(records: Records) -> Plot:
        plot = new_plot(2.8)
        axes = plot.subplots()
        for method, record in records.items():
            axes.plot(*np.transpose(record.mae_curve), marker="o", label=method)
        axes.set(xlabel=f"Test {record.noun}", ylabel=f"MAE{UNITS[record.noun]}", ylim=(0, None))
        name_grades(axes.xaxis, record.grades)
        axes.grid()
        axes.legend()
        return plot

    title = "Figure 6. The MAE of the runs of Table 6, in bands of test labels."
    return runs.figure("figure_6", title, paper.FGNET_RUNS, draw)
