"""Soft-edged shapes on a float picture, in coordinates that can be moved, scaled and turned."""

import math

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

SIZE = 128


def mix(start: ArrayLike, end: ArrayLike, share: float) -> np.ndarray:
    share = min(max(share, 0), 1)
    return np.asarray(start, np.float32) * (1 - share) + np.asarray(end, np.float32) * share


class Canvas:
    """Shapes are placed around `centre`, in units of `unit` pixels, turned by `angle` radians."""

    def __init__(self, centre: complex, unit: float, angle: float) -> None:
        self.pixels = np.zeros((3, SIZE, SIZE), np.float32)
        self._centre, self._step = centre, unit * complex(math.cos(angle), math.sin(angle))
        axis = np.arange(SIZE) + 0.5
        places = (axis + 1j * axis[:, None] - centre) / self._step
        self.x, self.y = places.real.astype(np.float32), places.imag.astype(np.float32)

    def backdrop(self, rng: np.random.Generator) -> None:
        top, bottom = rng.uniform(70, 200) + rng.uniform(-40, 40, (2, 3))
        self.pixels[:] = np.linspace(top, bottom, SIZE).T[:, :, None]

    def oval(
        self,
        centre: tuple[float, float],
        radii: tuple[float, float],
        colour: ArrayLike,
        opacity: float = 1,
        *,
        soft: float = 0,
        bend: float = 0,
        slant: float = 0,
    ) -> None:
        """`soft` is the share of the radius that fades; `bend` and `slant` lower the ends."""
        (x, y), (wide, high) = centre, radii
        window = self._window(x, y, math.hypot(wide, high + abs(bend) + abs(slant)))
        across = (self.x[window] - x) / wide
        down = (self.y[window] - y - (bend * across + slant) * across) / high
        fade = max(soft, 1 / (min(radii) * abs(self._step)))  # at least a pixel, to antialias
        cover = ((1 - np.sqrt(across * across + down * down)) / fade + 0.5).clip(0, 1)
        part = self.pixels[:, *window]
        part += (np.asarray(colour, np.float32)[:, None, None] - part) * (cover * float(opacity))

    def photograph(self, rng: np.random.Generator) -> Image.Image:
        """Return the picture as an image, with uneven and slightly coloured lighting."""
        gain = rng.uniform(0.92, 1.08) * rng.uniform(0.98, 1.02, (3, 1, 1))
        light = 1 + rng.uniform(-0.08, 0.08) * self.x
        pixels = (self.pixels * light * gain.astype(np.float32)).clip(0, 255).astype(np.uint8)
        return Image.fromarray(pixels.transpose(1, 2, 0))

    def _window(self, x: float, y: float, radius: float) -> tuple[slice, slice]:
        centre = self._centre + complex(x, y) * self._step
        reach = 1.5 * radius * abs(self._step) + 1
        rows, columns = (
            slice(max(0, int(middle - reach)), max(0, int(middle + reach) + 1))
            for middle in (centre.imag, centre.real)
        )
        return rows, columns
