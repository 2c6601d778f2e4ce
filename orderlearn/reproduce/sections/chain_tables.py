"""Chains on the balanced set: Tables 3, 4 and 7, Figures 5 and 7, and section 4.3."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap

from orderlearn.render.document import Figure
from orderlearn.render.plotting import ORANGE, SKY, Plot, new_plot
from orderlearn.render.table import Cell, Number, Table, under
from orderlearn.render.text import shorten
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.lookup import (
    BESIDE,
    SCORES,
    Lookup,
    Ours,
    Records,
    Row,
    beside,
    our_measure,
    ours,
    published,
)
from orderlearn.reproduce.results.run_record import RunRecord

CHAINS = (1, 2, 3, 6)
TABLE_3 = [
    *((f"mv_ch{k}", "MV", k) for k in CHAINS),
    *((f"ch{k}", "Order learning, supervised", k) for k in CHAINS),
    *((f"unsupervised_ch{k}", "Order learning, unsupervised", k) for k in CHAINS[1:]),
    *((f"literal_ch{k}", "As printed, supervised", k) for k in CHAINS[1:]),
    *((f"literal_unsupervised_ch{k}", "As printed, unsupervised", k) for k in CHAINS[1:]),
    ("dex", "DEX", 1),
    ("or_cnn", "OR-CNN", 1),
    *((f"random_ch{k}", "Control: random chains", k) for k in CHAINS[1:]),
    ("longer_ch1", "Control: trained as long", 1),
]
TRAINED = "resnet_"  # The names of the runs with a trained encoder start with this.
GAP = "MAE − 1CH's"
KAPPAS = {10: "kappa_10", 20: "kappa_20", 30: "kappa_30", 40: "kappa_40", 50: "unsupervised_ch2"}
SHARES = LinearSegmentedColormap.from_list("shares", [ORANGE, "#f7f7f7", SKY])


def table_3(runs: Lookup) -> Iterator[Table]:
    def row(run: str, method: str, k: int, prefix: str = "") -> Row:
        cells = beside(run) if not prefix else ours(prefix + run)
        gap = None if run == "ch1" else runs.difference(prefix + run, f"{prefix}ch1")
        return [method, f"{k}CH", *cells, gap]

    note = (
        "Order learning predicts each test image's chain. 'As printed' is the paper's recipe for "
        "chains, without our changes to it. MV has one model for each chain, and is "
        "told the true one. The controls train as long as unsupervised chains, without the "
        "clustering. The last column is paired with order learning on one chain."
    )
    title = "Table 3. Order learning and the baselines, by the number of chains."
    rows, columns = [row(*entry) for entry in TABLE_3], ["Method", "Chains", *BESIDE, GAP]
    yield runs.table("table_3", title, columns, rows, note, setup=paper.BALANCED)

    if rows := [row(*e, TRAINED) for e in TABLE_3 if TRAINED + e[0] in runs.plan.runs]:
        title = "Table 3, continued. The same with an encoder that is trained end to end."
        columns = ["Method", "Chains", *SCORES, GAP]
        yield runs.table("table_3_trained", title, columns, rows, setup=paper.BALANCED)


def pairs(runs: Lookup) -> Iterator[tuple[str, str, bool]]:
    """Yield the paired comparisons that Table 3 shows."""
    for run in (run for run, _, _ in TABLE_3 if run != "ch1"):
        yield runs.resolve(run), runs.resolve("ch1"), False
        yield TRAINED + run, f"{TRAINED}ch1", False


def table_4(runs: Lookup) -> Table:
    one, six = runs.get("ch1"), runs.get("ch6")
    single = {part["key"]: part["mae"] for part in one.summary["by_group"]} if one else {}
    cross = six.cross_chain if six else {chain: {} for chain in paper.GROUPS}
    groups = list(dict.fromkeys([*paper.GROUPS, *single, *(g for e in cross.values() for g in e)]))
    padding = [None] * (len(groups) - len(paper.GROUPS))

    def our_row(run: str, errors: Mapping[str, float]) -> Row:
        return [Ours(run, partial(_entry, errors, group)) for group in groups]

    rows = [["1CH", "All", "Ours", *our_row("ch1", single)]]
    rows.append(["1CH", "All", "Published", *published(*paper.ONE_CHAIN, *padding)])
    for chain in dict.fromkeys([*paper.GROUPS, *cross]):
        if chain in cross:
            rows.append(["6CH", chain, "Ours", *our_row("ch6", cross[chain])])
        if theirs := paper.CROSS_CHAIN.get(chain):
            rows.append(["6CH", chain, "Published", *published(*theirs, *padding)])
    names = [paper.GROUPS.get(group, group) for group in groups]
    columns = ["Method", "References", "Source", *under(["Test chain"], names)]
    title = (
        "Table 4. Cross-chain tests: the MAE of each chain's images with each chain's references."
    )
    return runs.table("table_4", title, columns, rows, setup=paper.BALANCED)


def table_7(runs: Lookup) -> Table:
    rows = [[str(kappa), *beside(run)] for kappa, run in KAPPAS.items()]
    title = "Table 7. Two unsupervised chains, by the least share κ that each must have."
    return runs.table("table_7", title, ["κ (%)", *BESIDE], rows, setup=paper.BALANCED)


def type_accuracy(runs: Lookup) -> Table:
    theirs = published(paper.TYPE_ACCURACY, digits=[0])
    rows = [[f"{k}CH", our_measure(f"ch{k}", "type_accuracy", 1), *theirs] for k in CHAINS[1:]]
    note = f"The paper gives one figure for all three: about {paper.TYPE_ACCURACY}%."
    title = "Section 4.3. The type classifier's accuracy (%) on supervised chains."
    columns = ["Chains", "Ours", "Published"]
    return runs.table("type_accuracy", title, columns, rows, note, setup=paper.BALANCED)


def cross_bias(runs: Lookup) -> Table:
    def read(chain: str, key: str, record: RunRecord) -> Cell:
        if not (found := record.cross_bias.get(chain)):
            return None
        return Number(found[key]) if key == "n" else Number(found[key], record.digits, signed=True)

    rows: list[Row] = []
    for chain, bias in paper.CROSS_BIAS.items():
        cells = (Ours("kappa_10", partial(read, chain, key)) for key in ("n", "own", "other"))
        rows.append([chain, *cells, *published(bias, digits=[1], signed=True)])
    columns = ["Images of", *under(["Ours"], ["Images", "Own chain", "Other chain"])]
    columns.append(("Published", "Other chain"))
    title = (
        "Section 4.3. Cross-chain bias at κ = 10%: the mean of estimate − label for labels "
        "{} to {}, with each chain's references."
    ).format(*paper.BIAS_LABELS)
    note = (
        "First seed. Chains are numbered by chance, so look for large biases of opposite signs: "
        "they mean that one chain's images look higher in rank than the other's."
    )
    return runs.table("cross_chain_bias", title, columns, rows, note, setup=paper.BALANCED)


def membership(runs: Lookup, number: int, kappas: tuple[int, ...]) -> Figure:
    """Figures 5 and 7."""
    parts = {f"κ = {kappa}%": KAPPAS[kappa] for kappa in kappas}
    usable = [run for run, record in runs.found.runs.items() if record.shares]
    title = f"Figure {number}. How two unsupervised chains divide the training images."
    note = "First seed. An empty cell has no training image."
    return runs.figure(f"figure_{number}", title, parts, _chain_shares, note, usable=usable)


def _entry(errors: Mapping[str, float], group: str, record: RunRecord) -> Cell:
    return Number(errors[group], record.digits) if group in errors else None


def _chain_shares(records: Records) -> Plot:
    """Plot the share of the training images in the first chain, by group and band of labels."""
    plot = new_plot(1.1 + 0.24 * max(len(record.shares) for record in records.values()))
    panels = plot.subplots(1, len(records), squeeze=False)[0]
    for axes, (title, record) in zip(panels, records.items(), strict=True):
        shares = pd.DataFrame(record.shares, dtype=float).T
        image = axes.imshow(shares, cmap=SHARES, vmin=0, vmax=100, aspect="auto")
        for (row, column), share in np.ndenumerate(shares):
            text = "" if np.isnan(share) else f"{share:.0f}"
            axes.text(column, row, text, ha="center", va="center", size=6.5)
        bands = [shorten(band, 16) for band in shares.columns]
        axes.set_xticks(range(len(bands)), bands, size=7, rotation=45, ha="right")
        names = [shorten(group, 20) if axes is panels[0] else "" for group in shares.index]
        axes.set_yticks(range(len(names)), names)
        axes.set(title=title, xlabel=record.noun.capitalize(), frame_on=False)
        axes.tick_params(length=0)
    plot.colorbar(image, ax=panels, label="In chain 1 (%)", pad=0.02)
    return plot
