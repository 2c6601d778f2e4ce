"""The MTCNN face detector's three stages. Boxes are rows of (left, top, right, bottom).

Each network takes one picture's windows as a batch. Pictures never share a batch, because
floating-point sums depend on the batch's shape and a crop must not depend on its neighbours.
"""

from itertools import accumulate

import cv2
import torch
from PIL import Image
from torch import Tensor

from orderlearn.data.faces.networks import network

WINDOW, STRIDE = 12, 2  # These are P-Net's, in pixels.
BORDER = 2  # This padding lets a window overhang the picture, as it must on a tight crop.
STEP = 0.5**0.5  # The scale factor between the levels of the image pyramid.
SMALL_LEVEL = 128**2  # Levels of fewer pixels are pasted into one image, to save network calls.
# The thresholds are lenient, because each face is scored again once it is upright.
P_THRESHOLD, R_THRESHOLD, O_THRESHOLD = 0.6, 0.3, 0.3
MAX_WINDOWS = 512  # This bounds the time and memory that a cluttered picture takes.


def cascade(picture: Image.Image, smallest: float, largest: float) -> tuple[Tensor, Tensor]:
    """Find faces of `smallest` to `largest` pixels. Return landmarks [N, 5] (x + iy) and scores."""
    boxes = _pnet_stage(picture, smallest, largest)
    if len(boxes):
        boxes = _rnet_stage(picture, boxes)
    if len(boxes):
        return _onet_stage(picture, boxes)
    return torch.empty(0, 5, dtype=torch.complex64), torch.empty(0)


def as_points(landmarks: Tensor) -> Tensor:
    """Convert O-Net's five x and five y, which are fractions of its window, to x + iy."""
    return torch.complex(landmarks[:, :5], landmarks[:, 5:])


def _pnet_stage(picture: Image.Image, smallest: float, largest: float) -> Tensor:
    levels = _pyramid(picture, smallest, largest)
    large = sum(level.width * level.height > SMALL_LEVEL for level in levels)
    sheets = [*([level] for level in levels[:large]), levels[large:]]
    found = [_scan(sheet, picture.size) for sheet in sheets if sheet]
    boxes, scores = (torch.cat(parts) for parts in zip(*found, strict=True))
    return _squares(boxes[nms(boxes, scores, 0.7)[:MAX_WINDOWS]])


def nms(boxes: Tensor, scores: Tensor, overlap: float, groups: Tensor | None = None) -> Tensor:
    """Non-maximum suppression within each group. Returns the indices of the best boxes, in order.

    torchvision has this too, but takes as long to import as all the rest of a prediction.
    """
    rectangles = torch.cat([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]], 1).tolist()
    names = [0] * len(boxes) if groups is None else groups.tolist()
    best = cv2.dnn.NMSBoxesBatched(rectangles, scores.tolist(), names, 0, overlap)
    return torch.as_tensor(best, dtype=torch.long)


def _pyramid(picture: Image.Image, smallest: float, largest: float) -> list[Image.Image]:
    levels, face = [picture], smallest
    while len(levels) == 1 or face <= largest:
        width, height = (max(1, round(side * WINDOW / face)) for side in picture.size)
        levels.append(levels[-1].resize((width, height), Image.Resampling.HAMMING))
        face /= STEP
    return levels[1:]


def _scan(levels: list[Image.Image], size: tuple[int, int]) -> tuple[Tensor, Tensor]:
    """Run P-Net on these levels. Return its boxes, scaled to a picture of `size`, and scores."""
    sheet, tops = _stacked(levels)
    offsets, scores = network("pnet")([sheet])
    rows, columns = torch.where(scores[0] > P_THRESHOLD)
    offsets, scores = offsets[0, :, rows, columns].T, scores[0, rows, columns]
    level = torch.bucketize(rows * STRIDE, tops, right=True) - 1
    sizes = torch.tensor([each.size for each in levels])[level]
    corners = torch.stack([columns * STRIDE, rows * STRIDE - tops[level]], 1) - float(BORDER)
    windows = torch.cat([corners, corners + WINDOW], 1)
    # P-Net's pooling reaches one pixel past the border. Any further, a window spans two levels.
    inside = (windows[:, 2:] <= (sizes + BORDER + 1).clamp(min=WINDOW - BORDER)).all(1)
    best = nms(windows, scores * inside, 0.5, level)
    boxes = _apply_offsets(windows, offsets) * (torch.tensor(size) / sizes).repeat(1, 2)
    return boxes[best], scores[best]


def _stacked(levels: list[Image.Image]) -> tuple[Image.Image, Tensor]:
    """Paste the padded levels below each other. Return the image and the top row of each level."""
    heights = (max(level.height + 2 * BORDER, WINDOW) for level in levels)
    *tops, height = accumulate((each + each % STRIDE for each in heights), initial=0)
    sheet = Image.new("RGB", (max(levels[0].width + 2 * BORDER, WINDOW), height))
    for level, top in zip(levels, tops, strict=True):
        sheet.paste(level, (BORDER, top + BORDER))
    return sheet, torch.tensor(tops)


def _rnet_stage(picture: Image.Image, boxes: Tensor) -> Tensor:
    offsets, scores = network("rnet")(_patches(picture, boxes, 24))
    likely = scores > R_THRESHOLD
    boxes = _apply_offsets(boxes, offsets)[likely]
    return _squares(boxes[nms(boxes, scores[likely], 0.6)])


def _onet_stage(picture: Image.Image, boxes: Tensor) -> tuple[Tensor, Tensor]:
    offsets, landmarks, scores = network("onet")(_patches(picture, boxes, 48))
    corners, sides = torch.complex(boxes[:, :1], boxes[:, 1:2]), boxes[:, 2:3] - boxes[:, :1]
    points = corners + sides * as_points(landmarks)
    best = nms(_apply_offsets(boxes, offsets), scores, 0.4)
    best = best[scores[best] > O_THRESHOLD]
    return points[best], scores[best]


def _patches(picture: Image.Image, boxes: Tensor, size: int) -> list[Image.Image]:
    crops = (picture.crop(box) for box in boxes.tolist())
    return [crop.resize((size, size), Image.Resampling.BILINEAR) for crop in crops]


def _apply_offsets(boxes: Tensor, offsets: Tensor) -> Tensor:
    return boxes + offsets * (boxes[:, 2:3] - boxes[:, :1])


def _squares(boxes: Tensor) -> Tensor:
    """Expand each box to a square of whole pixels."""
    sides = (boxes[:, 2:] - boxes[:, :2]).amax(1, keepdim=True).round().clamp(min=1)
    corners = ((boxes[:, :2] + boxes[:, 2:] - sides) / 2).round()
    return torch.cat([corners, corners + sides], 1)
