"""Reading a table of comparisons. Every row ends up either usable or skipped with a reason."""

import math
import os
import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.data.datasets.vote_column import Pair, vote_column
from orderlearn.data.own_data.columns import split_column
from orderlearn.data.own_data.delimited import check_widths
from orderlearn.data.own_data.entries import Entry, Found, folded
from orderlearn.data.own_data.labels import Labelled, errors_naming
from orderlearn.data.own_data.layout import Layout, is_table, says_none
from orderlearn.data.own_data.pair_columns import NEEDED, pair_columns
from orderlearn.data.own_data.resemblance import sides_from_flags
from orderlearn.data.own_data.search import ImageFinder
from orderlearn.data.own_data.table import Table
from orderlearn.data.own_data.tables import folder_notes, load_table, new_entry
from orderlearn.data.own_data.values import is_blank, split_of

# Each word for an answer, with the place of its count among higher, similar and lower.
WORDS = {
    word: place
    for place, words in enumerate(
        ["higher first left >", "similar tie draw same equal =", "lower second right <"]
    )
    for word in words.split()
}
# `compare` and `judge` put this quote before a name that a spreadsheet would run as a formula.
FORMULA_QUOTE = re.compile(r"^'(?=[-=+@])")


def holds_comparisons(source: Path, layout: Layout) -> bool:
    """Check whether this is a table of comparisons. Naming an image or label column denies it."""
    if not is_table(source) or layout.image_column or layout.label_column:
        return False
    with errors_naming(source):
        return pair_columns(load_table(source, ImageFinder(source, layout.images))) is not None


def read_comparisons(source: Path, layout: Layout, testing: bool = False) -> Labelled:
    """Return a row for each compared image. It has no label, and has the column `votes`.

    If the table has test rows, they are the only ones read for `testing`, and are otherwise left.
    """
    if layout.subject_column and not says_none(layout.subject_column):
        raise UserError("--subject-column is for labels, since a comparison has two images")
    with errors_naming(source):
        finder = ImageFinder(source, layout.images)
        table = load_table(source, finder)
        if not (columns := pair_columns(table)):
            raise UserError(NEEDED)
        if (split := split_column(table, layout, columns)) is not None:
            columns["split"] = split
        records, entries = _records(table, columns, finder)
        testing = testing and any(_is_test(*record) for record in records)
        files, pairs, skipped = dict[str, Found](), list[Pair](), []
        for (place, record), *both in zip(records, entries[::2], entries[1::2], strict=True):
            counts = _counts(place, record)
            if reason := _fault(_is_test(place, record), counts, testing, *both):
                skipped.append((" and ".join(e.image for e in both), f"{place}: {reason}", ""))
            else:
                found = [files.setdefault(e.file.real, e.file) for e in both if e.file]
                pairs.append((found[0].image, found[1].image, *counts))
        if not pairs:
            causes = some((f"{images} ({reason})" for images, reason, _ in skipped), 3)
            raise UserError(
                f"no usable comparison: {causes}; images were looked for in"
                f" {finder.root.absolute()}, and --images names another folder"
            )
        rows = pd.DataFrame(files.values()).drop(columns="real")
        rows = rows.assign(label=float("nan"), subject="", group="", split="", place="")
        total = sum(sum(pair[2:]) for pair in pairs)
        read = ", ".join(f"{table.title(col)} as the {role}" for role, col in columns.items())
        notes = f"Columns: {read}", *folder_notes(entries, finder.root)
        return Labelled(
            rows.assign(votes=vote_column(rows["image"].tolist(), pairs)),
            pd.DataFrame(skipped, columns=["image", "reason", "split"], dtype="str"),
            (),
            (*notes, f"{total:,.0f} comparisons of {len(rows):,} images"),
        )


def compared_images(source: Path, layout: Layout) -> list[Path]:
    """Return each path that a table of comparisons names, including those that do not exist."""
    with errors_naming(source):
        finder = ImageFinder(source, layout.images)
        table = load_table(source, finder)
        _, entries = _records(table, pair_columns(table) or {}, finder)
    names = (e.file.image if e.file else e.image.replace("\\", "/") for e in entries if e.image)
    return [finder.root / name for name in dict.fromkeys(names)]


