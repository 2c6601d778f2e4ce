"""The report of one model on a user's comparisons."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from orderlearn.render.document import Sections, write_page, write_text
from orderlearn.render.table import Table
from orderlearn.report.wording import votes_verdict


def write_votes_report(
    scores: dict[str, Any], title: str, skipped: pd.DataFrame, synthetic: bool, out: Path
) -> None:
    """Write the report. `skipped` has the `image` and `reason` of what was not scored."""
    rows = skipped[["image", "reason"]].astype(str).to_numpy().tolist()
    table = Table("skipped", f"Left out: {len(rows):,}.", ["Image", "Reason"], rows)
    sections: Sections = {
        "Comparisons": [votes_verdict(scores)],
        "Skipped": [table if rows else "Nothing was skipped."],
    }
    write_page(title, sections, synthetic, out)
    write_text(out / "metrics.json", json.dumps({title: scores}, indent=1) + "\n")
