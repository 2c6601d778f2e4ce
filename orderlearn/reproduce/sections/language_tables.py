"""The supplement's Tables 1–5, and the leaderboard of all methods."""

from collections.abc import Sequence
from math import inf

from orderlearn.order.ordinality import WINDOWS
from orderlearn.render.table import Cell, Column, Number, Table
from orderlearn.report.record import Record
from orderlearn.report.scores import INTERVALS, mae, measure
from orderlearn.report.wording import ABLATIONS, METHODS, encoder_name
from orderlearn.reproduce.results import supplement
from orderlearn.reproduce.results.aggregates import Pair
from orderlearn.reproduce.results.lookup import Lookup, published, under

SCORES = ("MAE", "OS (%)")
OS = "OS, the ordinality score, is the share of ranks i ≤ j in which i is more like j than j + 1."
NAMES = METHODS | ABLATIONS | {"drc_orid": "DRC-ORID"}
TWO = ("l2rclip_i", "l2rclip")


def leaderboard(runs: Lookup, pairs: Sequence[Pair]) -> Table:
    base = runs.resolve(runs.base)
    differences = {pair.a: pair.difference for pair in pairs if pair.b == base and not pair.cut}
    names = {method: runs.of(method) for method in METHODS}
    found = {method: record for method, name in names.items() if (record := runs.peek(name))}
    rows: list[list[Cell]] = []
    for method in sorted(METHODS, key=lambda m: found[m].summary["mae"] if m in found else inf):
        name, gap = names[method], differences.get(runs.resolve(names[method]))
        beside = gap and Number(gap[0], found[method].digits + 1, gap[1:], signed=True)
        validation = runs.cell(name, lambda record: measure(record, "validation_mae"))
        rows.append([METHODS[method], *runs.scores(name), beside, validation])
    columns = ["Method", "MAE", "CS (%)", "MAE − order learning's", "Validation MAE"]
    encoders = "; ".join(dict.fromkeys(encoder_name(record.encoder) for record in found.values()))
    notes = [f"Encoder: {encoders}. The differences are paired.", INTERVALS] if found else []
    return runs.table("leaderboard", f"Every method on {runs.base}.", columns, rows, notes)


def table_1(runs: Lookup) -> Table:
    rows = [
        [
            str(size),
            *_scores(runs, runs.of("l2rclip" if size == 64 else f"batch_{size}")),
            *map(published, theirs),
        ]
        for size, theirs in supplement.BATCHES.items()
    ]
    columns = ["Batch", *under(["Ours", "Published"], SCORES)]
    title = "Table S1. L2RCLIP, by batch size."
    return runs.table("table_s1", title, columns, rows, [OS], supplement.MORPH)


def table_2(runs: Lookup) -> list[Table]:
    def table(name: str, title: str, rows: dict[str, tuple[float, float]], note: str) -> Table:
        cells = [
            [
                split.partition("_")[2].replace("_", "–"),
                *(runs.cell(f"{split}_{method}", mae) for method in TWO),
                *map(published, theirs),
            ]
            for split, theirs in rows.items()
        ]
        columns = [name.title(), *under(["Ours: MAE", "Published: MAE"], [NAMES[m] for m in TWO])]
        return runs.table(f"table_s2_{name}", title, columns, cells, [note], supplement.MORPH)

    shots = {f"shots_{count}": theirs for count, theirs in supplement.SHOTS.items()}
    shifts = {f"shift_{c}_{q}": theirs for (c, q), theirs in supplement.SHIFTS.items()}
    meaning = (
        "In the shift c–q, the c most populous ranks lose q% of their training images. On other "
        "data than MORPH II, it is c in every 62 ranks."
    )
    return [
        table("shots", "Table S2. Few shots.", shots, "At most so many training images a rank."),
        table("shift", "Table S2, continued. Distribution shifts.", shifts, meaning),
    ]


def table_3(runs: Lookup) -> Table:
    rows: list[list[Cell]] = []
    for method, theirs in supplement.LOCAL.items():
        ours = [_ordinality(runs, runs.of(method), str(window)) for window in WINDOWS]
        rows.append([NAMES[method], "Ours", *ours])
        rows.append([NAMES[method], "Published", *map(published, theirs)])
    columns: list[Column] = ["Method", "Source", *under(["Window K"], list(map(str, WINDOWS)))]
    note = (
        f"{OS} Ours keeps the pairs with j − i < K, all along the ranks. Some published rows seem "
        "to be of one block of K ranks, in which K = 2 always gives 100."
    )
    title = "Table S3. The local ordinality score (%)."
    return runs.table("table_s3", title, columns, rows, [note], supplement.MORPH)


def table_4(runs: Lookup) -> Table:
    rows: list[list[Cell]] = []
    ours = {method: _scores(runs, runs.of(method)) for method in supplement.ABLATIONS}
    notes = [OS, *runs.notes(supplement.MORPH)]
    for method, theirs in supplement.ABLATIONS.items():
        rows.append([NAMES[method], "Ours", *ours[method], *_scores(runs, f"clap_{method}")])
        rows += [[NAMES[method], "Published", *map(published, theirs)]] if any(theirs) else []
    columns = [
        "Method",
        "Source",
        *under([f"{runs.base} (published: MORPH II)", "CLAP2015"], SCORES),
    ]
    return runs.table("table_s4", "Table S4. Ablations of L2RCLIP.", columns, rows, notes)


def table_5(runs: Lookup) -> Table:
    rows: list[list[Cell]] = []
    for method, theirs in supplement.SETTINGS.items():
        rows.append([NAMES[method], "Published", *map(published, theirs)])
        if method in METHODS:
            names = (runs.of(method, f"morph_{setting}") for setting in "abcd")
            rows.append([NAMES[method], "Ours", *(runs.cell(name, mae) for name in names)])
    columns: list[Column] = ["Method", "Source", *under(["MAE in setting"], "ABCD")]
    notes = ["DRC-ORID is not implemented here."]
    return runs.table("table_s5", "Table S5. MORPH II in every setting.", columns, rows, notes)


def other_tasks(runs: Lookup) -> Table:
    sets = {"hci": "Historical images", "crowdbeauty": "CrowdBeauty"}
    rows = [
        [NAMES[method], *(cell for name in sets for cell in runs.scores(f"{name}_{method}"))]
        for method in ("zero_shot", "ordinalclip", "l2rclip")
    ]
    columns = ["Method", *under(sets.values(), ["MAE", "Accuracy (%)"])]
    notes = ["Errors are in grades. The supplement has no figures for these sets."]
    return runs.table("other_tasks", "Dating and aesthetics.", columns, rows, notes)


def _scores(runs: Lookup, name: str) -> list[Cell]:
    return [runs.cell(name, mae), _ordinality(runs, name, "all")]


def _ordinality(runs: Lookup, name: str, window: str) -> Cell:
    def read(record: Record) -> Cell:
        score = record.summary.get("ordinality", {}).get(window)
        return None if score is None else Number(score, 2)

    return runs.cell(name, read)
