"""The papers' claims as paired comparisons, each with a verdict from the numbers."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

from orderlearn.render.table import Cell, Number, Table, under
from orderlearn.report.record import any_synthetic
from orderlearn.report.scores import INTERVALS
from orderlearn.reproduce.results import paper, supplement
from orderlearn.reproduce.results.labels import data_label
from orderlearn.reproduce.results.lookup import OUTDATED, Lookup, Row, published
from orderlearn.reproduce.sections.language_tables import ablation_settings
from orderlearn.reproduce.sections.sweeps import RULES

# "As good as" allows this share of the MAE: about the 0.05 years that the paper counts as a gain.
SLACK = 0.01
VERDICTS = ("holds", "fails", "undecided")


class Claim(NamedTuple):
    """The claim that run `a` has a lower MAE than `b`, or is worse by less than `slack`."""

    text: str
    a: str
    b: str
    cut: bool = False  # whether only the labels in `paper.FGNET_CUT` count
    slack: float = 0


def claims(runs: Lookup) -> Iterator[Claim]:
    for kind in ("", "unsupervised_"):
        yield from (Claim("Chains beat 1CH", f"{kind}ch{k}", "ch1") for k in (2, 3, 6))
    for k in (2, 3, 6):
        yield Claim("Unsupervised chains beat supervised", f"unsupervised_ch{k}", f"ch{k}")
    yield from (Claim("Order learning beats MV", f"ch{k}", f"mv_ch{k}") for k in (1, 2, 3, 6))
    yield Claim("Order learning beats MV", "utk_21_60", "utk_21_60_mv")
    for name in ("fgnet_balanced", "fgnet_lopo"):
        text = "Order learning beats MV on {}–{}".format(*paper.FGNET_CUT)
        yield Claim(text, name, "fgnet_mv", cut=True)
    for k in (2, 3, 6):
        yield Claim("Unsupervised chains beat random", f"unsupervised_ch{k}", f"random_ch{k}")
    for k in (2, 3, 6):
        yield Claim("Unsupervised chains beat longer training", f"unsupervised_ch{k}", "longer_ch1")
    for kind, k in product(("", "unsupervised_"), (2, 3, 6)):
        if runs.has(run := f"literal_{kind}ch{k}"):
            yield Claim("Chains beat 1CH, as printed", run, "ch1")
    if runs.has("resnet_ch1"):
        trained = "with a trained encoder"
        for run in ("resnet_ch2", "resnet_unsupervised_ch2"):
            yield Claim(f"Chains beat 1CH, {trained}", run, "resnet_ch1")
        text = f"Unsupervised chains beat random, {trained}"
        yield Claim(text, "resnet_unsupervised_ch2", "resnet_random_ch2")
        yield Claim(f"Order learning beats MV, {trained}", "resnet_ch1", "resnet_mv_ch1")
    if runs.has("aadb_reg_net"):
        yield Claim("Order learning beats Reg-Net", "aadb", "aadb_reg_net")
    for tau in (5, 7):
        yield Claim("Geometric beats arithmetic", "geometric_10", f"arithmetic_{tau}")
    yield Claim("Two steps are as good as all", *_two_step_pair(runs), slack=SLACK)
    yield Claim("Training the encoder beats freezing it", "vgg16_trained", "vgg16_frozen")
    for rival in ("order", "mwr", "mwr_local", "drc_orid", "gol", "l2rclip_i"):
        yield Claim(f"L2RCLIP beats {supplement.NAMES[rival]}", runs.of("l2rclip"), runs.of(rival))
    if runs.has(stage_1 := runs.of("l2rclip") + "_stage_1"):
        yield Claim("Stage 1 beats zero-shot", stage_1, runs.of("zero_shot"))
        yield Claim("Stage 1 beats zero-shot with the prior", stage_1, runs.of("zero_shot_prior"))
    for (split, stage), setting in ablation_settings(runs).items():
        for ablation in ("no_context", "no_rankformer", "no_cop", "mlp"):
            a, b = (runs.of(method, split) + stage for method in ("l2rclip", ablation))
            yield Claim(f"Each part of L2RCLIP helps ({setting.lower()})", a, b)


def verdict(low: float, high: float, margin: float = 0) -> str:
    """Judge a claim by the interval of MAE(a) − MAE(b).

    >>> verdict(-0.3, -0.1), verdict(0.1, 0.3), verdict(-0.1, 0.1)
    ('holds', 'fails', 'undecided')
    """
    return "holds" if high < margin else "fails" if low > margin else "undecided"


def pairs(runs: Lookup) -> list[tuple[str, str, bool]]:
    """The paired comparisons that the claims need."""
    return [(runs.resolve(claim.a), runs.resolve(claim.b), claim.cut) for claim in claims(runs)]


def claims_table(runs: Lookup) -> Table:
    rows = [[*_names(runs, c), *_outcome(runs, c), *_published(c)] for c in claims(runs)]
    differences = under(["MAE of A − MAE of B"], ["Ours", "Published"])
    columns = ["Claim", "Test", "A", "B", "Seeds", "Verdict", *differences]
    notes = [
        "A claim holds if its whole interval lies below zero, and fails if it lies above. For 'as "
        f"good as', the bar is {SLACK:.0%} of B's MAE. Undecided does not mean equal.",
        "The controls, the UTK split, the posterior median and frozen encoders are ours. "
        "The claims about L2RCLIP are the supplement's, tested on our reconstruction.",
        f"Both runs are scored on the same images. {INTERVALS} So an interval covers the choice of "
        "test images and not the luck of training: for that, see each seed's MAE. There is no "
        "correction for making many comparisons.",
        "Verdicts are for our data and encoders. Each of the paper's tables says how those differ.",
    ]
    compared = [run for claim in claims(runs) for run in (claim.a, claim.b)]
    return runs.table("claims", "Which claims hold.", columns, rows, *notes, compared=compared)


def tally(table: Table) -> Table:
    """Count each claim's verdicts in the claims table."""
    column, counts = table.columns.index("Verdict"), defaultdict[str, Counter[Cell]](Counter)
    for row in table.rows:
        if row[column] in VERDICTS:
            counts[str(row[0])][row[column]] += 1
    rows: list[list[Cell]] = [
        [claim, *(Number(own[name]) if own[name] else None for name in VERDICTS)]
        for claim, own in counts.items()
    ]
    columns = [
        "Claim",
        *under(["Paired comparisons in which it"], ["Holds", "Fails", "Is undecided"]),
    ]
    title, notes = (
        "The papers' claims, on our data.",
        [n for n in table.notes if n.endswith(OUTDATED)],
    )
    return Table("claims_tally", title, columns, rows, notes, table.synthetic)


