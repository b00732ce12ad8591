"""The PNG of a link preview: a board beside its figures.

It has no words, because Pillow's font has no Chinese glyphs. The page's tags carry them.
"""

from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from app.engine import Game, Layout
from app.web.sharing.presenters import PICTURE_SIZE

_MARGIN, _PANEL_WIDTH, _RIM, _LOGO_SIZE = 40, 300, 12, 112
_MAX_CELL_SIZE = 84
_MIN_DETAILED_CELL_SIZE = 9  # A smaller cell is a solid colour.
_CANVAS_SIZE = 192  # Shapes are drawn at this size and scaled down, which antialiases them.

# The light theme of static/css/base.css.
_BACKGROUND, _WELL, _COVERED, _COVERED_EDGE = "#0b4f57", "#e6e0d1", "#3f9aa3", "#35838b"
_OPEN, _INK, _GOLD, _RED, _PALE = "#fbf8f0", "#1d2733", "#ffd45c", "#cc1d21", "#cfe6e5"
_NUMBER_COLOURS = {
    "1": "#1a4fd6",
    "2": "#15732c",
    "3": _RED,
    "4": "#3b2396",
    "5": "#86220f",
    "6": "#06707a",
    "7": "#14181d",
    "8": "#5f6570",
}
# Keyed by the marks of `Position.to_lines`.
_SOLID_COLOURS = {"0": _OPEN, ".": _COVERED, "F": _GOLD, "x": _GOLD, "*": _INK, "X": _RED}
# `o` is an open cell, `F` a flagged mine, `*` a covered mine and `.` a covered safe cell.
_SAMPLE_ROWS = [
    "ooooooF..*..",
    "ooFoooo*....",
    "oooooooF..*.",
    "oooooooo*...",
    "FoooFooo..*.",
    ".*ooooF*....",
    "...*Fo...*..",
    "*......*...*",
    "..*..*......",
]


def create_sample_game() -> Game:
    layout = Layout.from_lines([row.replace("F", "*") for row in _SAMPLE_ROWS])
    opened, flags = (layout.grid.parse_mask(_SAMPLE_ROWS, mark) for mark in "oF")
    return Game(layout.grid, layout.mines.bit_count(), layout, opened, flags)


def render_picture(game: Game, elapsed_ms: int | None = None) -> bytes:
    """Render `game` as its player sees it, with `elapsed_ms` as the headline if it is given."""
    picture = Image.new("RGB", PICTURE_SIZE, _BACKGROUND)
    _draw_board(picture, game.to_lines())
    _draw_panel(picture, game, elapsed_ms)
    output = BytesIO()
    picture.save(output, "PNG", compress_level=3)
    return output.getvalue()


def _draw_board(picture: Image.Image, lines: list[str]) -> None:
    """Draw one tile for each distinct mark, so that the cost does not grow with the cell count."""
    row_count, column_count = len(lines), len(lines[0])
    area_left = _MARGIN + _PANEL_WIDTH + _MARGIN // 2
    area_width, area_height = picture.width - _MARGIN - area_left, picture.height - 2 * _MARGIN
    cell_size = min(
        (area_width - 2 * _RIM) // column_count,
        (area_height - 2 * _RIM) // row_count,
        _MAX_CELL_SIZE,
    )
    marks, indices = np.unique(np.frombuffer("".join(lines).encode(), "u1"), return_inverse=True)
    tiles = np.stack([np.asarray(_render_tile(chr(mark), cell_size)) for mark in marks])
    width, height = column_count * cell_size, row_count * cell_size
    pixels = tiles[indices.reshape(row_count, column_count)].swapaxes(1, 2)
    left, top = area_left + (area_width - width) // 2, (picture.height - height) // 2
    frame = (left - _RIM, top - _RIM, left + width + _RIM - 1, top + height + _RIM - 1)
    ImageDraw.Draw(picture).rounded_rectangle(frame, _RIM, _WELL)
    picture.paste(Image.fromarray(pixels.reshape(height, width, 3)), (left, top))


def _render_tile(mark: str, size: int) -> Image.Image:
    if size < _MIN_DETAILED_CELL_SIZE:
        return Image.new("RGB", (size, size), _SOLID_COLOURS.get(mark, _WELL))
    tile = Image.new("RGB", (_CANVAS_SIZE, _CANVAS_SIZE), _WELL)
    draw = ImageDraw.Draw(tile)
    if mark in ".Fx":
        draw.rounded_rectangle((6, 6, 185, 185), 28, _COVERED_EDGE)
        draw.rounded_rectangle((6, 6, 185, 170), 28, _COVERED)
    else:
        draw.rounded_rectangle((4, 4, 187, 187), 20, _RED if mark == "X" else _OPEN)
    if mark in "Fx":
        _draw_flag(draw)
    if mark == "x":
        draw.line((36, 36, 156, 156), _RED, 20)
        draw.line((36, 156, 156, 36), _RED, 20)
    if mark in "*X":
        _draw_mine(draw, _OPEN if mark == "X" else _INK)
    if colour := _NUMBER_COLOURS.get(mark):
        draw.text((96, 96), mark, colour, ImageFont.load_default(136), "mm", stroke_width=4)
    return tile.resize((size, size), Image.Resampling.LANCZOS)


def _draw_flag(draw: ImageDraw.ImageDraw) -> None:
    draw.rectangle((60, 39, 74, 152), "white")
    draw.polygon((72, 36, 150, 72, 72, 108), _GOLD)


def _draw_mine(draw: ImageDraw.ImageDraw, colour: str) -> None:
    draw.ellipse((52, 52, 140, 140), colour)
    for spike in ((96, 30, 96, 162), (30, 96, 162, 96), (50, 50, 142, 142), (50, 142, 142, 50)):
        draw.line(spike, colour, 13)


def _draw_panel(picture: Image.Image, game: Game, elapsed_ms: int | None) -> None:
    """Draw the logo, the time, the board's size and its mine count, centred vertically."""
    draw, center = ImageDraw.Draw(picture), _MARGIN + _PANEL_WIDTH // 2
    top = 190 if elapsed_ms is None else 140
    logo = Image.new("RGB", (_CANVAS_SIZE, _CANVAS_SIZE), _BACKGROUND)
    ImageDraw.Draw(logo).rounded_rectangle((0, 0, 191, 191), 42, _COVERED)
    _draw_flag(ImageDraw.Draw(logo))
    picture.paste(logo.resize((_LOGO_SIZE, _LOGO_SIZE)), (center - _LOGO_SIZE // 2, top))
    top += _LOGO_SIZE + 50
    if elapsed_ms is not None:
        text = f"{elapsed_ms / 1000:.3f} s"
        font_size = min(76, 76 * _PANEL_WIDTH / ImageFont.load_default(76).getlength(text))
        colour = _PALE if game.lost else _GOLD
        font = ImageFont.load_default(font_size)
        draw.text((center, top + 20), text, colour, font, "mm", stroke_width=1)
        top += 100
    font, mine_count = ImageFont.load_default(42), str(game.mines)
    draw.text((center, top), f"{game.grid.rows} x {game.grid.cols}", _PALE, font, "mm")
    mine = Image.new("RGB", (_CANVAS_SIZE, _CANVAS_SIZE), _BACKGROUND)
    _draw_mine(ImageDraw.Draw(mine), _PALE)
    left = center - int(52 + font.getlength(mine_count)) // 2
    picture.paste(mine.resize((48, 48)), (left, top + 34))
    draw.text((left + 52, top + 58), mine_count, _PALE, font, "lm")
