"""Split a board into tiles of a uniform size, and extract their features."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image

from app.formats.screenshots.lattice import Lattice
from app.formats.screenshots.periodicity import Floats
from app.formats.screenshots.validation import Mask

_SIDE, _RIM = 24, 3  # pixels of a tile, and of its outer ring
_COLOUR_WEIGHTS = np.array([1, 0.6, 0.6], np.float32)  # JPEG keeps colour worse than brightness.
_MIN_FOREGROUND_CONTRAST = 32  # colour levels from the background
_MIN_DIMMED_CONTRAST = 12  # on a borderless board, where no line adds noise to a tile
_MAX_TEXT_HEIGHT = 8  # pixels of a tile
_TEXT_CENTRE_ROWS = slice(5, 7)  # Text crosses these, where a flag has only its thin pole.
_CLEAR_TEXT_RATIO = 1.5  # of width to height
_MIN_CLEAR_TEXT_COUNT = 3  # On a board with fewer, a low and wide mark is a blurred flag or digit.
_TEXT_STROKE_LEVEL = 0.42  # of the peak contrast of a tile
_BORDERLESS_INSET = 0.12  # of a cell; it leaves out the outlines of merged areas
_MIN_SPREAD = 2  # colour levels


class Tiles(NamedTuple):
    """Each array has one entry per cell, in row-major order."""

    faces: Floats  # the tile's interior in YCbCr, minus its background colour
    surfaces: Floats  # background features: the colour and the bevel brightness
    border_profiles: Floats  # the brightness across the vertical and the horizontal borders
    marked: np.ndarray  # whether anything is drawn on it
    has_text: np.ndarray  # whether that is a line of text, such as a percentage
    is_regular: bool  # whether the blank tiles share a pattern, unlike those of a photograph


def extract_tiles(image: Image.Image, lattice: Lattice) -> Tiles:
    rows, cols = lattice.rows, lattice.cols
    margin = int(rows.period)  # The outer cells may extend slightly past the image.
    left, top = int(cols.start) - margin, int(rows.start) - margin
    area = image.crop((left, top, int(cols.end) + margin, int(rows.end) + margin))
    inset = rows.period * _BORDERLESS_INSET * lattice.is_borderless
    board = _resample_rows(area, rows.borders - top, inset)
    board = _resample_rows(board, cols.borders - left, inset)
    shape = rows.cell_count, _SIDE, cols.cell_count, _SIDE, 3
    pixels = np.asarray(board.convert("YCbCr")).reshape(shape)
    tiles = pixels.swapaxes(1, 2).copy()
    _erase_cursor(tiles.reshape(-1, _SIDE, _SIDE, 3))
    # Measuring one row at a time keeps the memory of a large board low.
    features = zip(*map(_extract_features, tiles), strict=True)
    faces, surfaces, profiles, contrasts, is_text, is_clear_text = map(np.concatenate, features)
    marked = contrasts > (
        _MIN_DIMMED_CONTRAST if lattice.is_borderless else _MIN_FOREGROUND_CONTRAST
    )
    shows_odds = (marked & is_clear_text).sum() >= _MIN_CLEAR_TEXT_COUNT
    has_text = marked & is_text & (shows_odds and not lattice.is_borderless)
    grey = tiles[..., ::2, ::2, 0].reshape(-1, _SIDE // 2, _SIDE // 2)
    return Tiles(faces, surfaces, profiles, marked, has_text, _has_common_pattern(grey[~marked]))


def _resample_rows(image: Image.Image, borders: Floats, inset: float) -> Image.Image:
    """Resample each row of cells to the height of a tile, and transpose the result."""
    result = Image.new("RGB", (image.width, (len(borders) - 1) * _SIDE))
    for row, (top, bottom) in enumerate(pairwise(borders)):
        size, box = (image.width, _SIDE), (0, top + inset, image.width, bottom - inset)
        result.paste(image.resize(size, Image.Resampling.BICUBIC, box), (0, row * _SIDE))
    return result.transpose(Image.Transpose.TRANSPOSE)


def _erase_cursor(tiles: np.ndarray) -> None:
    """Erase, in place, a frame that only one tile has, such as the keyboard focus ring."""
    outer = _measure_ring_colour(tiles, 1)
    order = outer[:, 0].argsort()
    gaps = np.diff(outer[order, 0], prepend=-np.inf, append=np.inf)
    unique = order[np.minimum(gaps[:-1], gaps[1:]) >= _MIN_FOREGROUND_CONTRAST / 2]
    middle = (slice(_RIM + 2, -_RIM - 2),) * 2
    for index in unique:
        inner = _measure_ring_colour(tiles[index, None], _RIM + 2)[0]
        if abs(outer[index, 0] - inner[0]) > _MIN_FOREGROUND_CONTRAST:
            interior = tiles[index][middle].copy()
            tiles[index] = inner
            tiles[index][middle] = interior


def _measure_ring_colour(tiles: np.ndarray, depth: int) -> Floats:
    """Return the median colour of the square `depth` pixels inside each tile's edge."""
    lines, along = [depth, -1 - depth], slice(depth, -depth)
    sides = tiles[:, lines, along], tiles[:, along, lines]
    pixels = np.hstack([side.reshape(len(tiles), -1, 3) for side in sides])
    return _compute_median(pixels, axis=1)


