"""Finding runs by the papers' names, and building tables and figures from them.

A table's rows hold `Ours` cells, each of which names a run and a score. `Lookup.table` fills them
in, and adds notes on the runs that are missing, replaced or set up unlike the paper's.
"""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from orderlearn.core.settings import suggestion
from orderlearn.render.document import Figure
from orderlearn.render.plotting import Plot
from orderlearn.render.table import Cell, Column, NotRun, Number, Table, under
from orderlearn.report.record import any_synthetic
from orderlearn.report.scores import cs, mae, measure
from orderlearn.report.wording import encoder_name, rule_name
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.results import paper
from orderlearn.reproduce.results.aggregates import Aggregates
from orderlearn.reproduce.results.labels import method_label
from orderlearn.reproduce.results.run_record import RunRecord
from orderlearn.reproduce.results.settings import names_in_tables

OUTDATED = "were measured with earlier params."
SCORES = ("MAE", "CS (%)")
BESIDE = under(["Ours", "Published"], SCORES)


class Ours(NamedTuple):
    """A cell that is read from one of our runs, or says why that run is missing."""

    run: str
    read: Callable[[RunRecord], Cell] = mae


Row = list[Cell | Ours]
Records = Mapping[str, RunRecord]


def ours(*runs: str) -> Row:
    """The MAE and CS of each run."""
    return [Ours(run, read) for run in runs for read in (mae, cs)]


def our_measure(run: str, name: str, digits: int) -> Ours:
    return Ours(run, partial(measure, name=name, digits=digits))


def published(*values: float | None, digits: Sequence[int] = (2,), signed: bool = False) -> Row:
    """Cells for numbers that a paper printed. `digits` repeats along the values."""
    return [
        None if value is None else Number(value, digits[i % len(digits)], None, True, signed)
        for i, value in enumerate(values)
    ]


def beside(run: str) -> Row:
    """The cells of the columns `BESIDE`: a run's MAE and CS, then the paper's."""
    return [*ours(run), *published(*paper.RESULTS.get(run, (None, None)), digits=(2, 1))]


