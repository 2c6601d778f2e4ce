"""MTCNN's cascade over one picture. Boxes are rows of (left, top, right, bottom).

Each network takes one picture's windows as a batch. Pictures never share a batch, because
floating-point sums depend on the batch's shape and a crop must not depend on its neighbours.
"""

import torch
from PIL import Image
from torch import Tensor
from torchvision.ops import nms

from orderlearn.faces.networks import network

WINDOW, STRIDE = 12, 2  # of P-Net
BORDER = 2  # lets a window overhang the picture, as it must on a tight crop
STEP = 0.5**0.5  # between the pyramid's levels
# Lenient, because each face is judged again once it has been set upright.
P_THRESHOLD, R_THRESHOLD, O_THRESHOLD = 0.6, 0.3, 0.3
MOST_WINDOWS = 512  # bounds the time and memory that a busy picture takes


def cascade(picture: Image.Image, smallest: float, largest: float) -> tuple[Tensor, Tensor]:
    """Landmarks (faces, 5), as x + iy, and scores of faces from `smallest` to `largest` pixels."""
    boxes = _propose(picture, smallest, largest)
    if len(boxes):
        boxes = _screen(picture, boxes)
    if len(boxes):
        return _confirm(picture, boxes)
    return torch.empty(0, 5, dtype=torch.complex64), torch.empty(0)


def as_points(landmarks: Tensor) -> Tensor:
    """O-Net gives five x and then five y, as shares of its window."""
    return torch.complex(landmarks[:, :5], landmarks[:, 5:])


def _propose(picture: Image.Image, smallest: float, largest: float) -> Tensor:
    levels: list[tuple[Tensor, Tensor]] = []
    level, face = picture, smallest
    while not levels or face <= largest:
        width, height = (max(1, round(side * WINDOW / face)) for side in picture.size)
        level = level.resize((width, height), Image.Resampling.HAMMING)
        boxes, scores = _scan(level)
        zoom = torch.tensor([picture.width / width, picture.height / height] * 2)
        levels.append((boxes * zoom, scores))
        face /= STEP
    boxes, scores = (torch.cat(parts) for parts in zip(*levels, strict=True))
    return _squares(boxes[nms(boxes, scores, 0.7)[:MOST_WINDOWS]])


def _scan(level: Image.Image) -> tuple[Tensor, Tensor]:
    right, bottom = (max(side + BORDER, WINDOW - BORDER) for side in level.size)
    offsets, scores = network("pnet")([level.crop((-BORDER, -BORDER, right, bottom))])
    rows, columns = torch.where(scores[0] > P_THRESHOLD)
    corners = torch.stack([columns, rows], 1) * float(STRIDE) - BORDER
    windows, scores = torch.cat([corners, corners + WINDOW], 1), scores[0, rows, columns]
    best = nms(windows, scores, 0.5)
    return _moved(windows, offsets[0, :, rows, columns].T)[best], scores[best]


def _screen(picture: Image.Image, boxes: Tensor) -> Tensor:
    offsets, scores = network("rnet")(_patches(picture, boxes, 24))
    likely = scores > R_THRESHOLD
    boxes = _moved(boxes, offsets)[likely]
    return _squares(boxes[nms(boxes, scores[likely], 0.6)])


def _confirm(picture: Image.Image, boxes: Tensor) -> tuple[Tensor, Tensor]:
    offsets, landmarks, scores = network("onet")(_patches(picture, boxes, 48))
    corners, sides = torch.complex(boxes[:, :1], boxes[:, 1:2]), boxes[:, 2:3] - boxes[:, :1]
    points = corners + sides * as_points(landmarks)
    best = nms(_moved(boxes, offsets), scores, 0.4)
    best = best[scores[best] > O_THRESHOLD]
    return points[best], scores[best]


def _patches(picture: Image.Image, boxes: Tensor, size: int) -> list[Image.Image]:
    crops = (picture.crop(box) for box in boxes.tolist())
    return [crop.resize((size, size), Image.Resampling.BILINEAR) for crop in crops]


def _moved(boxes: Tensor, offsets: Tensor) -> Tensor:
    return boxes + offsets * (boxes[:, 2:3] - boxes[:, :1])


def _squares(boxes: Tensor) -> Tensor:
    """The square of whole pixels around each box."""
    sides = (boxes[:, 2:] - boxes[:, :2]).amax(1, keepdim=True).round().clamp(min=1)
    corners = ((boxes[:, :2] + boxes[:, 2:] - sides) / 2).round()
    return torch.cat([corners, corners + sides], 1)