def seeds_table(runs: Lookup) -> Iterator[Table]:
    names = {run for a, b, _ in pairs(runs) for run in (a, b)}
    records = {run: record for run, record in runs.found.runs.items() if run in names}
    most = max((record.seeds for record in records.values()), default=0)
    rows: list[list[Cell]] = []
    for run, record in records.items():
        errors = (Number(error, record.digits + 1) for error in record.summary["mae_by_seed"])
        rows.append([data_label(record), runs.label(run), *errors, *[None] * (most - record.seeds)])
    title = "Each seed's MAE, on all test images."
    columns = ["Test", "Method", *(f"Seed {seed}" for seed in range(most))]
    if rows:
        yield Table("seeds", title, columns, rows, (), any_synthetic(records.values()))


def _names(runs: Lookup, claim: Claim) -> Row:
    test = data_label(record) if (record := runs.get(claim.a)) else ""
    return [claim.text, test, runs.label(claim.a), runs.label(claim.b)]


def _outcome(runs: Lookup, claim: Claim) -> Row:
    """Return the number of seeds, the verdict and the difference."""
    a, b, gap = runs.get(claim.a), runs.get(claim.b), runs.difference(claim.a, claim.b, claim.cut)
    if not (a and b and isinstance(gap, Number) and gap.interval):
        return [None, "", gap]
    low, high = gap.interval
    return [Number(min(a.seeds, b.seeds)), verdict(low, high, claim.slack * b.summary["mae"]), gap]


def _published(claim: Claim) -> Row:
    results = paper.CUT_RESULTS if claim.cut else paper.RESULTS
    a, b = results.get(claim.a), results.get(claim.b)
    return published(a[0] - b[0] if a and b else None, signed=True)


def _two_step_pair(runs: Lookup) -> tuple[str, str]:
    """Find two runs that differ only in whether they estimate in two steps."""
    planned = {name: run for name in RULES if (run := runs.plan.runs.get(runs.resolve(name)))}
    for (a, first), (b, second) in permutations(planned.items(), 2):
        if first.two_step and first.model_copy(update={"two_step": False}) == second:
            return a, b
    return "ch1_two_step", "ch1_hard"
