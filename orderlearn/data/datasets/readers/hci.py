"""HCI: historical colour images, in the folders `decade_database/1930s` to `1970s`."""

from pathlib import Path

import pandas as pd

from orderlearn.data.images.files import image_files

NAME = "HistoricalColor-ECCV2012"
TERMS = "The historical colour images (Palermo, Hays and Efros 2012) are for research only."
GRADES = ("1930s", "1940s", "1950s", "1960s", "1970s")


def key(names: pd.Series) -> pd.Series:
    """Reduce a file's name, or a listed `./images/1930s_decade_<id>.jpg`, to the decade and id."""
    fields = names.str.extract(r"(19[3-7]0s)[/_](?:19[3-7]0s_)?(?:decade_)?(.+)\.")
    return fields[0] + "/" + fields[1]


def read(root: Path) -> pd.DataFrame:
    paths = [path for path in image_files(root) if path.parent.name in GRADES]
    # The full archive also has decade folders outside `decade_database`. Those are skipped.
    paths = [path for path in paths if path.parent.parent.name == "decade_database"] or paths
    rows = [
        (path, f"{path.parent.name}/{path.name}", GRADES.index(path.parent.name)) for path in paths
    ]
    table = pd.DataFrame(rows, columns=["path", "name", "label"])
    return table.assign(key=key(table["name"].astype(str)))
