"""Turn a dataset's image files into square crops."""

from pathlib import Path

import click

from orderlearn.core.progress import note
from orderlearn.core.work import in_parts
from orderlearn.data.faces.align import align
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.data.images.pack import CROPS, Pack, join_packs, write_pack
from stages.common import PATH, params, resuming


@click.command(help=__doc__)
@click.argument("name")
@click.argument("originals", type=PATH)
@click.argument("out", type=PATH)
def main(name: str, originals: Path, out: Path) -> None:
    settings = AlignSettings.parse(params()["align"][name], f"align.{name}")
    pack = Pack(originals)
    index = pack.index

    def write(rows: range, path: Path) -> None:
        part = index.iloc[rows]
        crops = align(zip(map(pack.__getitem__, rows), part["aligned"], strict=True), settings)
        named = zip(part["image"], crops, strict=True)
        write_pack(path, CROPS, ({"image": image, **crop._asdict()} for image, crop in named))

    with resuming("align", settings, [originals], out) as work:
        parts = in_parts(len(pack), write, work.checkpoints, "Aligning")
        join_packs(work.out / "crops.arrow", CROPS, parts)
        (work.out / "alignment.json").write_text(settings.model_dump_json())
    counts = Pack(out / "crops.arrow").index["status"].value_counts()
    note(", ".join(f"{count:,} {status}" for status, count in counts.items()))


if __name__ == "__main__":
    main()
