import pandas as pd

from orderlearn.data.datasets.manifest import as_manifest


def manifest(**columns):
    """Labels as `rectify` gets them. Unless told otherwise, all pictures differ and are fine."""
    rows = pd.DataFrame(columns)
    names = [f"{row}.jpg" for row in rows.index]
    crops = {
        "row": rows.index,
        "status": rows.get("status", "ok"),
        "digest": rows.get("digest", names),
    }
    return as_manifest(rows.assign(image=names)).assign(**crops)
