"""A document of text, tables and figures, written as HTML, as Markdown or as separate files."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Self

from orderlearn.render.plotting import Plot, pdf, png
from orderlearn.render.table import SYNTHETIC, Table, as_csv, as_latex, as_markdown
from orderlearn.render.templates import filled
from orderlearn.render.text import markdown_text

FORMATS = {"md": as_markdown, "csv": as_csv, "tex": as_latex}


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    png: bytes | None  # This is None if there was nothing to draw, and then the notes say why.
    notes: Sequence[str] = ()
    # Pictures may be private, so such a figure has its own folder and is not embedded in the page.
    shows_pictures: bool = False
    as_pdf: Callable[[], bytes] | None = None

    @classmethod
    def plotted(
        cls,
        name: str,
        title: str,
        draw: Callable[[], Plot],
        synthetic: bool,
        notes: Sequence[str] = (),
    ) -> Self:
        """Make a figure that can also be written as a PDF."""
        image = png(draw, synthetic=synthetic)
        return cls(name, title, image, notes, as_pdf=partial(pdf, draw, synthetic))

    @property
    def path(self) -> str:
        return f"{'pictures' if self.shows_pictures else 'figures'}/{self.name}.png"


Block = str | Table | Figure
Sections = Mapping[str, Sequence[Block]]  # The keys are the sections' titles.


def write_page(title: str, sections: Sections, synthetic: bool, out: Path) -> None:
    warning = SYNTHETIC if synthetic else ""
    page = filled("page.html", title=title, sections=sections, warning=warning, base64=b64encode)
    write_text(out / "index.html", page + "\n")


def write_parts(sections: Sections, out: Path) -> None:
    """Write every table in every format, and every figure, to a file of its own."""
    for block in chain(*sections.values()):
        if isinstance(block, Table):
            for suffix, render in FORMATS.items():
                write_text(out / "tables" / f"{block.name}.{suffix}", render(block))
        elif isinstance(block, Figure) and block.png:
            (out / block.path).parent.mkdir(parents=True, exist_ok=True)
            (out / block.path).write_bytes(block.png)


def write_pdfs(sections: Sections, folder: Path) -> None:
    """Write each plot as a PDF, for a paper. Figures of private pictures are left out."""
    for block in chain(*sections.values()):
        if isinstance(block, Figure) and block.as_pdf and not block.shows_pictures:
            (folder / f"{block.name}.pdf").write_bytes(block.as_pdf())


def markdown_paragraphs(sections: Sections) -> Iterator[str]:
    for title, blocks in sections.items():
        yield f"## {markdown_text(title)}"
        for block in blocks:
            if isinstance(block, Table):
                yield as_markdown(block).rstrip()
            elif isinstance(block, Figure):
                yield f"**{markdown_text(block.title)}**"
                yield from [f"![{block.name}]({block.path})"] if block.png else []
                yield from map(markdown_text, block.notes)
            else:
                yield markdown_text(block)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 with LF line endings, so that the bytes are the same on every system."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
