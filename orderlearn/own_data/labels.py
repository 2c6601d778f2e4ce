"""Reading labelled images. Every row ends up either usable or skipped with a reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.images.files import STRAY
from orderlearn.own_data.delimited import read_delimited
from orderlearn.own_data.entries import Entry, composed
from orderlearn.own_data.excel import read_excel
from orderlearn.own_data.folders import read_folders
from orderlearn.own_data.layout import Layout
from orderlearn.own_data.locate import Locator
from orderlearn.own_data.parquet import read_parquet
from orderlearn.own_data.values import grade_labels, number_labels, split_of, subject_of

MAX_TABLE_BYTES = 500_000_000


@dataclass(frozen=True)
class Labelled:
    rows: pd.DataFrame  # image, path, label, subject, group, split; in the source's order
    skipped: pd.DataFrame  # image, reason
    grades: tuple[str, ...]  # lowest first, the label being the position; () for numbers

    def summary(self) -> str:
        """How many images there are, with the skipped ones counted and named by cause."""
        causes = self.skipped["reason"].str.replace(r"^.*: |(?<=repeats).*", "", regex=True)
        lines = [f"{len(self.rows):,} labelled images"]
        for cause, rows in self.skipped.groupby(causes):
            places = rows["reason"].str.rpartition(": ")[0]
            names = some(rows["image"] + " (" + places + ")", 10)
            lines.append(f"Skipped {len(rows):,}, {cause}: {names}")
        return "\n".join(lines)


def read_labels(
    source: Path, order: Sequence[str] | str = (), layout: Layout | None = None
) -> Labelled:
    """Read a table or a folder of class folders. `order` names the grades, lowest first."""
    try:
        return _read(source, tuple(composed(grade.strip()) for grade in order))
    except (UserError, OSError) as error:
        raise UserError(" ".join(f"{source}: {error}".splitlines())) from None


def _read(source: Path, grades: tuple[str, ...]) -> Labelled:
    entries, separator = (read_folders(source), "") if source.is_dir() else _read_table(source)
    # A table made from a folder's listing includes these.
    entries = [e._replace(fault="not an image") if STRAY.search(e.image) else e for e in entries]
    places: dict[str, str] = {}
    for entry in entries:
        if entry.label and not entry.fault:
            places.setdefault(entry.label, entry.place)
    # Where spreadsheets write semicolons, they write a thousand as 1.000.
    unsure_marks = ",." if separator == ";" else ","
    labels = grade_labels(places, grades) if grades else number_labels(places, unsure_marks)
    rows, skipped = _sort_out(entries, labels, source if source.is_dir() else source.parent)
    return Labelled(rows, skipped, grades)


def _read_table(path: Path) -> tuple[list[Entry], str]:
    if not path.exists():
        raise UserError("no such file or folder")
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise UserError(f"over the limit of {MAX_TABLE_BYTES:,} bytes; remove unused columns")
    match path.suffix.lower():
        case ".csv" | ".tsv" | ".txt":
            return read_delimited(path)
        case ".xlsx":
            return read_excel(path), ""
        case ".parquet":
            return read_parquet(path), ""
    raise UserError("not a known kind of table; save it as .csv, .tsv, .txt, .xlsx or .parquet")


def _sort_out(
    entries: list[Entry], labels: dict[str, float], root: Path
) -> tuple[pd.DataFrame, pd.DataFrame]:
    locator, rows, skipped = Locator(root), [], []
    seen: dict[str, tuple[Entry, tuple[object, ...]]] = {}
    for entry in entries:
        if entry.fault or entry.label not in labels:
            reason = entry.fault or "missing label"
        elif (found := locator.find(entry)) is None:
            reason = "image file not found" if entry.image else "missing image name"
        else:
            values = _values(entry, labels)
            first, agreed = seen.setdefault(found.real, (entry, values))
            if first is entry:
                rows.append((found.image, found.path, *agreed))
                continue
            _check_repeat(first, agreed, entry, values)
            reason = f"repeats {first.place}"
        skipped.append((entry.image.replace("\\", "/"), f"{entry.place}: {reason}"))
    if not rows:
        causes = some((f"{image!r} ({reason})" for image, reason in skipped), 3)
        detail = f"{causes}; images were looked for from {root.absolute()}"
        raise UserError(f"no usable row: {detail if skipped else 'nothing is under the header'}")
    return (
        pd.DataFrame(rows, columns=["image", "path", "label", "subject", "group", "split"]),
        pd.DataFrame(skipped, columns=["image", "reason"], dtype="str"),
    )


def _values(entry: Entry, labels: dict[str, float]) -> tuple[object, ...]:
    return labels[entry.label], subject_of(entry), composed(entry.group), split_of(entry)


def _check_repeat(
    first: Entry, agreed: tuple[object, ...], entry: Entry, values: tuple[object, ...]
) -> None:
    for name, old, new in zip(("label", "subject", "group", "split"), agreed, values, strict=True):
        if old != new:
            raise UserError(
                f"{entry.image!r} has the {name} {getattr(first, name)!r} ({first.place})"
                f" and {getattr(entry, name)!r} ({entry.place}); keep only one"
            )


def listed_images(table: Path, layout: Layout | None = None) -> list[Path]:
    """The images that a table lists, in its order."""
    return [table.parent / entry.image for entry in _read_table(table)[0]]
