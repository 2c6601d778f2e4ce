"""One setting at a time: Tables 7, 8 and 9, the rules, and training the encoder."""

from functools import partial
from statistics import fmean

from orderlearn.render.table import Cell, Column, NotRun, Number, Table
from orderlearn.report.record import Record
from orderlearn.report.scores import measure
from orderlearn.report.wording import encoder_name, rule_name
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.lookup import BESIDE, Lookup, published, published_scores, under
from orderlearn.reproduce.sections.chain_tables import CHAINS, KAPPAS

TAUS = [
    *((f"arithmetic_{tau}", "Arithmetic", f"{tau}") for tau in (0, 2, 5, 7, 9)),
    *((f"geometric_{tau:02}", "Geometric", f"0.{tau:02}") for tau in (5, 10, 15, 20, 25)),
]
RULES = ("ch1", "ch1_hard", "ch1_soft", "ch1_two_step")


def table_7(runs: Lookup) -> Table:
    rows = [
        [str(kappa), *runs.scores(name), *published_scores(paper.RESULTS[name])]
        for kappa, name in KAPPAS.items()
    ]
    title = "Table 7. Two unsupervised chains, by the least share κ that each must have."
    return runs.table("table_7", title, ["κ (%)", *BESIDE], rows, setup=paper.BALANCED)


def table_8(runs: Lookup) -> Table:
    rows = [
        [scale, tau, *runs.scores(name), *published_scores(paper.RESULTS[name])]
        for name, scale, tau in TAUS
    ]
    note = "The paper trained these comparators for fewer epochs than those of Table 3."
    title = "Table 8. One chain, by the scale and the threshold τ of 'similar'."
    return runs.table("table_8", title, ["Scale", "τ", *BESIDE], rows, [note], paper.BALANCED)


def table_9(runs: Lookup) -> Table:
    rows: list[list[Cell]] = []
    for count, theirs in paper.PER_CLASS.items():
        cells = [
            runs.cell(f"ch{k}", partial(_per_class, count=count, name=name))
            for k in CHAINS
            for name in ("mae", "cs")
        ]
        rows.append([str(count), "Ours", *cells, _mean(cells[::2]), _mean(cells[1::2])])
        rows.append(
            [str(count), "Published", *(published(v, 3 - i % 2) for i, v in enumerate(theirs))]
        )
    columns: list[Column] = ["M/N", "Source", *under([*(f"{k}CH" for k in CHAINS), "Average"])]
    title = "Table 9. Supervised chains, by the number of references a class."
    return runs.table("table_9", title, columns, rows, setup=paper.BALANCED)


def rules(runs: Lookup) -> Table:
    rows: list[list[Cell]] = []
    for name in [name for name in RULES if runs.resolve(name) in runs.plan.runs] or RULES[:1]:
        rule = record.rule if (record := runs.peek(name)) else None
        most = runs.cell(name, lambda record: measure(record, "most_comparisons", 0))
        theirs = published(paper.COMPARISONS[rule.two_step], 0) if rule else None
        rows.append([name, rule_name(rule) if rule else "", *runs.scores(name), most, theirs])
    columns = ["Run", "Rule", "MAE", "CS (%)", *under(["Most comparisons"], ["Ours", "Published"])]
    title = "Appendix C. One comparator under each rule."
    notes = ["The paper counts hard votes, over 66 classes of 5 references."]
    return runs.table("rules", title, columns, rows, notes)


def end_to_end(runs: Lookup) -> Table:
    rows = [
        [
            name,
            encoder_name(record.encoder) if (record := runs.peek(name)) else "",
            *runs.scores(name),
        ]
        for name in ("vgg16_frozen", "vgg16_trained")
    ]
    title = "The same encoder, frozen and trained end to end."
    notes = ["The paper has no such comparison: it always trains the encoder."]
    return runs.table("end_to_end", title, ["Run", "Encoder", "MAE", "CS (%)"], rows, notes)


def _per_class(record: Record, count: int, name: str) -> Cell:
    if count not in record.per_class:
        return NotRun("The model has fewer references a class: the setting keep says how many.")
    return Number(record.per_class[count][name], record.digits + 1 if name == "mae" else 2)


def _mean(cells: list[Cell]) -> Cell:
    """Of all the cells or of none, since the paper's average is of all."""
    numbers = [cell for cell in cells if isinstance(cell, Number)]
    if len(numbers) < len(cells):
        return next(cell for cell in cells if not isinstance(cell, Number))
    return Number(fmean(number.value for number in numbers), numbers[0].digits)
