"""The supplement's Tables 1–5, and our results on its other tasks."""

from collections.abc import Iterator

from orderlearn.order.ordinality import WINDOWS
from orderlearn.render.table import Cell, Number, Table, under
from orderlearn.reproduce.results import supplement
from orderlearn.reproduce.results.lookup import Lookup, Ours, Row, ours, published
from orderlearn.reproduce.results.run_record import RunRecord
from orderlearn.reproduce.results.supplement import MORPH, NAMES

FEW_SHOTS = "shots_4"
MAE_OS = ("MAE", "OS (%)")
OS = "OS, the ordinality score, is the share of ranks i ≤ j in which i is more like j than j + 1."


def table_1(runs: Lookup) -> Table:
    rows: list[Row] = []
    for size, theirs in supplement.BATCHES.items():
        run = runs.of("l2rclip" if size == 64 else f"batch_{size}")
        rows.append([str(size), Ours(run), _ordinality(run), *published(*theirs)])
    title = "Table S1. L2RCLIP, by batch size."
    columns = ["Batch", *under(["Ours", "Published"], MAE_OS)]
    return runs.table("table_s1", title, columns, rows, OS, setup=MORPH)


def table_2(runs: Lookup) -> Iterator[Table]:
    def row(split: str, label: str, theirs: tuple[float, float]) -> Row:
        return [label, Ours(f"{split}_l2rclip_i"), Ours(f"{split}_l2rclip"), *published(*theirs)]

    columns = under(["Ours: MAE", "Published: MAE"], [NAMES["l2rclip_i"], NAMES["l2rclip"]])
    rows = [row(f"shots_{n}", str(n), theirs) for n, theirs in supplement.SHOTS.items()]
    title, note = "Table S2. Few shots.", "At most so many training images a rank."
    yield runs.table("table_s2_shots", title, ["Shots", *columns], rows, note, setup=MORPH)

    rows = [row(f"shift_{c}_{q}", f"{c}–{q}", v) for (c, q), v in supplement.SHIFTS.items()]
    title = "Table S2, continued. Distribution shifts."
    note = (
        "In the shift c–q, the c most populous ranks lose q% of their training images. On other "
        "data than MORPH II, it is c in every 62 ranks."
    )
    yield runs.table("table_s2_shift", title, ["Shift", *columns], rows, note, setup=MORPH)


def table_3(runs: Lookup) -> Table:
    rows: list[Row] = []
    windows = [str(window) for window in WINDOWS]
    for method, theirs in supplement.LOCAL.items():
        rows.append([NAMES[method], "Ours", *(_ordinality(runs.of(method), k) for k in windows)])
        rows.append([NAMES[method], "Published", *published(*theirs)])
    columns = ["Method", "Source", *under(["Window K"], windows)]
    note = f"{OS} As in the supplement's formula, a window holds the first K ranks."
    title = "Table S3. The local ordinality score (%)."
    return runs.table("table_s3", title, columns, rows, note, setup=MORPH)


def table_4(runs: Lookup) -> Table:
    rows: list[Row] = []
    for method, theirs in supplement.ABLATIONS.items():
        run, clap = runs.of(method), runs.of(method, "clap")
        cells = Ours(run), _ordinality(run), Ours(clap), _ordinality(clap)
        rows.append([NAMES[method], "Ours", *cells])
        rows += [[NAMES[method], "Published", *published(*theirs)]] if any(theirs) else []
    headings = [f"{runs.base} (published: MORPH II)", "CLAP2015"]
    columns = ["Method", "Source", *under(headings, MAE_OS)]
    title, compared = "Table S4. Ablations of L2RCLIP.", [*map(runs.of, supplement.ABLATIONS)]
    return runs.table("table_s4", title, columns, rows, OS, setup=MORPH, compared=compared)


def ablation_settings(runs: Lookup) -> dict[tuple[str, str], str]:
    """Name the settings in which the preset ablates L2RCLIP, by split and ending of the runs."""
    names = {
        (split, stage): f"{images}, {stages}"
        for split, images in {runs.base: "All images", FEW_SHOTS: "Four shots"}.items()
        for stage, stages in {"_stage_1": "stage 1 alone", "": "both stages"}.items()
    }
    planned = [key for key in names if runs.has(runs.of("no_cop", key[0]) + key[1])]
    return {key: names[key] for key in planned or [(runs.base, "")]}


def stages_and_shots(runs: Lookup) -> Iterator[Table]:
    settings = ablation_settings(runs)
    rows: list[Row] = [
        [NAMES[method], *(Ours(runs.of(method, split) + stage) for split, stage in settings)]
        for method in supplement.ABLATIONS
        if method != "zero_shot"
    ]
    for method in ("zero_shot", "zero_shot_prior"):
        if runs.has(run := runs.of(method)):
            rows.append([NAMES[method], Ours(run), *[None] * (len(settings) - 1)])
    title = "Table S4, continued. The ablations' MAE after each stage, and with few shots."
    note = "Stage 1 trains the text side alone. The claims table has the paired differences."
    if len(settings) > 1:
        yield runs.table("table_s4_stages", title, ["Method", *settings.values()], rows, note)


def table_5(runs: Lookup) -> Table:
    rows: list[Row] = []
    for method in (*supplement.SETTINGS, "mwr_local"):
        if theirs := supplement.SETTINGS.get(method):
            rows.append([NAMES[method], "Published", *published(*theirs)])
        rows.append([NAMES[method], "Ours", *(Ours(runs.of(method, f"morph_{s}")) for s in "abcd")])
    columns = ["Method", "Source", *under(["MAE in setting"], "ABCD")]
    return runs.table("table_s5", "Table S5. MORPH II in every setting.", columns, rows)


def other_tasks(runs: Lookup) -> Table:
    methods = ("zero_shot", "ordinalclip", "l2rclip")
    rows = [[NAMES[method], *ours(f"hci_{method}", f"crowdbeauty_{method}")] for method in methods]
    columns = ["Method", *under(["Historical images", "CrowdBeauty"], ["MAE", "Accuracy (%)"])]
    note = "Errors are in grades. The supplement has no figures for these sets."
    return runs.table("other_tasks", "Dating and aesthetics.", columns, rows, note)


def _ordinality(run: str, window: str = "all") -> Ours:
    def read(record: RunRecord) -> Cell:
        score = record.summary.get("ordinality", {}).get(window)
        return None if score is None else Number(score, 2)

    return Ours(run, read)
