"""Finding runs by the paper's names, and saying why one is missing or differs from the paper."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from orderlearn.render.table import Cell, Column, NotRun, Number, Table
from orderlearn.report.record import Origin, Record
from orderlearn.report.scores import cs, mae
from orderlearn.report.wording import encoder_name, rule_name
from orderlearn.reproduce.plan import Plan
from orderlearn.reproduce.results import paper


class Lookup:
    """Remembers what it was asked for since the last table, whose notes then cover those runs."""

    def __init__(self, plan: Plan, runs: Mapping[str, Record]) -> None:
        self.plan, self.runs = plan, runs
        self._asked: dict[str, Record] = {}

    @property
    def headline(self) -> dict[str, Record]:
        """The headline runs that exist, or all runs if none does."""
        names = [name for name in self.plan.sections.report.headline if name in self.runs]
        return {name: self.runs[name] for name in names or self.runs}

    @property
    def base(self) -> str:
        return self.plan.sections.report.supplement

    def of(self, method: str, split: str = "") -> str:
        """The name of a method's run in the supplement's tables."""
        return (split or self.base) + ("" if method == "order" else f"_{method}")

    def resolve(self, name: str) -> str:
        return self.plan.sections.report.stand_ins.get(name, name)

    def peek(self, name: str) -> Record | None:
        return self.runs.get(self.resolve(name))

    def find(self, name: str) -> Record | NotRun:
        if record := self.peek(name):
            self._asked[name] = record
            return record
        if self.resolve(name) in self.plan.runs:
            return self.waiting(self.resolve(name))
        return self.absent(name.partition("_")[0])

    def waiting(self, run: str) -> NotRun:
        return NotRun(f"The study {self.plan.runs[run].study} has not been run.")

    def absent(self, source: str) -> NotRun:
        if source in paper.SOURCES and source not in self.plan.sections.sources.images:
            return NotRun(f"Needs {paper.SOURCES[source]}, which the preset paper reads.")
        return NotRun(f"The preset {self.plan.sections.preset} has no such run.")

    @staticmethod
    def not_run(found: Mapping[str, Record | NotRun]) -> list[str]:
        """Notes on the parts that a figure lacks."""
        parts: dict[str, list[str]] = {}
        for part, record in found.items():
            if isinstance(record, NotRun):
                parts.setdefault(record.reason, []).append(part)
        return [f"Not run: {'; '.join(names)}. {reason}" for reason, names in parts.items()]

    def cell(self, name: str, read: Callable[[Record], Cell]) -> Cell:
        found = self.find(name)
        return found if isinstance(found, NotRun) else read(found)

    def scores(self, name: str) -> list[Cell]:
        return [self.cell(name, mae), self.cell(name, cs)]

    def table(
        self,
        name: str,
        title: str,
        columns: Sequence[Column],
        rows: Sequence[Sequence[Cell]],
        notes: Sequence[str] = (),
        setup: paper.Setup | None = None,
    ) -> Table:
        synthetic = any(record.synthetic for record in (self._asked or self.runs).values())
        return Table(name, title, columns, rows, [*notes, *self.notes(setup)], synthetic)

    def notes(self, setup: paper.Setup | None = None) -> list[str]:
        """On stand-ins and on departures from `setup`. This starts afresh for the next table."""
        asked, self._asked = self._asked, {}
        swaps = [f"{self.resolve(name)} for {name}" for name in asked if self.resolve(name) != name]
        notes = [f"Stand-ins: {', '.join(swaps)}."] if swaps else []
        return [*notes, *(departures(list(asked.values()), setup) if setup else ())]


def departures(records: Sequence[Record], setup: paper.Setup) -> Iterator[str]:
    def differ(what: str, ours: Iterable[str], theirs: str) -> Iterator[str]:
        if listed := "; ".join(dict.fromkeys(ours)):
            yield f"{what} from the paper's. Ours: {listed}. Published: {theirs}."

    origins = (record.origin for record in records if record.origin)
    yield from differ(
        "The data differ", (o.data for o in origins if not _same(o, setup)), setup.data
    )
    if not setup.encoder:
        return
    family = setup.encoder.lower().replace("-", "")
    encoders = (
        encoder_name(e)
        for e in (record.encoder for record in records)
        if not (family in e.encoder and e.trained and e.size == paper.SIZE)
    )
    theirs = f"{setup.encoder} at {paper.SIZE} px, trained end to end"
    yield from differ("The encoder differs", encoders, theirs)
    if setup is not paper.AADB:
        rules = (
            r.rule for r in records if r.rule and (r.rule.votes, r.rule.two_step) != ("hard", True)
        )
        names = [*map(rule_name, rules), *("a posterior median" for r in records if r.posterior)]
        yield from differ("The rule differs", names, "hard votes, two steps")
        tolerances = (f"{t:g}" for r in records if (t := r.summary["tolerance"]) != paper.TOLERANCE)
        yield from differ("The tolerance of CS differs", tolerances, str(paper.TOLERANCE))


def _same(origin: Origin, setup: paper.Setup) -> bool:
    parent = not origin.parent_sources or set(origin.parent_sources) == paper.BALANCED.sources
    return parent and set(origin.sources) == setup.sources and (origin.listed or not setup.listed)


def published(value: float | None, digits: int = 2, signed: bool = False) -> Number | None:
    return None if value is None else Number(value, digits, published=True, signed=signed)


def published_scores(values: Sequence[float | None] | None) -> list[Cell]:
    """MAE and CS, in turns."""
    return [published(value, 2 - i % 2) for i, value in enumerate(values or (None, None))]


def under(headings: Iterable[str], names: Sequence[str] = ("MAE", "CS (%)")) -> list[Column]:
    return [(heading, name) for heading in headings for name in names]


BESIDE = under(["Ours", "Published"])
