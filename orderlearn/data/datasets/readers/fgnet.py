"""FG-NET: `images/001A43a.JPG` is person 1 at age 43."""

from pathlib import Path

import pandas as pd

from orderlearn.data.images.files import image_files

NAME = "FGNET"
TERMS = "FG-NET (Lanitis et al.; hosted by Yanwei Fu) is for non-commercial research only."


def read(root: Path) -> pd.DataFrame:
    paths = image_files(root)
    names = pd.Series([path.name for path in paths], dtype=str)
    fields = names.str.extract(r"^(?P<subject>\d{3})[Aa](?P<age>\d{2})")
    return pd.DataFrame(
        {
            "path": paths,
            "name": names,
            "label": fields["age"].astype(float),
            "subject": fields["subject"],
        }
    )
