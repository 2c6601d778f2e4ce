"""The public datasets as plain image files, which is what the peers take."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from orderlearn.api.cache import Cache
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.core.settings import read_yaml
from orderlearn.data.datasets.download import match, read_source
from orderlearn.data.datasets.fetch import fetch_images, fetch_list
from orderlearn.data.datasets.lists import utk_21_60
from orderlearn.data.datasets.registry import READERS
from orderlearn.data.datasets.settings import Sources
from orderlearn.data.faces.align import align
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.models.card import Preprocessing

COPIES = Path("data/sources")
SOURCES = Sources.parse(read_yaml(Path("presets/shared/sources.yaml")))


def files_of(name: str, scratch: Path) -> pd.DataFrame:
    source = SOURCES.images[name]
    return read_source(name, fetch_images(READERS[name].NAME, source, COPIES), source, scratch)


def utk_rows(scratch: Path) -> pd.DataFrame:
    """`path`, `label` and `side` of the standard 21–60 split, shuffled."""
    files = files_of("utkface", scratch)
    listed = utk_21_60(partial(fetch_list, SOURCES.lists["utk_21_60"], COPIES))
    listed = match(listed.reset_index(drop=True), files)
    rows = listed[["image", "label", "side"]].merge(files[["image", "path"]])
    return rows.sample(frac=1, random_state=0, ignore_index=True)


def crops_of(paths: Iterable[Path], size: int) -> list[bytes]:
    files = ((path.read_bytes(), True) for path in paths)
    return [crop.bytes for crop in align(files, AlignSettings(size=size))]


def features_of(paths: Iterable[Path], preprocessing: Preprocessing) -> np.ndarray:
    """Embed the files as `sort` and `judge` do, through the user's cache."""
    with Cache() as cache:
        return np.stack([x for _, x in Preprocessor(preprocessing).through(cache).embedded(paths)])
