"""Reading labels from a folder, which holds a table, split folders or class folders."""

from pathlib import Path

from orderlearn.core.errors import UserError, some
from orderlearn.data.images.files import is_hidden
from orderlearn.data.own_data.class_folders import read_class_folders
from orderlearn.data.own_data.entries import Entry, Listing, check_rows, folded
from orderlearn.data.own_data.grades import Order
from orderlearn.data.own_data.layout import Layout, is_table, says_none
from orderlearn.data.own_data.table import Table
from orderlearn.data.own_data.tables import read_image_column, read_table
from orderlearn.data.own_data.values import is_number, number_in, side_named


def read_folder(root: Path, layout: Layout, order: Order) -> Listing:
    listing = _read(root, layout, order, may_be_split=True)
    if says_none(layout.split_column):
        listing.entries = [entry._replace(split="") for entry in listing.entries]
    if not any(entry.label for entry in listing.entries) and not listing.notes:
        raise UserError("no class folders with images; use one folder a label, or give a table")
    return listing


def _read(root: Path, layout: Layout, order: Order, may_be_split: bool = False) -> Listing:
    children = sorted(child for child in root.iterdir() if not is_hidden(child.name))
    tables = [child for child in children if is_table(child)]
    if found := [path for path in tables if folded(path.stem) == "metadata"]:
        return _only_table(found, layout, order)
    lists = {path: listed for path in tables if (listed := _as_image_list(path, layout))}
    if found := [path for path in lists if folded(path.stem) == "labels"]:
        return _only_table(found, layout, order)
    folders = [child for child in children if child.is_dir()]
    sides = [side_named(folder.name) for folder in folders]
    is_split = may_be_split and any(sides) and ("train" in sides or all(sides))
    if is_split:
        listing = _read_split_folders(folders, layout, order)
    else:
        listing = Listing(read_class_folders(root))
    if lists and not any(entry.label for entry in listing.entries):
        return _only_table(list(lists), layout, order)
    if not listing.notes:  # No table was read.
        _check_no_options(layout, listing.entries)
    for path, (table, entries) in lists.items():
        _check_agreement(path, table, entries, listing.entries)
        listing.notes.append(f"The labels come from the folders; {path.name} is not read")
    return listing


def _as_image_list(path: Path, layout: Layout) -> tuple[Table, list[Entry]] | None:
    """Read a table's images. Return None if it lists none, or if it is the output of `predict`."""
    try:
        table, entries = read_image_column(path, layout)
    except (UserError, OSError):
        if folded(path.stem) == "labels" and path.suffix.lower() != ".txt":
            raise
        return None
    is_output = {"estimate", "status"} <= set(table.names)
    is_list = len(table.names) > 1 and any(entry.file for entry in entries)
    return (table, entries) if is_list and not is_output else None


def _only_table(paths: list[Path], layout: Layout, order: Order) -> Listing:
    if len(paths) > 1:
        raise UserError(f"it has the tables {some(path.name for path in paths)}; give one of them")
    name = paths[0].name
    try:
        listing = read_table(paths[0], layout, order)
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
    listing.notes.insert(0, f"The labels come from {name}")
    entries = listing.entries
    if not any(entry.split for entry in entries):
        tops = [e.file.image.partition("/")[0] if e.file else "" for e in entries]
        if len({side_named(top) for top in set(tops)} - {""}) > 1:
            entries = [e._replace(split=side_named(t)) for e, t in zip(entries, tops, strict=True)]
    listing.entries = [entry._replace(place=f"{name} {entry.place}") for entry in entries]
    return listing


def _read_split_folders(folders: list[Path], layout: Layout, order: Order) -> Listing:
    whole = Listing([])
    for folder in folders:
        if not (side := side_named(folder.name)):
            whole.entries.append(Entry("top folder", folder.name, fault="not a side of the split"))
            continue
        try:
            part = _read(folder, layout, order)
        except UserError as error:
            raise UserError(f"{folder.name}: {error}") from None
        whole.entries += [_from_parent(folder.name, side, entry) for entry in part.entries]
        whole.notes += [f"{folder.name}/: {note}" for note in part.notes]
        whole.separator = ";" if ";" in (whole.separator, part.separator) else ""
        check_rows(len(whole.entries))
    return whole


def _from_parent(folder: str, side: str, entry: Entry) -> Entry:
    """Make an entry of a split folder, such as train/, relative to the folder above it."""
    file = entry.file and entry.file._replace(image=f"{folder}/{entry.file.image}")
    is_folder = entry.place.startswith(("folder ", "top folder"))
    place = f"{entry.place} of {folder}" if is_folder else f"{folder}/{entry.place}"
    image = f"{folder}/{entry.image}"
    return entry._replace(place=place, image=image, split=entry.split or side, file=file)


def _check_no_options(layout: Layout, entries: list[Entry]) -> None:
    if any(entry.label for entry in entries):
        for name in Layout.model_fields:
            if (value := getattr(layout, name)) is not None and not says_none(str(value)):
                option = name.replace("_", "-")
                raise UserError(f"--{option} is for a table, but this is a folder of class folders")


def _check_agreement(path: Path, table: Table, listed: list[Entry], entries: list[Entry]) -> None:
    """Refuse numbered folders that a table beside them contradicts, as they may not be labels."""
    labels = {entry.file.real: entry.label for entry in entries if entry.file}
    if not all(map(is_number, set(labels.values()))):
        return
    cells = dict(table.rows)
    for entry in listed:
        label = labels.get(entry.file.real) if entry.file else None
        if label and number_in(label) not in map(number_in, cells[entry.place]):
            raise UserError(
                f"{path.name} lists {entry.image!r} ({entry.place}) without the label"
                f" {label!r} of its folder; give that table instead, or move it away if the"
                " folders are the labels"
            )
