import errno
import io
import os
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from orderlearn.api.paths import expand
from orderlearn.core.errors import UserError
from orderlearn.data.datasets.manifest import About
from orderlearn.data.datasets.packing import write_dataset
from orderlearn.data.faces.align import align
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.data.images.files import image_files, read_file
from orderlearn.data.images.pack import Pack


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Anything named `locked` refuses access. File modes would not stop root, nor Windows."""
    (tmp_path / "locked").mkdir()
    for name in ("a.png", "locked/b.png", "locked.png", "z.png"):
        Image.new("RGB", (8, 8)).save(tmp_path / name)

    def guard(function, names):
        def guarded(path, *arguments, **options):
            if isinstance(path, str | Path) and "locked" in names(Path(path)):
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return function(path, *arguments, **options)

        return guarded

    monkeypatch.setattr(os, "scandir", guard(os.scandir, lambda path: path.parts))
    monkeypatch.setattr(os, "stat", guard(os.stat, lambda path: path.parent.parts))
    monkeypatch.setattr(io, "open", guard(io.open, lambda path: (*path.parts, path.stem)))
    return tmp_path


def reasons(paths):
    files = expand(paths)
    crops = align(((read_file(path), False) for path in files), AlignSettings(size=16))
    return [(path.name, crop.status, crop.reason) for path, crop in zip(files, crops, strict=True)]


def test_what_cannot_be_opened_gets_a_row_with_the_cause(folder):
    assert reasons(folder) == [
        ("a.png", "ok", ""),
        ("locked", "unreadable", "permission denied"),
        ("locked.png", "unreadable", "permission denied"),
        ("z.png", "ok", ""),
    ]


@pytest.mark.parametrize("name", ["locked", "locked/b.png", "locked/labels.csv"])
def test_a_named_path_that_cannot_be_opened_gets_a_row(folder, name):
    assert reasons(folder / name) == [(Path(name).name, "unreadable", "permission denied")]


def test_a_missing_path_is_refused(folder):
    with pytest.raises(UserError, match="No such file"):
        expand(folder / "gone.png")


def test_a_dataset_is_not_read_in_part(folder):
    with pytest.raises(PermissionError):
        image_files(folder)


def test_packing_records_why_a_file_cannot_be_opened(folder):
    names = ["locked.png", "a.png"]
    rows = pd.DataFrame({"image": names, "label": 1.0, "path": [folder / name for name in names]})
    write_dataset(rows, About.model_construct(), folder)
    problems = pd.read_parquet(folder / "manifest.parquet")["problem"].tolist()
    assert problems == ["", "unreadable: permission denied"]
    assert Pack(folder / "images.arrow").index["image"].tolist() == ["a.png"]


def test_a_table_stands_for_its_images(folder):
    (folder / "labels.csv").write_text("image,label\nz.png,1\na.png,2\n")
    assert expand(folder / "labels.csv") == [folder / "z.png", folder / "a.png"]


def test_dicom_files_are_found_without_an_extension(tmp_path):
    for name in ("1.2.840.7", "DICOMDIR", "IM0001", "scan.dcm"):
        (tmp_path / name).write_bytes(bytes(128) + b"DICM")
    (tmp_path / "README").write_text("text")
    assert [path.name for path in expand(tmp_path)] == ["1.2.840.7", "IM0001", "scan.dcm"]
