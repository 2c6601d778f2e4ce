"""Results on the public benchmarks: UTKFace, and Tables 2, 5 and 6 with Figure 6."""

from orderlearn.render.document import Figure
from orderlearn.render.table import Cell, Column, NotRun, Table
from orderlearn.report.charts import mae_by_label
from orderlearn.report.record import Record
from orderlearn.report.scores import cs, mae, measure
from orderlearn.report.wording import encoder_name
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.lookup import BESIDE, Lookup, published, published_scores, under

MORPH = {
    "morph_a": "Setting A",
    "morph_b": "Setting B",
    "morph_c": "Setting C (SE)",
    "morph_d": "Setting D (RS)",
}
FGNET = {
    "fgnet_mv": "MV",
    "fgnet_balanced": "Order learning (1CH)",
    "fgnet_lopo_mc": "Order learning (1CH), comparator of the full range",
    "fgnet_lopo": "The same, with the posterior median",
}


def utk(runs: Lookup) -> Table:
    rows: list[list[Cell]] = [
        [method, "Published", published(error), None, note]
        for method, (error, note) in paper.UTK_OTHERS.items()
    ]
    for name, method in (("utk_21_60_mv", "MV"), ("utk_21_60", "Order learning (1CH)")):
        encoder = encoder_name(record.encoder) if (record := runs.peek(name)) else ""
        rows.append([method, "Ours", *runs.scores(name), encoder])
    caveat = (
        "An encoder that was trained on the web may have seen these test photos. Much of any gain "
        "over the published figures may be the encoder's, so compare with MV on the same features."
    )
    columns = ["Method", "Source", "MAE", "CS (%)", "Notes"]
    title = "The standard 21–60 split of UTKFace."
    return runs.table("utk_21_60", title, columns, rows, [caveat], paper.UTK)


def table_2(runs: Lookup) -> Table:
    rows: list[list[Cell]] = [
        [method, "Published", *published_scores(values)]
        for method, values in paper.MORPH_OTHERS.items()
    ]
    theirs = published_scores(paper.RESULTS["morph_c"] + paper.RESULTS["morph_d"])
    rows.append(["Order learning (1CH)", "Published", *theirs])
    rows.append(["Order learning (1CH)", "Ours", *runs.scores("morph_c"), *runs.scores("morph_d")])
    note = (
        "SE is the authors' setting C, and RS their setting D. The paper read some of the other "
        "methods' CS from curves, or measured it anew."
    )
    columns = ["Method", "Source", *under(["SE", "RS"])]
    return runs.table("table_2", "Table 2. MORPH II.", columns, rows, [note], paper.MORPH)


def morph_settings(runs: Lookup) -> Table:
    rows: list[list[Cell]] = [
        [setting, *runs.scores(name), published(paper.FINAL_MORPH_MAE[name])]
        for name, setting in MORPH.items()
    ]
    notes = [
        "Published figures are the final paper's here, and the review version's in Table 2.",
        "Setting C has people on both sides of a fold. The last row's folds, ours, have none.",
        *runs.notes(paper.MORPH),
    ]
    rows.append(["Person-exclusive folds", *runs.scores("morph_exclusive"), None])
    title = "Table 2, continued. MORPH II in every setting."
    return runs.table("table_2_settings", title, ["Protocol", *BESIDE[:3]], rows, notes)


def table_5(runs: Lookup) -> Table:
    rows: list[list[Cell]] = [
        [method, "Published", *(published(value, 3) for value in values)]
        for method, values in paper.AESTHETICS.items()
    ]
    rho = runs.cell("aadb", lambda record: measure(record, "spearman", 3))
    rows.append(["Order learning", "Ours", rho, runs.cell("aadb", mae)])
    columns = ["Method", "Source", "Spearman's ρ", "MASD"]
    note = "MASD, the mean absolute score difference, is the MAE of the scores."
    title = "Table 5. Real-valued scores (AADB in the paper)."
    return runs.table("table_5", title, columns, rows, [note], paper.AADB)


def table_6(runs: Lookup) -> Table:
    def cut(name: str) -> list[Cell]:
        record = runs.find(name)
        if isinstance(record, NotRun):
            return [record, record]
        return [mae(record, record.cut), cs(record, record.cut)] if record.cut else [None, None]

    rows: list[list[Cell]] = []
    for name, method in FGNET.items():
        rows.append([method, "Ours", *runs.scores(name), *cut(name)])
        if name in paper.RESULTS:
            theirs = published_scores(paper.RESULTS[name] + paper.CUT_RESULTS[name])
            rows.append([method, "Published", *theirs])
    headings = ["All test images", "Labels {} to {}".format(*paper.FGNET_CUT)]
    columns: list[Column] = ["Method", "Source", *under(headings)]
    note = (
        "MV is trained anew for each fold. The comparator is not trained again: only its "
        "references come from the fold's training images. The paper's folds are of one person."
    )
    title = "Table 6. Transfer to other images (FG-NET in the paper)."
    return runs.table("table_6", title, columns, rows, [note], paper.FGNET)


def figure_6(runs: Lookup) -> Figure:
    found = {method: runs.find(name) for name, method in FGNET.items()}
    drawn = {method: record for method, record in found.items() if isinstance(record, Record)}
    notes = [*runs.not_run(found), *runs.notes()]
    title = "Figure 6. The MAE of the runs of Table 6, in bands of test labels."
    return Figure("figure_6", title, mae_by_label(drawn) if drawn else None, notes)
