"""Put a transparent image on a background that hides none of it."""

import numpy as np
from PIL import Image

from orderlearn.data.images.depth import subsampled

WHITE = 255
OTHER_BACKGROUNDS = (0, 128, 64)  # Grey levels, in order of preference.
FAINT = 32  # A difference of fewer grey levels is hard to see.
MAX_LOST = 0.05  # The share of the visible pixels that may vanish on white.


def flatten(image: Image.Image) -> Image.Image:
    """Composite the image on white, or on black or grey if its content would vanish on white."""
    image = image.convert("RGBA")
    alpha = image.getchannel("A")
    least, most = np.asarray(alpha).min(), int(np.asarray(alpha).max())
    if most == 0 and image.getcolors(1) is None:
        return image.convert("RGB")  # Some programs write an alpha channel and leave it at zero.
    if 0 < most < FAINT:  # A mask of zeros and ones, for example.
        image.putalpha(alpha.point(lambda value: min(255, value * 255 // most)))
    level = WHITE if least == most else _background(subsampled(np.asarray(image)))
    background = Image.new("RGBA", image.size, (level, level, level, 255))
    return Image.alpha_composite(background, image).convert("RGB")


def _background(pixels: np.ndarray) -> int:
    colours, alpha = pixels[..., :3].astype(np.int16), pixels[..., 3]

    def vanishing(level: int) -> np.ndarray:
        return abs(colours - level).max(2) < FAINT

    white, visible = vanishing(WHITE), alpha > alpha.max() // 2
    all_white = alpha[white].sum() > (1 - MAX_LOST) * alpha.sum()
    if not all_white and _exposed_white(white & visible, visible) <= MAX_LOST * visible.sum():
        return WHITE
    return min(OTHER_BACKGROUNDS, key=lambda level: alpha[vanishing(level)].sum())


def _exposed_white(white: np.ndarray, visible: np.ndarray) -> int:
    """Count the pixels of white regions that border mostly on transparency.

    These, such as white strokes, would vanish on white. A cut-out photo's highlights would not.
    """
    from scipy import ndimage  # It is slow to import, and few images need it.

    regions, count = ndimage.label(white)

    def border(other: np.ndarray) -> np.ndarray:
        return np.bincount(regions[ndimage.binary_dilation(other)], minlength=count + 1)

    exposed = border(~visible) > 3 * border(visible & ~white)
    return int(exposed[regions[white]].sum())
