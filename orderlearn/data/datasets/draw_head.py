"""Draw a head of a given age. The eyes are one unit apart, with the origin midway between them."""

from typing import NamedTuple

import numpy as np

from orderlearn.data.datasets.draw_canvas import Canvas, mix

SIDES = (-1, 1)
GREY_HAIR = (222, 220, 216)


class Looks(NamedTuple):
    age: float  # the apparent age
    skin: np.ndarray
    hair: np.ndarray
    iris: np.ndarray
    long_hair: bool
    width: float  # about 1
    smile: float  # 0 to 1
    turn: float  # the sideways offset of the nose

    def between(self, start: float, end: float) -> float:
        """Return 0 up to age `start` and 1 from age `end`, rising linearly in between."""
        return min(max((self.age - start) / (end - start), 0), 1)

    @property
    def grown(self) -> float:
        return self.between(-4, 20)

    @property
    def mouth_height(self) -> float:
        return 0.9 + 0.16 * self.grown

    @property
    def tone(self) -> np.ndarray:
        return mix(self.skin, np.full(3, self.skin.mean()), 0.3 * self.between(10, 85))

    @property
    def shadow(self) -> np.ndarray:
        return self.tone * (0.5, 0.43, 0.41)

    @property
    def shine(self) -> np.ndarray:
        return self.tone * 1.08 + 24


def draw_head(canvas: Canvas, looks: Looks) -> None:
    for part in (_hair, _skin, _cheeks, _wrinkles, _eyes, _brows, _nose, _mouth):
        part(canvas, looks)


def draw_shoulders(canvas: Canvas, looks: Looks, shirt: np.ndarray) -> None:
    canvas.oval((0, 2.7), (1.9, 1.0), shirt)
    canvas.oval((0, 1.5), (0.6, 0.7), mix(looks.tone, looks.shadow, 0.6))


def _hair(canvas: Canvas, looks: Looks) -> None:
    colour = mix(looks.hair, GREY_HAIR, looks.between(35, 85))
    canvas.oval((0, -0.45), (1.2 * looks.width, 1.15), colour)
    if looks.long_hair:
        for side in SIDES:
            canvas.oval((side * 0.92 * looks.width, 0.5), (0.42, 1.0 + 0.3 * looks.grown), colour)


def _skin(canvas: Canvas, looks: Looks) -> None:
    wide, high = (1.1 - 0.06 * looks.grown) * looks.width, 1.28 + 0.13 * looks.grown
    middle = high - 1.15
    canvas.oval((0, middle), (wide, high), mix(looks.tone, looks.shadow, 0.5))
    canvas.oval((0, middle), (wide * 0.85, high * 0.88), looks.tone, soft=0.35)
    canvas.oval((0, -0.62), (0.6, 0.3), looks.shine, 0.6, soft=1)
    canvas.oval((0, looks.mouth_height + 0.37), (0.25, 0.12), looks.shine, 0.4, soft=1)


def _cheeks(canvas: Canvas, looks: Looks) -> None:
    blush = looks.tone * (1.07, 0.83, 0.86) + (8, 0, 2)
    for side in SIDES:
        canvas.oval((side * 0.52, 0.38), (0.28, 0.2), looks.shine, 0.6, soft=1)
        canvas.oval((side * 0.6, 0.56), (0.26, 0.22), blush, 1 - looks.between(-8, 42), soft=1)


def _wrinkles(canvas: Canvas, looks: Looks) -> None:
    """Each wrinkle deepens over a different range of ages, so that all ages look different."""
    ink, since = looks.shadow, looks.between
    for height, start in ((-0.46, 22), (-0.58, 38), (-0.7, 52)):
        canvas.oval((0, height), (0.62, 0.028), ink, 0.8 * since(start, start + 28), bend=0.04)
    for side in SIDES:
        fold = (side * 0.41, looks.mouth_height - 0.27)
        canvas.oval(fold, (0.13, 0.09), ink, 0.85 * since(14, 60), soft=0.6, slant=side * 0.2)
        canvas.oval((side * 0.52, 0.25), (0.22, 0.03), ink, 0.8 * since(28, 62), bend=-0.08)
        canvas.oval((side * 0.08, -0.24), (0.025, 0.13), ink, 0.7 * since(42, 72))
        jowl = (side * 0.5, looks.mouth_height + 0.14)
        canvas.oval(jowl, (0.035, 0.2), ink, 0.8 * since(50, 80))
        canvas.oval((side * 0.7, 0.58), (0.035, 0.2), ink, 0.8 * since(60, 86))
        for slant in (-0.06, 0.06):
            corner = (side * 0.85, 0.02 + 1.3 * slant)
            canvas.oval(corner, (0.1, 0.022), ink, 0.8 * since(34, 70), slant=side * slant)


def _eyes(canvas: Canvas, looks: Looks) -> None:
    high = 0.125 - 0.035 * looks.grown - 0.025 * looks.between(20, 85)
    white = mix(looks.tone, (245, 242, 238), 0.65)
    for side in SIDES:
        x = side * 0.5
        canvas.oval((x - side * 0.03, -0.04), (0.33, 0.2), looks.shadow, 0.55, soft=1)
        canvas.oval((x, -0.025), (0.235, high + 0.015), looks.shadow * 0.4, bend=0.02)
        canvas.oval((x, 0.005), (0.195, high * 0.85), white)
        canvas.oval((x, 0), (0.075 + 0.3 * high, high), looks.iris)
        canvas.oval((x, 0), (0.05, 0.05), (14, 12, 12))


def _brows(canvas: Canvas, looks: Looks) -> None:
    colour = mix(looks.hair * 0.7, GREY_HAIR, 0.85 * looks.between(30, 88))
    for side in SIDES:
        radii = (0.29, 0.03 + 0.025 * looks.between(0, 30))
        canvas.oval((side * 0.52, -0.3), radii, colour, 0.4 + 0.55 * looks.grown, bend=0.07)


def _nose(canvas: Canvas, looks: Looks) -> None:
    x, tip, wide = looks.turn, looks.mouth_height - 0.47, 0.21 + 0.06 * looks.grown
    canvas.oval((x, tip + 0.08), (wide + 0.04, 0.12), looks.shadow, 0.65, soft=0.8)
    for side in SIDES:
        canvas.oval((x / 2 + side * 0.17, tip / 2), (0.08, 0.3), looks.shadow, 0.3, soft=1)
        canvas.oval((x + side * wide / 2, tip + 0.1), (0.065, 0.035), looks.shadow * 0.5, 0.8)
    canvas.oval((x / 2, tip / 2 - 0.06), (0.08, 0.32), looks.shine, 0.7, soft=1)
    canvas.oval((x, tip - 0.03), (0.13, 0.1), looks.shine, 0.8, soft=0.8)


def _mouth(canvas: Canvas, looks: Looks) -> None:
    faded = looks.between(5, 85)
    lips = looks.tone * mix((0.9, 0.63, 0.68), (0.7, 0.63, 0.68), faded)
    x, y = looks.turn / 2, looks.mouth_height
    wide, bend = 0.36 + 0.08 * looks.grown, -0.02 - 0.06 * looks.smile
    canvas.oval((x, y + 0.22), (0.28, 0.07), looks.shadow, 0.4, soft=1)
    canvas.oval((x, y + 0.03), (wide, 0.12 - 0.05 * faded), lips, soft=0.3, bend=bend)
    canvas.oval((x, y + 0.015), (wide + 0.03, 0.028), looks.shadow * 0.45, 0.9, bend=bend)
