"""HCI: historical colour images, in the folders `decade_database/1930s` to `1970s`."""

from pathlib import Path

import pandas as pd

from orderlearn.data.images.files import image_files

NAME = "HistoricalColor-ECCV2012"
TERMS = "The historical colour images (Palermo, Hays and Efros 2012) are for research only."
GRADES = ("1930s", "1940s", "1950s", "1960s", "1970s")


def read(root: Path) -> pd.DataFrame:
    paths = [path for path in image_files(root) if path.parent.name in GRADES]
    # A full copy has other collections beside the database.
    paths = [path for path in paths if path.parent.parent.name == "decade_database"] or paths
    rows = [
        (path, f"{path.parent.name}/{path.name}", GRADES.index(path.parent.name)) for path in paths
    ]
    return pd.DataFrame(rows, columns=["path", "name", "label"])
