"""Fetch, read and check a dataset's images and split lists, and pack them."""

import hashlib
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from orderlearn.core.errors import UserError, some
from orderlearn.core.progress import note
from orderlearn.data.datasets.archives import unpack
from orderlearn.data.datasets.fetch import fetch_images, fetch_list
from orderlearn.data.datasets.generated import generate
from orderlearn.data.datasets.lists import LISTS
from orderlearn.data.datasets.manifest import About
from orderlearn.data.datasets.packing import write_dataset
from orderlearn.data.datasets.registry import READERS
from orderlearn.data.datasets.settings import Download, ImageSource, Sources
from orderlearn.data.images.files import cause, read_file


def download(entry: Download, sources: Sources, copies: Path, out: Path) -> None:
    with TemporaryDirectory(dir=out) as scratch:
        if entry.draw:
            write_dataset(generate(entry.draw, Path(scratch)), About(synthetic=True), out)
            return
        grades, *others = {getattr(READERS[name], "GRADES", ()) for name in entry.images}
        if others:
            raise UserError(
                f"{some(entry.images)} cannot be joined: their labels are of different kinds"
            )
        about = About(grades=grades, credits=tuple(READERS[name].TERMS for name in entry.images))
        note("\n".join(about.credits))
        # Unpacking is slow, so all files are found first and a missing one is reported early.
        found = {n: fetch_images(READERS[n].NAME, sources.images[n], copies) for n in entry.images}
        lists = [
            LISTS[name](partial(fetch_list, sources.lists[name], copies)).assign(list=name)
            for name in entry.lists
        ]
        rows = pd.concat(
            read_source(name, copy, sources.images[name], Path(scratch, name))
            for name, copy in found.items()
        ).reset_index(drop=True)
        listed = match(pd.concat(lists, ignore_index=True), rows) if lists else None
        if entry.listed_only and listed is not None:
            wanted = rows["image"].isin(listed["image"])
            rows.loc[~wanted, "problem"] = "not in the published list"
        write_dataset(rows, about, out, listed)


def read_source(name: str, copy: Path, source: ImageSource, scratch: Path) -> pd.DataFrame:
    """Read a copy, and check its layout, its number of images and any `contents_md5`."""
    if copy.is_file():
        unpack(copy, scratch)
    # An archive often holds the same folder twice.
    rows = READERS[name].read(scratch if copy.is_file() else copy).drop_duplicates("name")
    count = rows["label"].notna().sum()
    if abs(count - source.images) > source.tolerance * source.images:
        raise UserError(
            f"{copy} has {count:,} images in the layout of {READERS[name].NAME}, not "
            f"{source.images:,}. If you mean to use this copy, set sources.images.{name}.images."
        )
    if source.contents_md5 and (found := contents_md5(rows)) != source.contents_md5:
        raise UserError(
            f"{copy} does not hold the published images and labels of {READERS[name].NAME}. "
            "Delete it to download them again. If you mean to use this copy, set "
            f"sources.images.{name}.contents_md5 to {found}."
        )
    if "subject" in rows:
        rows["subject"] = name + "/" + rows["subject"]
    return rows.assign(source=name, image=name + "/" + rows["name"])


def contents_md5(rows: pd.DataFrame) -> str:
    """Hash each image's name, label, split, bytes and votes, however they were packed."""
    lines = []
    for row in rows.dropna(subset="path").to_dict("records"):
        data = read_file(row["path"])
        if isinstance(data, OSError):
            raise UserError(f"Cannot read {row['path']}: {cause(data)}")
        fields = row["name"], row["label"], row.get("split", ""), hashlib.md5(data).hexdigest()
        lines.append(" ".join(map(str, fields)) + row.get("votes", ""))
    return hashlib.md5("\n".join(sorted(lines)).encode(errors="surrogateescape")).hexdigest()


def match(listed: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """Add to each row of a published list the `image` that it refers to."""
    listed = listed.assign(image=None)
    for name, part in listed.groupby("source"):
        own = rows[rows["source"] == name].drop_duplicates("key")
        images = READERS[name].key(part["filename"]).map(own.set_index("key")["image"])
        listed.loc[part.index, "image"] = images
    missing = listed.loc[listed["image"].isna(), "filename"].unique()
    if len(missing):
        raise UserError(f"A published list names images that your copy lacks: {some(missing)}")
    return listed
