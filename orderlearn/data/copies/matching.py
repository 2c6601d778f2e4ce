"""Computing an image's fingerprint, and deciding whether another image is a copy of it."""

import hashlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from orderlearn.data.copies.alignment import WARPS, aligned, correlation
from orderlearn.data.copies.spectrum import COARSE, COUNT, MIRROR, centred, grey, spectrum, window

CELLS, TONES = 6, 22
# Saved models hold these records, so their layout and meaning must not change.
FINGERPRINT = np.dtype(
    [
        ("signs", "u1", COUNT // 8),  # The signs of the spectrum's coefficients.
        ("tones", "<f2", TONES),  # Random projections of the colours of a grid's cells.
        ("sharpness", "<f2"),  # The log ratio of fine to coarse detail.
        ("clipped", "<f2"),  # The share of pixel values that are saturated.
    ]
)
# The bits come from a hash, because a random generator's stream may change with NumPy's version.
_BITS = np.frombuffer(hashlib.shake_128(b"tones").digest(TONES * CELLS**2 * 3), np.uint8) % 2
_PROJECTIONS = (2.0 * _BITS - 1).reshape(TONES, -1) / np.sqrt(CELLS**2 * 3)

COPY_AGREEMENT = 0.8  # A copy needs this agreement of signs, if its tones and sharpness match too.
RETOUCHED_AGREEMENT = 0.95  # It needs this much if they do not.
LOOK_ALIKE = 0.7  # A different picture with this agreement is a close look-alike.
MIN_CONTRAST = 0.2  # Below this contrast between cells, retouched copies are not recognised.
MAX_FAR_MISSES = 2  # The search ends after this many candidates that are not even close.
MAX_MISSES = 8  # It also ends after this many candidates that are not copies.
CROWD = 3  # Where so many other pictures agree as well as a copy, all follow one template.
CROWDED_GAP = 0.3  # A copy then needs tones within this share of the tolerance,
CROWDED_DISAGREEMENT = 0.5  # or at most this share of the others' disagreement in its signs.


class Candidate(NamedTuple):
    row: int
    mirrored: bool
    warp: np.ndarray


class Match(NamedTuple):
    row: int
    agreement: float
    tone_gap: float  # This is a share of the tolerance, so a copy's is at most 1.


def fingerprint(pixels: np.ndarray) -> np.ndarray:
    """Compute the FINGERPRINT record of a window."""
    coefficients = spectrum(centred(grey(pixels)))
    sizes = np.abs(coefficients) + 1
    record = np.zeros((), FINGERPRINT)
    record["signs"] = np.packbits(coefficients > 0.1)
    record["tones"] = _tones(pixels)
    record["sharpness"] = np.log(sizes[COUNT // 2 :].mean() / sizes[:COARSE].mean())
    record["clipped"] = np.count_nonzero(pixels > 250) / pixels.size
    return record


def cells(pixels: np.ndarray) -> np.ndarray:
    """Return the mean of each cell of a grid, divided by the overall mean to cancel brightness."""
    means = cv2.resize(pixels, (CELLS, CELLS), interpolation=cv2.INTER_AREA) + 1
    return means / means.mean()


def coarse_signs(known: np.ndarray) -> np.ndarray:
    """Return the coarse signs of N fingerprints, then of their mirror images: ±1 [2N, COARSE]."""
    signs = _signs(known["signs"][:, : COARSE // 8])
    return np.concatenate([signs, signs * MIRROR[:COARSE]])


def copies_among(picture: np.ndarray, grid: np.ndarray, known: np.ndarray) -> Iterator[int]:
    """Yield the indices of the `known` fingerprints that show the same picture as a thumbnail.

    `grid` is the thumbnail's `coarse_spectra`.
    """
    pixels = window(picture)
    copies = _unmoved_copies(pixels, known)
    unmoved = {match.row for match in copies}
    candidates = (each for each in _ranked(pixels, grid, known) if each.row not in unmoved)
    matches = _matches(picture, candidates, known)
    misses: list[Match] = []
    for match in matches:
        (copies if match.tone_gap <= 1 else misses).append(match)
        # Where look-alikes agree closely, the copy may be further down the list.
        far_misses = sum(miss.agreement < LOOK_ALIKE for miss in misses)
        if len(misses) == MAX_MISSES or far_misses == MAX_FAR_MISSES:
            break
    yield from (match.row for match in copies if _stands_out(match, misses))
    # A copy with edited colours or contrast can only be recognised by its signs. That is unsafe for
    # drawings from one template and for flat images from a fixed camera, where different pictures
    # agree nearly as well. So it needs contrast, and no close look-alike.
    retouched = [match.row for match in misses if match.agreement >= RETOUCHED_AGREEMENT]
    if retouched and cells(grey(pixels)).std() > MIN_CONTRAST:
        others = [match for match in [*misses, *islice(matches, 4)] if match.row not in retouched]
        if len(others) >= 4 and max(match.agreement for match in others) < LOOK_ALIKE:
            yield from retouched


def _stands_out(match: Match, misses: list[Match]) -> bool:
    """Among images of one template, some have equal tones by chance, so a copy must show more."""
    rivals = sorted({miss.row: miss.agreement for miss in misses[::-1]}.values())[-CROWD:]
    if len(rivals) < CROWD or rivals[0] < COPY_AGREEMENT or match.tone_gap <= CROWDED_GAP:
        return True
    return 1 - match.agreement <= CROWDED_DISAGREEMENT * (1 - rivals[0])


def _unmoved_copies(pixels: np.ndarray, known: np.ndarray) -> list[Match]:
    """Find the copies that were only resized, recompressed or mirrored, and need no alignment."""
    own, signs = spectrum(centred(grey(pixels))), _signs(known["signs"])
    matches = (
        Match(row, agreement, _tone_gap(view, known[row]))
        for view, flips in ((pixels, 1), (pixels[:, ::-1], MIRROR))
        for row, agreement in enumerate(correlation(own * flips, signs).tolist())
        if agreement >= COPY_AGREEMENT
    )
    return [match for match in matches if match.tone_gap <= 1]


def _signs(packed: np.ndarray) -> np.ndarray:
    return np.unpackbits(packed, axis=-1).astype(np.float32) * 2 - 1


def _ranked(pixels: np.ndarray, grid: np.ndarray, known: np.ndarray) -> Iterator[Candidate]:
    """Yield each fingerprint and its mirror image, best match of coarse signs and tones first."""
    fits = coarse_signs(known) @ grid.T
    own = np.array([_tones(pixels), _tones(pixels[:, ::-1])])
    gaps = np.linalg.norm(own[:, None] - known["tones"], axis=2).ravel()
    scores = fits.max(axis=1) - np.minimum(gaps / (np.linalg.norm(own[0]) + 1e-6), 1.5)
    for place in np.argsort(-scores, kind="stable"):
        mirrored, row = divmod(int(place), len(known))
        yield Candidate(row, bool(mirrored), WARPS[fits[place].argmax()])


def _matches(
    picture: np.ndarray, candidates: Iterator[Candidate], known: np.ndarray
) -> Iterator[Match]:
    luminance, found = grey(picture), set()
    for row, mirrored, start in candidates:
        if row in found:
            continue
        signs = _signs(known["signs"][row])
        agreement, warp = aligned(luminance, signs * MIRROR if mirrored else signs, start)
        gap = np.inf
        if agreement >= COPY_AGREEMENT:
            pixels = window(picture, warp)
            gap = _tone_gap(pixels[:, ::-1] if mirrored else pixels, known[row])
        if gap <= 1:
            found.add(row)
        yield Match(row, agreement, gap)


def _tones(pixels: np.ndarray) -> np.ndarray:
    return _PROJECTIONS @ (cells(pixels).ravel() - 1)


def _tone_gap(pixels: np.ndarray, other: np.ndarray) -> float:
    own = fingerprint(pixels)
    tones, sharpness, clipped = (
        np.sqrt(np.mean((own[field].astype(float) - other[field]) ** 2))
        for field in ("tones", "sharpness", "clipped")
    )
    # The tolerance grows with contrast, which magnifies a slight misalignment, and with clipping,
    # which is the only way that brightening changes the tones.
    contrast = cells(pixels).std()
    allowed = min(0.0015 + 0.025 * contrast + 0.25 * contrast**2 + 0.35 * clipped, 0.05)
    return float(tones / allowed) if sharpness <= 0.35 else np.inf
