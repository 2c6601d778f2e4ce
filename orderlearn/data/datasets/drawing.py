"""Draw pictures with known labels, for the demo and the tests. They are deterministic."""

import numpy as np
from PIL import Image, ImageFilter

from orderlearn.data.datasets.draw_canvas import SIZE, Canvas, mix
from orderlearn.data.datasets.draw_head import Looks, draw_head, draw_shoulders

# Each person's tone lies between the two colours.
SKIN = {
    "African": ((118, 80, 60), (170, 120, 90)),
    "Asian": ((196, 152, 120), (228, 190, 160)),
    "European": ((208, 162, 138), (236, 198, 180)),
}
HAIR = {
    "African": ((20, 17, 17), (48, 35, 28)),
    "Asian": ((20, 18, 20), (56, 40, 32)),
    "European": ((54, 38, 28), (150, 112, 66)),
}
LONG_HAIR = {"Male": False, "Female": True}
LOOKS_SPREAD = 1.5  # years by which adults look older or younger than they are


def draw_face(
    age: int, gender: str, race: str, person: int, photo: int, *, old_print: bool = False
) -> Image.Image:
    """`person` seeds the lasting traits, and `photo` the pose, the background and the light."""
    traits, rng = np.random.default_rng([1, person]), np.random.default_rng([2, person, photo])
    looks = Looks(
        age=age + LOOKS_SPREAD * traits.normal() * min(1, age / 20),
        skin=mix(*SKIN[race], traits.random()),
        hair=mix(*HAIR[race], traits.random()),
        iris=mix((38, 26, 20), (72, 58, 44), traits.random()),
        long_hair=LONG_HAIR[gender],
        width=traits.uniform(0.95, 1.05),
        smile=rng.random(),
        turn=rng.uniform(-0.04, 0.04),
    )
    centre = SIZE * complex(rng.uniform(0.43, 0.57), rng.uniform(0.41, 0.49))
    canvas = Canvas(centre, SIZE * rng.uniform(0.22, 0.27), rng.uniform(-0.15, 0.15))
    canvas.backdrop(rng)
    draw_shoulders(canvas, looks, shirt=rng.uniform(30, 190, 3))
    draw_head(canvas, looks)
    image = canvas.photograph(rng)
    return _as_old_print(image, rng) if old_print else image


def draw_scene(score: float, seed: int) -> Image.Image:
    """A fruit that turns from green through yellow to red, and freckles, as `score` nears 1."""
    rng = np.random.default_rng([3, seed])
    centre = SIZE * complex(*rng.uniform(0.42, 0.58, 2))
    canvas = Canvas(centre, SIZE * rng.uniform(0.26, 0.34), rng.uniform(-0.6, 0.6))
    canvas.backdrop(rng)
    ripeness, wide = score + rng.normal(0, 0.02), rng.uniform(0.9, 1.1)
    peel = mix(mix((84, 160, 58), (232, 200, 60), 2 * ripeness), (186, 48, 38), 2 * ripeness - 1)
    canvas.oval((0, -1.05), (0.05, 0.25), (78, 54, 32))
    canvas.oval((0.3, -1.15), (0.28, 0.1), (52, 112, 48), slant=-0.08)
    canvas.oval((0, 0), (wide, 1), peel * 0.7)
    canvas.oval((-0.05, -0.05), (0.78 * wide, 0.78), peel, soft=0.4)
    canvas.oval((-0.35, -0.4), (0.2, 0.16), (255, 255, 240), 0.5, soft=1)
    spots = rng.uniform((-0.6, -0.6, 0.025), (0.6, 0.6, 0.05), (24, 3))
    for x, y, radius in spots[: max(0, round(len(spots) * ripeness))].tolist():
        canvas.oval((x * wide, y), (radius, radius), peel * 0.45, 0.8)
    return canvas.photograph(rng)


def _as_old_print(image: Image.Image, rng: np.random.Generator) -> Image.Image:
    grey = np.asarray(image.convert("L").filter(ImageFilter.GaussianBlur(rng.uniform(0.4, 0.8))))
    faded = 16 + 0.9 * grey + rng.normal(0, 3.5, grey.shape)
    tint = mix((1, 1, 1), (1.08, 0.97, 0.8), rng.random())
    return Image.fromarray((faded[:, :, None] * tint).clip(0, 255).astype(np.uint8))
