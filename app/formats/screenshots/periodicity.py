"""Find the regions of an image where edges repeat with the same period on both axes."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.floating]

_WINDOW, _STEP = 96, 32  # pixels
_PERIODS = np.geomspace(6.5, 26, 140)  # Larger cells are found in successively halved images.
_LINE_LENGTH = 4  # Edges are averaged along this many pixels, which keeps lines and weakens noise.
_MAX_EDGE_STRENGTH = 24  # grey levels; clipping edges keeps text from masking a faint grid
_TEXTURE_FREQUENCIES = 0.2, 0.35  # per pixel; this range is faded out, to ignore scanlines
_MAX_CANDIDATES = 8
_MULTIPLE_TOLERANCE = 0.02  # relative error of a period
_MIN_FUNDAMENTAL_STRENGTH = 0.6  # of a period, relative to that of its multiple
_OVERSAMPLING = 16  # of a spectrum, by zero padding


class GridCandidate(NamedTuple):
    """A square region of the image that may lie on a board. `period` is the cell size."""

    strength: float
    period: float
    top: int
    left: int
    side: int


def find_grid_candidates(grey: Image.Image) -> list[GridCandidate]:
    """Return the strongest candidate for each of the most likely cell sizes."""
    candidates: list[GridCandidate] = []
    scale = 1
    while scale == 1 or min(grey.size) >= _WINDOW * 2 // 3:
        candidates += _find_candidates_at_scale(np.asarray(grey), scale)
        grey, scale = grey.reduce(2), scale * 2
    distinct: list[GridCandidate] = []
    for candidate in sorted(candidates, reverse=True):
        if all(abs(candidate.period / other.period - 1) > 0.06 for other in distinct):
            distinct.append(candidate)
    ranked = sorted(
        distinct, key=lambda candidate: (-_compute_priority(candidate, distinct), candidate.period)
    )
    return ranked[:_MAX_CANDIDATES]


def _compute_priority(candidate: GridCandidate, others: list[GridCandidate]) -> float:
    """Return the highest strength of `candidate` and of those `others` that are its multiples.

    A large grid also repeats at 3, 5 or more cells, often more strongly than at one.
    """
    priority = candidate.strength
    for other in others:
        ratio = other.period / candidate.period
        is_multiple = round(ratio) >= 3 and abs(ratio / round(ratio) - 1) < _MULTIPLE_TOLERANCE
        if is_multiple and candidate.strength >= _MIN_FUNDAMENTAL_STRENGTH * other.strength:
            priority = max(priority, other.strength)
    return priority


def measure_power(profile: Floats, frequencies: Floats) -> Floats:
    """Return the power spectrum of `profile` at `frequencies`, in cycles per sample."""
    length = _OVERSAMPLING * 2 ** len(profile).bit_length()
    power: Floats = np.interp(
        frequencies, np.fft.rfftfreq(length), np.abs(np.fft.rfft(profile, length)) ** 2, right=0
    )
    return power


def _find_candidates_at_scale(pixels: NDArray[np.uint8], scale: int) -> list[GridCandidate]:
    padding = [(0, max(_WINDOW - side, -side % _STEP)) for side in pixels.shape]
    pixels = np.pad(pixels, padding, mode="edge")
    scores = np.minimum(_score_periodicity(pixels), _score_periodicity(pixels.T).swapaxes(0, 1))
    best = scores.max(axis=(0, 1))
    peaks = np.flatnonzero((best[1:-1] >= best[:-2]) & (best[1:-1] > best[2:])) + 1
    candidates = []
    for peak in peaks[best[peaks] > 0.15]:
        top, left = np.unravel_index(scores[..., peak].argmax(), scores.shape[:2])
        region = int(top) * _STEP * scale, int(left) * _STEP * scale, _WINDOW * scale
        candidates.append(GridCandidate(float(best[peak]), float(_PERIODS[peak]) * scale, *region))
    return candidates


def _score_periodicity(pixels: NDArray[np.uint8]) -> Floats:
    """Score the periodicity of the vertical edges for each window and period, from -1 to 1."""
    width = pixels.shape[1]
    lines = pixels.reshape(-1, _LINE_LENGTH, width).sum(axis=1, dtype=np.int16)
    edges = np.minimum(
        np.abs(np.diff(lines, append=lines[:, -1:])), _MAX_EDGE_STRENGTH * _LINE_LENGTH
    )
    bands = edges.reshape(-1, _STEP // _LINE_LENGTH, width).mean(axis=1, dtype=np.float32)
    bands /= _LINE_LENGTH
    windows = sliding_window_view(bands, (_WINDOW // _STEP, _WINDOW))[:, ::_STEP].mean(axis=2)
    windows -= windows.mean(axis=-1, keepdims=True)
    # The cosine transform of a power spectrum is the autocorrelation, here at fractional lags.
    power = np.abs(np.fft.rfft(windows, 2 * _WINDOW)) ** 2
    power *= np.interp(np.fft.rfftfreq(2 * _WINDOW), _TEXTURE_FREQUENCIES, (1, 0)).astype(
        np.float32
    )
    phases = 2 * np.pi * np.outer(np.fft.rfftfreq(2 * _WINDOW), _PERIODS)
    kernel = (np.cos(phases) + np.cos(2 * phases)) / (2 - 3 * _PERIODS / _WINDOW)
    # A true period scores higher than its half, unlike a multiple of it or a smooth gradient.
    kernel -= np.cos(phases / 2) / 2
    noise = _WINDOW**2 / 4
    # Unlike `@`, einsum runs in this thread, whose CPU time is what the quota measures.
    matches = np.einsum("ijf,fp->ijp", power, kernel.astype(np.float32))
    result: Floats = matches / (power.sum(-1, keepdims=True) + noise)
    return result