@dataclass(frozen=True)
class Lookup:
    plan: Plan
    found: Aggregates
    outdated: Container[str] = ()  # Published runs may be older than the params.

    @property
    def headline(self) -> Records:
        """The headline runs that have results, or all runs if none of them does."""
        names = [name for name in self.plan.sections.report.headline if name in self.found.runs]
        return {name: self.found.runs[name] for name in names or self.found.runs}

    @property
    def base(self) -> str:
        return self.plan.sections.report.supplement

    def of(self, method: str, split: str = "") -> str:
        """The name of a method's run in the supplement's tables."""
        return (split or self.base) + ("" if method == "order" else f"_{method}")

    def resolve(self, name: str) -> str:
        """The run that fills the place of `name`, which is `name` itself or its stand-in."""
        known = names_in_tables(self.base)
        if name not in known and name not in self.plan.runs:
            raise LookupError(f"{name} is not in names_in_tables{suggestion(name, known)}")
        return self.plan.sections.report.stand_ins.get(name, name)

    def get(self, name: str) -> RunRecord | None:
        return self.found.runs.get(self.resolve(name))

    def has(self, name: str) -> bool:
        """Whether the preset has this run. Rows that are not the papers' are shown only then."""
        return self.resolve(name) in self.plan.runs

    def difference(self, a: str, b: str, cut: bool = False) -> Number | NotRun:
        """Return MAE(a) − MAE(b) with its paired interval, or why there is none."""
        first, second = self.get(a), self.get(b)
        if not first or not second:
            return self.why_missing(b if first else a)
        pair = self.found.pair(self.resolve(a), self.resolve(b), cut)
        if pair is None:
            return NotRun("The two runs have not been in one report together.")
        if pair.difference is None:
            return NotRun("The two runs have no common set of such test images.")
        return Number(pair.difference[0], first.digits + 1, pair.difference[1:], signed=True)

    def label(self, name: str) -> str:
        return method_label(name, record) if (record := self.get(name)) else name

    def encoder(self, name: str) -> str:
        return encoder_name(record.encoder) if (record := self.get(name)) else ""

    def why_missing(self, name: str) -> NotRun:
        if (run := self.resolve(name)) in self.plan.runs:
            return self.waiting(run)
        no_run = NotRun(f"The preset {self.plan.sections.preset} has no such run.")
        return self.needs(name.partition("_")[0]) or no_run

    def waiting(self, run: str) -> NotRun:
        return NotRun(f"The study {self.plan.runs[run].study} has not been run.")

    def needs(self, source: str) -> NotRun | None:
        if source in paper.SOURCES and source not in self.plan.sections.sources.images:
            return NotRun(f"Needs {paper.SOURCES[source]}, which the preset paper reads.")
        return None

    def fill(self, cell: Cell | Ours) -> Cell:
        if not isinstance(cell, Ours):
            return cell
        return cell.read(record) if (record := self.get(cell.run)) else self.why_missing(cell.run)

    def table(
        self,
        name: str,
        title: str,
        columns: Sequence[Column],
        rows: Sequence[Sequence[Cell | Ours]],
        *notes: str,
        setup: paper.Setup | None = None,
        compared: Sequence[str] = (),
    ) -> Table:
        """`compared` are the runs to check against `setup`. By default, those in `rows` are."""
        shown = [cell.run for row in rows for cell in row if isinstance(cell, Ours)]
        records = self._records([*compared, *shown])
        differences = departures(self._records(compared or shown), setup) if setup else ()
        notes = (*notes, *self._stand_ins(records), *self._outdated(records), *differences)
        cells = [[self.fill(cell) for cell in row] for row in rows]
        synthetic = any_synthetic((records or self.found.runs).values())
        return Table(name, title, columns, cells, notes, synthetic)

    def figure(
        self,
        name: str,
        title: str,
        parts: Mapping[str, str],
        draw: Callable[[Records], Plot],
        *notes: str,
        usable: Container[str] | None = None,
    ) -> Figure:
        """Draw the `parts` (run names by label) whose runs have results and are in `usable`."""
        records = self._records(parts.values())
        ready = [run for run in records if usable is None or self.resolve(run) in usable]
        drawn = {part: records[run] for part, run in parts.items() if run in ready}
        missing: dict[str, list[str]] = {}
        for part, run in parts.items():
            if part not in drawn:
                unusable = NotRun(f"{self.resolve(run)} has nothing to show here.")
                reason = (unusable if run in records else self.why_missing(run)).reason
                missing.setdefault(reason, []).append(part)
        absent = (f"Left out: {'; '.join(labels)}. {reason}" for reason, labels in missing.items())
        notes = (*(notes if drawn else ()), *absent, *self._stand_ins(records))
        notes += tuple(self._outdated(records))
        if not drawn:
            return Figure(name, title, None, notes)
        synthetic = any_synthetic(drawn.values())
        return Figure.plotted(name, title, partial(draw, drawn), synthetic, notes)

    def _records(self, names: Iterable[str]) -> Records:
        return {name: record for name in names if (record := self.get(name))}

    def _outdated(self, names: Collection[str]) -> list[str]:
        old = [name for name in names if self.resolve(name) in self.outdated]
        if len(old) == len(names):
            return [f"All our runs here {OUTDATED}"] if old else []
        return [f"Compare with care: the runs {', '.join(old)} {OUTDATED}"] if old else []

    def _stand_ins(self, names: Iterable[str]) -> list[str]:
        swaps = [f"{self.resolve(name)} for {name}" for name in names if self.resolve(name) != name]
        return [f"Stand-ins: {', '.join(swaps)}."] if swaps else []


def departures(runs: Records, setup: paper.Setup) -> Iterator[str]:
    """Notes on how our runs differ from the setup of the published figures beside them."""

    def note(what: str, different: Iterable[str], theirs: object) -> Iterator[str]:
        if listed := "; ".join(dict.fromkeys(different)):
            yield f"{what} from the paper's. Ours: {listed}. Published: {theirs}."

    def same_data(record: RunRecord) -> bool:
        sources, parent = set(record.origin.sources), set(record.origin.parent_sources)
        listed = record.origin.listed or not setup.listed
        return sources == setup.sources and listed and parent in (set(), paper.BALANCED.sources)

    records, family = runs.values(), setup.encoder.lower().replace("-", "")
    data = (record.origin.data for record in records if not same_data(record))
    yield from note("The data differ", data, setup.data)
    if not family:
        return
    encoders, trained = (r.encoder for r in records), (True, paper.SIZE)
    others = (e for e in encoders if family not in e.encoder or (e.trained, e.size) != trained)
    theirs = f"{setup.encoder} at {paper.SIZE} px, trained end to end"
    yield from note("The encoder differs", map(encoder_name, others), theirs)
    if setup is not paper.AADB:
        rules = [rule_name(r.rule) for r in records if r.rule]
        rules += ["a posterior median" for r in records if r.posterior]
        yield from note("The rule differs", (r for r in rules if r != paper.RULE), paper.RULE)
        levels = (f"{t:g}" for r in records if (t := r.summary["tolerance"]) != paper.TOLERANCE)
        yield from note("The tolerance of CS differs", levels, paper.TOLERANCE)