def _records(
    table: Table, columns: dict[str, int], finder: ImageFinder
) -> tuple[list[tuple[str, dict[str, str]]], list[Entry]]:
    """Return each row's place and cells by role, and two entries for each row's images."""
    check_widths(table, None)
    cells = {role: table.column(col) for role, col in columns.items()}
    if "split" in cells:
        cells["split"] = sides_from_flags(table.names[columns["split"]], cells["split"])
    rows = zip(table.rows, *cells.values(), strict=True)
    records = [(place, dict(zip(columns, row, strict=True))) for (place, _), *row in rows]
    # Tables that were joined end to end, such as several outputs of `compare`, repeat the header.
    header = {role: table.names[col] for role, col in columns.items()}
    records = [(place, r) for place, r in records if any(r.values()) and r != header]
    sides = ("winner", "loser") if "loser" in columns else ("first", "second")
    names = [(place, FORMULA_QUOTE.sub("", r[side])) for place, r in records for side in sides]
    return records, finder.locate([new_entry(*name) for name in names])


def joined(labelled: Labelled, compared: Labelled) -> Labelled:
    """Give labelled images their comparisons, and add the compared images that have no label."""
    ours, theirs = (
        rows.set_index(rows["path"].map(os.path.realpath).rename("file"))
        for rows in (labelled.rows, compared.rows)
    )
    others = theirs[~theirs.index.isin(ours.index)]
    # The two tables may lie in different folders, where one name means different files.
    others = others.assign(
        image=others["image"].mask(others["image"].isin(ours["image"]), others["path"])
    )
    votes = ours.index.map(theirs["votes"].groupby("file").first()).fillna("")
    return replace(labelled, rows=pd.concat([ours.assign(votes=votes), others], ignore_index=True))


def _counts(place: str, record: dict[str, str]) -> tuple[float, float, float]:
    """Return how often the first image was judged higher, similar and lower."""
    if "first_wins" in record:
        higher, similar, lower = (
            _count(place, record.get(role, "")) for role in ("first_wins", "ties", "second_wins")
        )
        return higher, similar, lower
    times = _count(place, record.get("count") or "1")
    if "loser" in record:
        return times, 0, 0
    answer = record.get("answer", record.get("winner", ""))
    if is_blank(answer) or folded(answer) in ("skip", "skipped"):
        return 0, 0, 0
    # An answer may name the winning image, but a number could just as well be a code.
    named = {folded(record["first"]): 0, folded(record["second"]): 2}
    meanings = WORDS | (named if "winner" in record or not answer.isdigit() else {})
    if (chosen := meanings.get(folded(FORMULA_QUOTE.sub("", answer)).rstrip("."))) is None:
        raise UserError(
            f"{place}: unknown answer {answer!r}; write higher, similar or lower, for the first"
            " image against the second"
        )
    return times * (chosen == 0), times * (chosen == 1), times * (chosen == 2)


def _count(place: str, text: str) -> float:
    """An empty cell is 0, and NA is unknown. 1,200 and 1.200 are ambiguous, and are refused."""
    if is_blank(text):
        return math.nan if text else 0
    if not re.fullmatch(r"\d{1,9}([.,]\d{1,2})?|\d([.,]\d+)?[eE]\+?0?\d", text):
        raise UserError(f"{place}: {text!r} is not a number of votes, such as 0, 3 or 1200")
    return float(text.replace(",", "."))


def _fault(
    is_test: bool, counts: tuple[float, ...], testing: bool, first: Entry, second: Entry
) -> str:
    if first.fault or second.fault:
        return first.fault or second.fault
    if not (first.file and second.file):
        return "image file not found" if first.image and second.image else "missing image name"
    if first.file.real == second.file.real:
        return "an image compared with itself"
    if is_test != testing:
        return "not a test row" if testing else "kept for testing"
    return "" if sum(counts) > 0 else "missing answer"


def _is_test(place: str, record: dict[str, str]) -> bool:
    return split_of(Entry(place, "", split=record.get("split", ""))) == "test"
