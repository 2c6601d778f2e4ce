"""Turn a dataset's image files into square crops."""

from pathlib import Path

import click

from orderlearn.core.progress import note, progress
from orderlearn.faces.align import align
from orderlearn.faces.settings import AlignSettings
from orderlearn.images.pack import CROPS, Pack, write_pack
from stages.common import PATH, out_folder, params


@click.command(help=__doc__)
@click.argument("name")
@click.argument("originals", type=PATH)
@out_folder
def main(name: str, originals: Path, out: Path) -> None:
    settings = AlignSettings.parse(params()["align"][name], f"align.{name}")
    pack = Pack(originals)
    index = pack.index
    crops = align(zip(pack, index["aligned"], strict=True), settings)
    named = zip(index["image"], progress(crops, "Aligning", len(pack)), strict=True)
    write_pack(out / "crops.arrow", CROPS, ({"image": i, **crop._asdict()} for i, crop in named))
    (out / "alignment.json").write_text(settings.model_dump_json())
    counts = Pack(out / "crops.arrow").index["status"].value_counts()
    note(", ".join(f"{count:,} {status}" for status, count in counts.items()))


if __name__ == "__main__":
    main()
