"""Reading labelled images. Every row ends up either usable or skipped with a reason."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.data.own_data.entries import Entry, composed
from orderlearn.data.own_data.folders import read_folder
from orderlearn.data.own_data.grades import Order, grade_labels, grade_names
from orderlearn.data.own_data.layout import Layout
from orderlearn.data.own_data.subjects import clean_subjects
from orderlearn.data.own_data.tables import read_image_column, read_table
from orderlearn.data.own_data.values import number_labels, side_named, split_of

VALUES = ("label", "subject", "group", "split")


@dataclass(frozen=True)
class Labelled:
    rows: pd.DataFrame  # The columns are image, path, label, subject, group, split and place.
    skipped: pd.DataFrame  # The columns are image, reason and split.
    grades: tuple[str, ...]  # Lowest first. A label is an index into these, if there are any.
    notes: tuple[str, ...] = ()  # Messages on how the source was read.

    def summary(self) -> str:
        """Describe how the source was read, count its images, and say why any were skipped."""
        causes = self.skipped["reason"].str.replace(r"^.*: |(?<=repeats).*", "", regex=True)
        lines = list(self.notes)
        if "votes" not in self.rows:
            lines.append(f"{len(self.rows):,} labelled images{by_side(self.rows['split'])}")
        for cause, rows in self.skipped.groupby(causes):
            places = rows["reason"].str.rpartition(": ")[0]
            names = some(rows["image"] + " (" + places + ")", 10)
            lines.append(f"Skipped {len(rows):,}{by_side(rows['split'])}, {cause}: {names}")
        return "\n".join(lines)


def by_side(split: pd.Series) -> str:
    """Count the rows of each split, as text to append to a total in a message.

    >>> by_side(pd.Series(["test", "train", "", "test"]))
    ' (1 train, 2 test, 1 with no split)'
    """
    counts = split.value_counts()
    names = {"train": "train", "validation": "validation", "test": "test", "": "with no split"}
    parts = [f"{counts[side]:,} {name}" for side, name in names.items() if side in counts]
    return f" ({', '.join(parts)})" if (split != "").any() else ""


def read_labels(source: Path, order: Order = (), layout: Layout | None = None) -> Labelled:
    """Read a table or a folder.

    `order` names the grades, lowest first, as a sequence or as one string with commas.
    """
    layout = layout or Layout()
    with errors_naming(source):
        listing = (read_folder if source.is_dir() else read_table)(source, layout, order)
        entries, notes = clean_subjects(listing.entries)
        places: dict[str, str] = {}
        for entry in entries:
            if entry.label and not entry.fault:
                places.setdefault(entry.label, entry.place)
        grades = grade_names(order, places)
        # Where spreadsheets write semicolons, they write a thousand as 1.000.
        ambiguous_marks = ",." if listing.separator == ";" else ","
        labels = grade_labels(places, grades) if grades else number_labels(places, ambiguous_marks)
        root = layout.images or (source if source.is_dir() else source.parent)
        rows, skipped = _usable_and_skipped(entries, labels, root)
        return Labelled(rows, skipped, grades, (*listing.notes, *notes))


def listed_images(table: Path, layout: Layout | None = None) -> list[Path]:
    """Return the paths that a table lists, in its order, including those that do not exist."""
    layout = layout or Layout()
    root = layout.images or table.parent
    with errors_naming(table):
        entries = read_image_column(table, layout)[1]
    return [root / (e.file.image if e.file else e.image.replace("\\", "/")) for e in entries]


@contextmanager
def errors_naming(source: Path) -> Iterator[None]:
    try:
        yield
    except (UserError, OSError) as error:
        raise UserError(" ".join(f"{source}: {error}".splitlines())) from None


def _usable_and_skipped(
    entries: list[Entry], labels: dict[str, float], root: Path
) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows, skipped = [], []
    seen: dict[str, tuple[Entry, tuple[object, ...]]] = {}
    for entry in entries:
        if entry.fault or entry.label not in labels:
            reason = entry.fault or "missing label"
        elif entry.file is None:
            reason = "image file not found" if entry.image else "missing image name"
        else:
            values = labels[entry.label], entry.subject, composed(entry.group), split_of(entry)
            first, agreed = seen.setdefault(entry.file.real, (entry, values))
            if first is entry:
                rows.append((entry.file.image, entry.file.path, *agreed, entry.place))
                continue
            _check_repeat(first, agreed, entry, values)
            reason = f"repeats {first.place}"
        image = entry.image.replace("\\", "/")
        skipped.append((image, f"{entry.place}: {reason}", side_named(entry.split)))
    if not rows:
        causes = some((f"{image!r} ({reason})" for image, reason, _ in skipped), 3)
        raise UserError(
            f"no usable row: {causes}; images were looked for in {root.absolute()},"
            " and --images names another folder"
        )
    return (
        pd.DataFrame(rows, columns=["image", "path", *VALUES, "place"]),
        pd.DataFrame(skipped, columns=["image", "reason", "split"], dtype="str"),
    )


def _check_repeat(
    first: Entry, agreed: tuple[object, ...], entry: Entry, values: tuple[object, ...]
) -> None:
    for name, old, new in zip(VALUES, agreed, values, strict=True):
        if old != new:
            raise UserError(
                f"{entry.image!r} has the {name} {getattr(first, name)!r} ({first.place})"
                f" and {getattr(entry, name)!r} ({entry.place}); keep only one"
            )
