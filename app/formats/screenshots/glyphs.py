"""Classify a mark by its shape alone, since colours and typefaces differ between skins."""

from functools import cache
from itertools import product

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from app.formats.screenshots.periodicity import Floats

DIGITS, FLAG, OTHER = "12345678", "F", "?"

# Each shape is a set of polylines on a 9x9 grid: "40 48" runs from the top to the bottom.
_SHAPES = {
    "1": ["40 48", "12 50 58", "11 40 48, 08 88", "13 50 58, 18 88", "21 60 68"],
    "2": ["01 20 60 82 73 07 08 88", "02 11 30 60 82 73 54 16 08 88", "01 10 70 81 83 06 08 88"],
    "3": [
        "01 20 60 82 64 34, 64 85 86 68 28 07",
        "00 70 81 83 64 34, 64 85 87 78 08",
        "00 80 43 74 86 68 28 07",
    ],
    "4": [
        "68 60 50 05 06 86",
        "20 04 84, 60 68",
        "30 05 06 86, 63 68",
        "00 05 85, 70 78",
        "40 04 05 85, 40 60 68, 48 88",
    ],
    "5": [
        "70 20 04 33 53 74 86 77 58 28 06",
        "80 10 14 33 63 85 86 68 28 07",
        "80 00 04 74 85 87 78 08",
    ],
    "6": [
        "81 60 30 11 03 06 17 38 58 77 86 74 53 33 05",
        "70 40 11 04 06 28 68 86 85 63 33 05",
        "70 10 01 07 18 78 87 85 74 04",
    ],
    "7": ["00 80 81 38", "00 80 82 46 48"],
    "8": [
        "24 02 11 30 50 71 82 64 24 06 17 38 58 77 86 64",
        "14 03 01 10 70 81 83 74 14 05 07 18 78 87 85 74",
    ],
    FLAG: [
        "60 68, 08 88, 37 77, 60 02 64 61 22 63",
        "50 52, 08 88, 27 67, 46 57, 50 12 53",
        "50 58, 08 88, 08 56 88, 50 02 54, 51 22 53, 12 52",
        "00 08, 00 82 04 01 52 03",
        "20 28, 08 58, 20 82 24 21 62 23",
        "00 08, 00 80 84 04, 01 81, 02 82, 03 83",
        "00 28, 00 82 15 11 62 13 43",
        "00 08, 00 40 51 81 85 55 44 04, 01 41, 02 82, 03 83, 44 84",
        "30 33, 30 61 32, 05 08 38 35 05, 55 58 88 85 55",  # above a percentage
    ],
    OTHER: [
        "01 20 60 82 73 44 45, 48 48",  # a question mark
        "40 48, 04 84, 11 77, 71 17, 31 51 73 75 57 37 15 13 31, 32 62 66 26 22",  # a mine
        "00 88, 80 08",  # a cross
        "05 38 80",  # a tick
    ],
}
_STROKE_WIDTHS, _BLUR_RADII = (6, 10, 14), (1.5, 4)  # pixels, for a shape that is 48 pixels high
_TEMPLATE_SIDE = 16
# the index of each label's first template
_LABEL_OFFSETS = (
    np.cumsum([0, *map(len, _SHAPES.values())])[:-1] * len(_STROKE_WIDTHS) * len(_BLUR_RADII)
)


def score_shapes(glyph: Floats) -> dict[str, float]:
    """Return the correlation, at most 1, of a normalized `glyph` with each label's templates."""
    scores = np.einsum("ij,j->i", _build_templates(), glyph)
    return dict(zip(_SHAPES, np.maximum.reduceat(scores, _LABEL_OFFSETS).tolist(), strict=True))


@cache
def _build_templates() -> Floats:
    templates = [
        normalize_glyph(_draw_shape(shape, stroke_width, blur))
        for shapes in _SHAPES.values()
        for shape, stroke_width, blur in product(shapes, _STROKE_WIDTHS, _BLUR_RADII)
    ]
    return np.array(templates)


def _draw_shape(shape: str, stroke_width: int, blur: float) -> Floats:
    canvas = Image.new("L", (80, 80))
    draw = ImageDraw.Draw(canvas)
    for line in shape.split(","):
        points = [(24 + 4 * int(x), 16 + 6 * int(y)) for x, y in map(tuple, line.split())]
        draw.line(points, fill=255, width=stroke_width, joint="curve")
        for end in (points[0], points[-1]):
            draw.circle(end, stroke_width / 2 - 1, fill=255)
    return np.asarray(canvas.filter(ImageFilter.GaussianBlur(blur)), np.float32)


def normalize_glyph(foreground: Floats) -> Floats:
    """Centre a mark, scale it to a standard spread, and return it as a unit vector."""
    peak = np.sort(foreground, axis=None)[foreground.size * 97 // 100] + 1e-6
    foreground = (foreground / peak - 0.25).clip(0, 0.75).astype(np.float32) + 1e-6
    y, height = _compute_mean_and_std(foreground.sum(axis=1))
    x, width = _compute_mean_and_std(foreground.sum(axis=0))
    width = max(width, height * 0.45)  # Do not stretch a 1 that is only a bar.
    box = x - 2.2 * width, y - 2 * height, x + 2.2 * width, y + 2 * height
    size = 2 * _TEMPLATE_SIDE, 2 * _TEMPLATE_SIDE
    resampled = Image.fromarray(foreground).transform(
        size, Image.Transform.EXTENT, box, Image.Resampling.BILINEAR
    )
    vector = np.asarray(resampled.reduce(2)).ravel()
    vector = vector - vector.mean()
    unit: Floats = vector / (np.linalg.norm(vector) + 1e-6)
    return unit


def _compute_mean_and_std(weights: Floats) -> tuple[float, float]:
    coordinates, weights = np.arange(len(weights)) + 0.5, weights / weights.sum()
    centre = float(coordinates @ weights)
    return centre, float((coordinates - centre) ** 2 @ weights) ** 0.5