def _compute_median(values: np.ndarray, axis: int) -> Floats:
    """Return the median along `axis`. On short axes a sort is much faster than `np.median`."""
    ordered = np.moveaxis(values, axis, -1).astype(np.float32, order="C")
    ordered.sort()
    count = values.shape[axis]
    median: Floats = (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2
    return median


def _compute_norms(colours: Floats) -> Floats:
    """Return the norms along the last axis, much faster than `np.linalg.norm` for 3 channels."""
    norms: Floats = np.sqrt(np.einsum("...c,...c->...", colours, colours))
    return norms


def _extract_features(tiles: np.ndarray) -> tuple[Floats, Floats, Floats, Floats, Mask, Mask]:
    faces = tiles[:, _RIM:-_RIM, _RIM:-_RIM] * _COLOUR_WEIGHTS
    backgrounds = _estimate_backgrounds(tiles, faces)
    faces -= backgrounds[:, None, None]
    contrasts = np.quantile(_compute_norms(faces[:, 3:-3, 3:-3]), 0.92, axis=(1, 2))
    profiles = _measure_border_profiles(tiles[..., 0])
    bevels = profiles[..., 1:-1].reshape(len(tiles), -1) / 2
    return faces, np.hstack([backgrounds, bevels]), profiles, contrasts, *_detect_text(faces)


def _detect_text(faces: Floats) -> tuple[Mask, Mask]:
    """Return the marks that may be text, being low and wide, and those that clearly are."""
    middles = faces[:, 2:-2, 2:-2]
    # Text covers under half of a face, so the median is its background even next to a wide bevel.
    backgrounds = _compute_median(middles.reshape(len(faces), -1, 3), axis=1)
    contrasts = _compute_norms(middles - backgrounds[:, None, None])
    strokes = contrasts > _TEXT_STROKE_LEVEL * contrasts.max(axis=(1, 2), keepdims=True)
    widths, heights = (strokes.any(axis=axis).sum(axis=1) for axis in (1, 2))
    is_centred = strokes[:, _TEXT_CENTRE_ROWS].any(axis=2).all(axis=1)
    is_low = heights <= _MAX_TEXT_HEIGHT
    is_clearly_wide = widths >= _CLEAR_TEXT_RATIO * heights
    return is_low & (widths > heights), is_low & is_centred & is_clearly_wide


def _has_common_pattern(grey: np.ndarray) -> bool:
    if not len(grey):
        return False
    pattern = _compute_median(grey, axis=0)
    return bool(np.median((grey - pattern).std(axis=(1, 2))) < pattern.std())


def _estimate_backgrounds(tiles: np.ndarray, faces: Floats) -> Floats:
    """Estimate each background from the pixels nearest in colour to the surrounding ring.

    A median of the whole face would fail, since a bold digit fills most of it.
    """
    ring_colours = _measure_ring_colour(tiles, _RIM - 1)[:, None] * _COLOUR_WEIGHTS
    pixels = faces.reshape(len(faces), -1, 3)
    distances = np.einsum("npc->np", np.abs(pixels - ring_colours))
    nearest = distances.argsort(axis=1)[:, : pixels.shape[1] * 2 // 5]
    flat_indices = nearest + pixels.shape[1] * np.arange(len(pixels))[:, None]
    return _compute_median(pixels.reshape(-1, 3).take(flat_indices, axis=0), axis=1)


def _measure_border_profiles(grey: np.ndarray) -> Floats:
    """Measure the brightness of each line of the rim, on all four sides."""
    rim = [*range(_RIM), *range(-_RIM, 0)]
    horizontal = _compute_median(grey[:, rim, _RIM:-_RIM], axis=2)
    vertical = _compute_median(grey[:, _RIM:-_RIM, rim], axis=1)
    return np.stack([vertical, horizontal], axis=1)


def compute_affinities(surfaces: Floats, first: Mask, second: Mask) -> Floats:
    """Score each row of `surfaces` from 1 (nearest group `first`) to -1 (nearest `second`).

    Each feature is weighted by the inverse of its spread within the groups. Uneven cells and JPEG
    artifacts corrupt some features, and which ones depends on the skin.
    """
    if not (first.any() and second.any()):
        return np.zeros(len(surfaces))
    medians = np.array([np.median(surfaces[group], axis=0) for group in (first, second)])
    deviations = np.vstack([surfaces[first] - medians[0], surfaces[second] - medians[1]])
    spread = np.abs(deviations).mean(axis=0) + _MIN_SPREAD
    to_first, to_second = np.linalg.norm((surfaces - medians[:, None]) / spread, axis=-1)
    affinities: Floats = (to_second - to_first) / (to_second + to_first + 1)
    return affinities
