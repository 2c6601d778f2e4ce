"""The options with which a user describes a table that cannot be read by its column names."""

from pathlib import Path

from pydantic import ConfigDict

from orderlearn.core.settings import Settings

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".jsonl")


class Layout(Settings):
    """The options that say which column holds what, and where the images are.

    A column is given by its name or by its number, counted from 1. `None` leaves it to be found
    under its usual names. An empty string or "none" says that the table has no such column.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    image_column: str | None = None
    label_column: str | None = None
    subject_column: str | None = None
    split_column: str | None = None
    images: Path | None = None


def says_none(column: str | None) -> bool:
    """Check whether a column's option says that the table has no such column."""
    return column is not None and column.strip().lower() in ("", "none")


def is_table(path: Path) -> bool:
    """Check whether the path names a table, as opposed to an image or a folder."""
    return path.suffix.lower() in TABLE_SUFFIXES and not path.is_dir()
