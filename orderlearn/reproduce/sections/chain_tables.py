"""Chains on the balanced set: Tables 3 and 4, Figures 5 and 7, and the figures of section 4.3."""

from collections.abc import Mapping

from orderlearn.render.document import Figure
from orderlearn.render.table import Cell, Column, NotRun, Number, Table
from orderlearn.report.charts import chain_shares
from orderlearn.report.record import Record
from orderlearn.report.scores import measure
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.lookup import BESIDE, Lookup, published, published_scores, under

CHAINS = (1, 2, 3, 6)
TABLE_3 = [
    *((f"mv_ch{k}", "MV", k) for k in CHAINS),
    *((f"ch{k}", "Order learning, supervised", k) for k in CHAINS),
    *((f"unsupervised_ch{k}", "Order learning, unsupervised", k) for k in CHAINS[1:]),
    ("dex", "DEX", 1),
    ("or_cnn", "OR-CNN", 1),
    *((f"random_ch{k}", "Control: random chains", k) for k in CHAINS[1:]),
    ("longer_ch1", "Control: trained as long", 1),
]
KAPPAS = {10: "kappa_10", 20: "kappa_20", 30: "kappa_30", 40: "kappa_40", 50: "unsupervised_ch2"}


def table_3(runs: Lookup) -> Table:
    rows = [
        [method, f"{k}CH", *runs.scores(name), *published_scores(paper.RESULTS.get(name))]
        for name, method, k in TABLE_3
    ]
    note = (
        "Order learning predicts each test image's chain. MV has one model a chain, and is told "
        "the true one. The controls train as long as unsupervised chains, without the clustering."
    )
    title = "Table 3. Order learning and the baselines, by the number of chains."
    return runs.table("table_3", title, ["Method", "Chains", *BESIDE], rows, [note], paper.BALANCED)


def table_4(runs: Lookup) -> Table:
    one, six = runs.find("ch1"), runs.find("ch6")
    by_group = [] if isinstance(one, NotRun) else one.summary["by_group"]
    single = {part["key"]: part["mae"] for part in by_group}
    cross = {} if isinstance(six, NotRun) else six.cross_chain
    found = [*single, *(group for errors in cross.values() for group in errors)]
    groups = list(dict.fromkeys([*paper.GROUPS, *found]))

    def ours(record: Record | NotRun, errors: Mapping[str, float]) -> list[Cell]:
        if isinstance(record, NotRun):
            return [record] * len(groups)
        return [Number(errors[g], record.digits) if g in errors else None for g in groups]

    def theirs(errors: tuple[float, ...]) -> list[Cell]:
        return [*map(published, errors), *[None] * (len(groups) - len(errors))]

    rows: list[list[Cell]] = [["1CH", "All", "Ours", *ours(one, single)]]
    rows.append(["1CH", "All", "Published", *theirs(paper.ONE_CHAIN)])
    for chain in dict.fromkeys([*paper.GROUPS, *cross]):
        if chain in cross or isinstance(six, NotRun):
            rows.append(["6CH", chain, "Ours", *ours(six, cross.get(chain, {}))])
        if chain in paper.CROSS_CHAIN:
            rows.append(["6CH", chain, "Published", *theirs(paper.CROSS_CHAIN[chain])])
    columns: list[Column] = ["Method", "References", "Source"]
    columns += under(["Test chain"], [paper.GROUPS.get(group, group) for group in groups])
    title = (
        "Table 4. Cross-chain tests: the MAE of each chain's images with each chain's references."
    )
    return runs.table("table_4", title, columns, rows, setup=paper.BALANCED)


def type_accuracy(runs: Lookup) -> Table:
    rows: list[list[Cell]] = [
        [
            f"{k}CH",
            runs.cell(f"ch{k}", lambda record: measure(record, "type_accuracy", 1)),
            published(paper.TYPE_ACCURACY, 0),
        ]
        for k in CHAINS[1:]
    ]
    note = f"The paper gives one figure for all three: about {paper.TYPE_ACCURACY}%."
    title = "Section 4.3. The type classifier's accuracy (%) on supervised chains."
    columns = ["Chains", "Ours", "Published"]
    return runs.table("type_accuracy", title, columns, rows, [note], paper.BALANCED)


def cross_bias(runs: Lookup) -> Table:
    def ours(chain: str) -> list[Cell]:
        record = runs.find("kappa_10")
        if isinstance(record, NotRun):
            return [record] * 3
        if not (found := record.cross_bias.get(chain)):
            return [None] * 3
        errors = (Number(found[key], record.digits, signed=True) for key in ("own", "other"))
        return [Number(found["n"]), *errors]

    rows = [
        [chain, *ours(chain), published(bias, 1, signed=True)]
        for chain, bias in paper.CROSS_BIAS.items()
    ]
    columns: list[Column] = ["Images of", *under(["Ours"], ["Images", "Own chain", "Other chain"])]
    columns.append(("Published", "Other chain"))
    title = (
        "Section 4.3. Cross-chain bias at κ = 10%: the mean of estimate − label for labels "
        "{} to {}, with each chain's references."
    ).format(*paper.BIAS_LABELS)
    note = (
        "First seed. Chains are numbered by chance, so look for large biases of opposite signs: "
        "they mean that one chain's images look higher in rank than the other's."
    )
    return runs.table("cross_chain_bias", title, columns, rows, [note], paper.BALANCED)


def membership(runs: Lookup, number: int, kappas: tuple[int, ...]) -> Figure:
    """Figures 5 and 7."""
    found = {f"κ = {kappa}%": runs.find(KAPPAS[kappa]) for kappa in kappas}
    drawn = {name: r for name, r in found.items() if isinstance(r, Record) and r.shares}
    notes = ["First seed. An empty cell has no training image."] if drawn else []
    notes += [*runs.not_run(found), *runs.notes()]
    title = f"Figure {number}. How two unsupervised chains divide the training images."
    return Figure(f"figure_{number}", title, chain_shares(drawn) if drawn else None, notes)
