"""The look of every figure, and its PNG."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from PIL import Image

from orderlearn.render.text import one_line

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, PURPLE = "#0072b2", "#d55e00", "#009e73", "#cc79a7"
ORANGE, SKY, YELLOW, GREY = "#e69f00", "#56b4e9", "#f0e442", "#777777"
LINES = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY)
DASHES = ("-", "--", "-.", ":")
WIDTH = 7.0  # inches: two columns of a paper
MOST_BYTES = 250_000
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a user's name is a $
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "grid.color": "#e5e5e5",
    "lines.linewidth": 1.3,
    "legend.frameon": False,
}


@contextmanager
def styled() -> Iterator[None]:
    """Also a decorator. A figure must be both built and saved within it."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def new_figure(height: float) -> Figure:
    return Figure((WIDTH, height), layout="constrained")


def png(figure: Figure, synthetic: bool, small: bool = True) -> bytes:
    """If `small`, a palette and, for many photos, a lower resolution keep it under `MOST_BYTES`."""
    if synthetic:
        figure.text(1, 1, "SYNTHETIC DATA", ha="right", va="bottom", color=VERMILION, weight="bold")
    dpi = 300.0
    while True:
        stream = io.BytesIO()
        figure.savefig(stream, dpi=dpi, bbox_inches="tight", pil_kwargs={"compress_level": 0})
        image = Image.open(stream).convert("RGB")
        stream = io.BytesIO()
        (_with_palette(image) if small else image).save(stream, "PNG")
        if not small or stream.tell() <= MOST_BYTES:
            return stream.getvalue()
        dpi *= 0.95 * (MOST_BYTES / stream.tell()) ** 0.6


def short(text: str, most: int) -> str:
    text = one_line(text)
    return text if len(text) <= most else text[: most - 1] + "…"


def _with_palette(image: Image.Image) -> Image.Image:
    reduced = image.quantize(256, Image.Quantize.FASTOCTREE)
    # The background is averaged with its near neighbours, and would print as grey.
    palette = reduced.getpalette() or []
    corner = 3 * reduced.tobytes()[0]
    palette[corner : corner + 3] = 255, 255, 255
    reduced.putpalette(palette)
    return reduced
