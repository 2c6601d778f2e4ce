"""Tables that vary one setting at a time: Tables 8 and 9, the rules, and training the encoder."""

from functools import partial
from statistics import fmean

from orderlearn.render.table import Cell, NotRun, Number, Table, under
from orderlearn.report.wording import rule_name
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.lookup import (
    BESIDE,
    SCORES,
    Lookup,
    Ours,
    Row,
    beside,
    our_measure,
    ours,
    published,
)
from orderlearn.reproduce.results.run_record import RunRecord
from orderlearn.reproduce.sections.chain_tables import CHAINS

RULES = ("ch1", "ch1_hard", "ch1_soft", "ch1_two_step")


def table_8(runs: Lookup) -> Table:
    rows = [["Arithmetic", str(tau), *beside(f"arithmetic_{tau}")] for tau in (0, 2, 5, 7, 9)]
    rows += [["Geometric", f"0.{t:02}", *beside(f"geometric_{t:02}")] for t in (5, 10, 15, 20, 25)]
    note = "The paper trained these comparators for fewer epochs than those of Table 3."
    title = "Table 8. One chain, by the scale and the threshold τ of 'similar'."
    return runs.table("table_8", title, ["Scale", "τ", *BESIDE], rows, note, setup=paper.BALANCED)


def table_9(runs: Lookup) -> Table:
    rows: list[Row] = []
    for count, theirs in paper.PER_CLASS.items():
        readers = [partial(_per_class, count, score) for score in ("mae", "cs")]
        cells = [Ours(f"ch{k}", read) for k in CHAINS for read in readers]
        means = (_mean([runs.fill(cell) for cell in cells[start::2]]) for start in (0, 1))
        rows.append([str(count), "Ours", *cells, *means])
        rows.append([str(count), "Published", *published(*theirs, digits=(3, 2))])
    columns = ["M/N", "Source", *under([*(f"{k}CH" for k in CHAINS), "Average"], SCORES)]
    title = "Table 9. Supervised chains, by the number of references per class."
    return runs.table("table_9", title, columns, rows, setup=paper.BALANCED)


def rules(runs: Lookup) -> Table:
    rows: list[Row] = []
    for run in [run for run in RULES if runs.resolve(run) in runs.plan.runs] or RULES[:1]:
        rule = record.rule if (record := runs.get(run)) else None
        most = our_measure(run, "most_comparisons", 0)
        theirs = published(paper.COMPARISONS[rule.two_step] if rule else None, digits=[0])
        rows.append([rule_name(rule).capitalize() if rule else run, *ours(run), most, *theirs])
    columns = ["Rule", *SCORES, *under(["Most comparisons"], ["Ours", "Published"])]
    note = "The paper counts hard votes, over 66 classes of 5 references."
    return runs.table("rules", "Appendix C. One comparator under each rule.", columns, rows, note)


def end_to_end(runs: Lookup) -> Table:
    rows = [[runs.encoder(run), *ours(run)] for run in ("vgg16_frozen", "vgg16_trained")]
    title = "The same encoder, frozen and trained end to end."
    note = "The paper has no such comparison: it always trains the encoder."
    return runs.table("end_to_end", title, ["Encoder", *SCORES], rows, note)


def _per_class(count: int, score: str, record: RunRecord) -> Cell:
    if count not in record.per_class:
        return NotRun("No class has so many references. The data and `keep` limit them.")
    return Number(record.per_class[count][score], record.digits + 1 if score == "mae" else 2)


def _mean(cells: list[Cell]) -> Cell:
    """The paper averages over all four runs, so one missing run leaves the mean missing too."""
    numbers = [cell for cell in cells if isinstance(cell, Number)]
    if len(numbers) < len(cells):
        return next(cell for cell in cells if not isinstance(cell, Number))
    return Number(fmean(number.value for number in numbers), numbers[0].digits)
