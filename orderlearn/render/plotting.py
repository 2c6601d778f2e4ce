"""The style that all plots share, and their conversion to PNG and PDF."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure as Plot
from matplotlib.rcsetup import cycler
from PIL import Image

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, PURPLE = "#0072b2", "#d55e00", "#009e73", "#cc79a7"
ORANGE, SKY, YELLOW, GREY = "#e69f00", "#56b4e9", "#f0e442", "#777777"
WIDTH = 7.0  # In inches. This spans two columns of a paper.
MAX_BYTES = 250_000
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # A $ in a user's label must not start a formula.
    "pdf.fonttype": 42,  # Journals ask for TrueType, whose text can be searched.
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(
        color=[BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY], ls=["-", "--", "-.", ":", "-", "--"]
    ),
    "grid.color": "#e5e5e5",
    "lines.linewidth": 1.3,
    "lines.markersize": 3,
    "legend.frameon": False,
}


def new_plot(height: float) -> Plot:
    return Plot((WIDTH, height), layout="constrained")


def png(draw: Callable[..., Plot], *args: Any, synthetic: bool, small: bool = True) -> bytes:
    """Call `draw(*args)` in the shared style, and return its plot as a PNG.

    With `small`, a palette and if necessary a lower resolution keep the file under `MAX_BYTES`.
    """
    with _drawn(partial(draw, *args), synthetic) as plot:
        dpi = 300.0
        while True:
            raw, stream = io.BytesIO(), io.BytesIO()
            plot.savefig(raw, dpi=dpi, bbox_inches="tight", pil_kwargs={"compress_level": 0})
            image = Image.open(raw).convert("RGB")
            (_with_palette(image) if small else image).save(stream, "PNG")
            if not small or stream.tell() <= MAX_BYTES:
                return stream.getvalue()
            dpi *= 0.95 * (MAX_BYTES / stream.tell()) ** 0.6


def pdf(draw: Callable[[], Plot], synthetic: bool) -> bytes:
    with _drawn(draw, synthetic) as plot:
        # Without a date, the same plot always gives the same bytes.
        options: dict[str, Any] = {"dpi": 300, "metadata": {"CreationDate": None}}
        plot.savefig(stream := io.BytesIO(), format="pdf", bbox_inches="tight", **options)
    return stream.getvalue()


@contextmanager
def _drawn(draw: Callable[[], Plot], synthetic: bool) -> Iterator[Plot]:
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        plot = draw()
        if synthetic:
            plot.text(1, 1, "SYNTHETIC DATA", ha="right", va="bottom", c=VERMILION, weight="bold")
        yield plot


def _with_palette(image: Image.Image) -> Image.Image:
    reduced = image.quantize(256, Image.Quantize.FASTOCTREE)
    # Quantising averages the white background with similar colours, so it would print as grey.
    palette = reduced.getpalette() or []
    corner = 3 * reduced.tobytes()[0]
    palette[corner : corner + 3] = 255, 255, 255
    reduced.putpalette(palette)
    return reduced
