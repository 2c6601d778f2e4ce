"""A report as sections of text, tables and figures, and the files that it becomes."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import jinja2

from orderlearn.render.table import SYNTHETIC, NotRun, Number, Table, as_csv, as_latex, as_markdown
from orderlearn.render.text import markdown_text

FORMATS = {"md": as_markdown, "csv": as_csv, "tex": as_latex}


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    png: bytes | None  # None when it was not run; the notes then say why
    notes: Sequence[str] = ()
    shows_pictures: bool = False  # if so, it lies apart and outside the page, and is not pushed

    @property
    def path(self) -> str:
        return f"{'pictures' if self.shows_pictures else 'figures'}/{self.name}.png"


Block = str | Table | Figure


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


def write_page(title: str, sections: Sequence[Section], synthetic: bool, out: Path) -> None:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    environment.tests["table"] = lambda block: isinstance(block, Table)
    environment.tests["not_run"] = lambda cell: isinstance(cell, NotRun)
    environment.tests["published"] = lambda cell: isinstance(cell, Number) and cell.published
    template = environment.from_string(
        (files("orderlearn.render") / "page.html").read_text("utf-8")
    )
    page = template.render(title=title, sections=sections, warning=SYNTHETIC if synthetic else "")
    write_text(out / "index.html", page + "\n")


def write_parts(sections: Sequence[Section], out: Path) -> None:
    """Every table in every format, and every figure."""
    for folder in ("tables", "figures"):
        (out / folder).mkdir(parents=True, exist_ok=True)
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, Table):
            for suffix, render in FORMATS.items():
                write_text(out / "tables" / f"{block.name}.{suffix}", render(block))
        elif isinstance(block, Figure) and block.png:
            (out / block.path).write_bytes(block.png)


def markdown_paragraphs(sections: Sequence[Section]) -> Iterator[str]:
    for section in sections:
        yield f"## {markdown_text(section.title)}"
        for block in section.blocks:
            if isinstance(block, Table):
                yield as_markdown(block).rstrip()
            elif isinstance(block, Figure):
                yield f"**{markdown_text(block.title)}**"
                yield from [f"![{block.name}]({block.path})"] if block.png else []
                yield from map(markdown_text, block.notes)
            else:
                yield markdown_text(block)


def write_text(path: Path, text: str) -> None:
    """The same bytes on every system."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
