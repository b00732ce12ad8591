"""Render synthetic screenshots in several skins."""

from io import BytesIO
from itertools import product
from typing import NamedTuple

from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFont

from app.engine import Action, Game, Move
from app.engine.layout import generate_random_layout

CLASSIC_COLOURS = ("blue", "green", "red", "navy", "maroon", "teal", "black", "dimgray")
PASTELS = ("#7fb0ff", "#6fd68a", "#ff8a80", "#c3a6ff", "#ffb070", "#5cd8d8", "#eeeeee", "#aaaaaa")
BOARD_OFFSET = 41, 97  # pixels from the left and the top of the window
TILE_PIXELS = 96  # pixels of a cell, before it is scaled
DEFAULT_FONT = ImageFont.load_default(TILE_PIXELS * 0.7)
RISK_TINTS = ("#9fcfd4", "#86dca0", "#ecd08a", "#f4b183", "#f2918c")
WAVING_FLAG = (
    (31, 26), (52, 26), (54, 31), (67, 31), (67, 55),
    (50, 55), (48, 50), (36, 50), (36, 68), (31, 68),
)  # fmt: skip


class Skin(NamedTuple):
    page: str
    lines: str
    covered: str
    opened: str
    digits: tuple
    flag: str
    pole: str
    bevelled: bool = False


SKINS = {
    "bevelled": Skin("silver", "gray", "silver", "silver", CLASSIC_COLOURS, "red", "black", True),
    "plain": Skin("#f6f5f4", "#f6f5f4", "#babdb6", "#dededc", ("#2e3436",) * 8, "#333", "#333"),
    "light": Skin("#f4f1ea", "#e4dfd0", "#3f9aa3", "#fbf8f0", CLASSIC_COLOURS, "#ffd45c", "white"),
    "dark": Skin("#11181f", "#0b1015", "#2f6870", "#19222b", PASTELS, "#ffd45c", "white"),
}


class BorderlessTheme(NamedTuple):
    page: str
    shaded: str  # every other open cell
    covered: str
    digits: tuple
    flag: str


MUTED_COLOURS = ("#588090", "#2e8b45", "#e50", "#28a0f0", "#e82028", "#fb1", "#681870", "#111")
BORDERLESS_THEMES = {
    "light": BorderlessTheme("white", "#eaeaea", "#444", MUTED_COLOURS, "#d5d5d5"),
    "green": BorderlessTheme("#efebe9", "#dbd7d5", "#6a9f3a", MUTED_COLOURS, "#dde"),
    "pink": BorderlessTheme("white", "#eaeaea", "#f490b0", MUTED_COLOURS, "#333"),
    "orange": BorderlessTheme("#222", "#2a2621", "#fa8c00", ("#ddd",) * 8, "#eee"),
    "blue": BorderlessTheme("#182430", "#182633", "#1976d2", PASTELS, "#ddd"),
    "grey": BorderlessTheme("#222", "#222", "#161616", ("#d4d2cc",) * 8, "#ccc"),
    "black": BorderlessTheme("black", "#030303", "#555", ("#ccc",) * 8, "#ddd"),
}


def generate_position(setup, rng):
    """Return the rows of a game that is partly played, with some of its mines flagged."""
    first = rng.randrange(setup.rows), rng.randrange(setup.cols)
    game = Game.from_layout(generate_random_layout(setup, rng, first)).play(
        Move(Action.DIG, *first)
    )
    flag_probability = rng.choice([0, 0.3, 0.9])
    for _ in range(rng.randrange(setup.grid.size // 2)):
        cell = rng.choice(game.grid.list_cells(game.grid.dilate_mask(game.opened) & ~game.opened))
        if not game.grid.get_mask(*cell) & game.required_layout.mines:
            next_game = game.play(Move(Action.DIG, *cell))
            game = game if next_game.over else next_game
        elif rng.random() < flag_probability:
            game = game.play(Move(Action.FLAG, *cell))
    return game.to_lines()


def render_screenshot(rows, skin, cell=24, font=None):
    """Draw a window with a title, a counter, buttons and a caption around the board."""
    width, height = len(rows[0]) * cell, len(rows) * cell
    window = Image.new("RGB", (width + 230, height + 170), skin.page)
    draw, ui_font = ImageDraw.Draw(window), ImageFont.load_default(17)
    draw.rectangle((0, 0, window.width, 34), fill="#456")
    draw.text((12, 7), "Mines   Game   Options   Help", "white", ui_font)
    draw.text((41, 60), "Mines left: 12      Time: 1:23", skin.digits[6], ui_font)
    draw.text((41, height + 112), "Click a cell to dig it, 123 times.", skin.digits[6], ui_font)
    for top in range(97, height + 60, 52):
        draw.rectangle((width + 80, top, width + 200, top + 36), outline="gray")
        draw.text((width + 100, top + 8), "New game", skin.digits[6], ui_font)
    font = font or DEFAULT_FONT
    tiles = {
        mark: _render_tile(mark, skin, font).resize((cell, cell)) for mark in set("".join(rows))
    }
    for x, row in enumerate(rows):
        for y, mark in enumerate(row):
            window.paste(tiles[mark], (BOARD_OFFSET[0] + y * cell, BOARD_OFFSET[1] + x * cell))
    return window


def _render_tile(mark, skin, font):
    tile = Image.new("RGB", (TILE_PIXELS, TILE_PIXELS), skin.lines)
    draw, covered = ImageDraw.Draw(tile), mark in ".F?"
    if not skin.bevelled:
        draw.rounded_rectangle((3, 3, 92, 92), 10, skin.covered if covered else skin.opened)
    elif covered:
        draw.polygon([(0, 0), (95, 0), (0, 95)], "white")
        draw.rectangle((12, 12, 83, 83), skin.covered)
    else:
        draw.rectangle((6, 6, 95, 95), skin.opened)
    if mark == "F":
        draw.line((34, 22, 34, 74), skin.pole, 7)
        draw.polygon([(37, 22), (72, 37), (37, 52)], skin.flag)
    elif mark not in ".0":
        colour = skin.pole if covered else skin.digits[int(mark) - 1]
        draw.text((48, 48), mark, colour, font, anchor="mm", stroke_width=2)
    return tile


def render_percentages(rows, skin, rng, cell=24, font=None):
    """Draw the window with a tint and a percentage on each covered cell, as solvers do."""
    window, font = render_screenshot(rows, skin, cell, font), font or DEFAULT_FONT
    font = font.font_variant(size=TILE_PIXELS * rng.uniform(0.3, 0.38))
    for x, y in _list_cells(rows, "."):
        percent = rng.choice([0, 100, 21, 21, 21, rng.randrange(100)])
        tile = _render_tile(".", skin._replace(covered=RISK_TINTS[percent // 25]), font)
        text = "100" if percent == 100 else f"{percent}%"
        ImageDraw.Draw(tile).text((48, 48), text, "#1d2733", font, anchor="mm")
        position = BOARD_OFFSET[0] + y * cell, BOARD_OFFSET[1] + x * cell
        window.paste(tile.resize((cell, cell)), position)
    return window


def render_framed_window(rows, rng, cell=24, font=None, has_scanlines=False):
    """Draw a window on a desktop, with a menu, a counter panel and bevels of random widths."""
    face, unit = rng.choice(["silver", "#bdb5a6", "#d4d0c8"]), cell / 16
    skin = SKINS["bevelled"]._replace(covered=face, opened=rng.choice([face, "#aaa6ab"]))
    left, top = BOARD_OFFSET
    board = render_screenshot(rows, skin, cell, font)
    board = board.crop((left, top, left + len(rows[0]) * cell, top + len(rows) * cell))
    bevel, gap = round(unit * rng.uniform(2, 7)), round(unit * rng.uniform(4, 12))
    board = _add_bevel(board, bevel, "gray", "white")
    panel = Image.new("RGB", (board.width - 2 * bevel, round(unit * rng.uniform(28, 36))), face)
    draw, ui_font = ImageDraw.Draw(panel), DEFAULT_FONT.font_variant(size=cell * 1.3)
    for centre in (cell * 1.6, panel.width - cell * 1.6):
        draw.rectangle((centre - cell * 1.25, unit * 3, centre + cell * 1.25, unit * 26), "black")
        draw.text((centre, unit * 15), f"{rng.randrange(200):03}", "red", ui_font, anchor="mm")
    draw.circle((panel.width / 2, unit * 15), unit * 9, "yellow", "black")
    panel = _add_bevel(panel, bevel, "gray", "white")
    client = Image.new("RGB", (board.width + 2 * gap, board.height + panel.height + 3 * gap), face)
    client.paste(panel, (gap, gap))
    client.paste(board, (gap, panel.height + 2 * gap))
    client = _add_bevel(client, bevel, "white", "gray")
    window = Image.new("RGB", (client.width, client.height + cell * 5 // 2), "#ece9d8")
    window.paste(client, (0, cell * 5 // 2))
    draw, ui_font = ImageDraw.Draw(window), ui_font.font_variant(size=cell * 0.75)
    draw.rectangle((0, 0, window.width, cell * 1.3), "#0a46c8")
    draw.multiline_text(
        (unit * 5, unit * 4), "Mines\nGame   Help", "#111", ui_font, spacing=cell / 2
    )
    window = _add_bevel(window, round(unit * rng.uniform(1, 4)), "#dfdfdf", "#404040")
    margins = [rng.randrange(4 * cell) for _ in range(4)]
    size = window.width + sum(margins[::2]), window.height + sum(margins[1::2])
    desktop = Image.new("RGB", size, rng.choice(["teal", "white", "#3a6ea5", "#202124"]))
    desktop.paste(window, margins[:2])
    return _add_scanlines(desktop, rng.randint(3, 5)) if has_scanlines else desktop


def _add_bevel(image, width, top_left_colour, bottom_right_colour):
    framed = Image.new("RGB", (image.width + 2 * width, image.height + 2 * width), top_left_colour)
    right, bottom = framed.size
    corners = [(0, bottom), (width, bottom - width), (right - width, width), (right, 0)]
    ImageDraw.Draw(framed).polygon([*corners, (right, bottom)], bottom_right_colour)
    framed.paste(image, (width, width))
    return framed


def _add_scanlines(image, period):
    levels = bytes(228 if y % period < period // 2 else 255 for y in range(image.height))
    shade = Image.frombytes("L", (1, image.height), levels).resize(image.size)
    return ImageChops.multiply(image, shade.convert("RGB"))


def render_borderless_screen(rows, theme, rng, cell=60, font=None):
    """Draw a phone's screen with a status bar, a toolbar and a board that has no lines."""
    board = _render_borderless_board(rows, theme, rng, font or DEFAULT_FONT)
    board = board.resize((len(rows[0]) * cell, len(rows) * cell))
    bar = board.width // 16
    left, top = rng.randrange(2 * bar), rng.randrange(7 * bar // 2, 8 * bar)
    size = board.width + 2 * left, top + board.height + rng.randrange(3 * bar // 2, 6 * bar)
    screen = Image.new("RGB", size, theme.page)
    screen.paste(board, (left, top))
    draw, ui_font = ImageDraw.Draw(screen), DEFAULT_FONT.font_variant(size=bar * 0.7)
    bar_colour = rng.choice([theme.page, theme.covered, "#999", "black"])
    draw.rectangle((0, 0, screen.width, bar), bar_colour)
    draw.rectangle((0, screen.height - bar, *screen.size), bar_colour)
    draw.text((bar / 2, bar / 8), "12:53", "white", ui_font)
    for fraction, text in ((0.08, "<"), (0.45, "00:33"), (0.65, "15"), (0.9, "5")):
        position = screen.width * fraction, bar * 2.3
        draw.text(position, text, theme.digits[7], ui_font, anchor="mm", stroke_width=1)
    return screen


def _render_borderless_board(rows, theme, rng, font):
    """Merge adjacent covered cells, shade every other open cell, and dim satisfied digits."""
    board = Image.new("RGB", (len(rows[0]) * TILE_PIXELS, len(rows) * TILE_PIXELS), theme.page)
    draw, font = ImageDraw.Draw(board, "RGBA"), font.font_variant(size=rng.uniform(42, 54))
    inset, radius = rng.randint(4, 7), rng.choice([0, 10, 14])

    def fill_block(x, y, height, width, colour):
        left, top, right, bottom = (n * TILE_PIXELS for n in (y, x, y + width, x + height))
        box = left + inset, top + inset, right - inset - 1, bottom - inset - 1
        draw.rounded_rectangle(box, radius, colour)

    for mark, colour in ((".", theme.covered), ("F", _darken_colour(theme.covered, 0.6))):
        cells = set(_list_cells(rows, mark))
        for (x, y), height, width in product(cells, (1, 2), (1, 2)):
            if cells.issuperset(product(range(x, x + height), range(y, y + width))):
                fill_block(x, y, height, width, colour)
    for x, y in _list_cells(rows, "012345678"):
        if (x + y) % 2 == 0:
            fill_block(x, y, 1, 1, theme.shaded)
    for x, y in _list_cells(rows, "12345678"):
        number = int(rows[x][y])
        colour = theme.digits[number - 1]
        neighbours = "".join(row[max(y - 1, 0) : y + 2] for row in rows[max(x - 1, 0) : x + 2])
        if neighbours.count("F") == number:
            colour = (*_darken_colour(colour, 0.5), 115)
        mask = Image.new("L", (TILE_PIXELS, TILE_PIXELS))
        ImageDraw.Draw(mask).text((48, 48), rows[x][y], 255, font, anchor="mm", stroke_width=1)
        draw.bitmap((y * TILE_PIXELS, x * TILE_PIXELS), mask, colour)
    for x, y in _list_cells(rows, "F"):
        outline = [(y * TILE_PIXELS + dx, x * TILE_PIXELS + dy) for dx, dy in WAVING_FLAG]
        draw.polygon(outline, theme.flag)
    return board


def _darken_colour(colour, factor):
    return tuple(round(channel * factor) for channel in ImageColor.getrgb(colour))


def _list_cells(rows, marks):
    return [(x, y) for x, row in enumerate(rows) for y, mark in enumerate(row) if mark in marks]


def encode_image(image, image_format="PNG", **options):
    file = BytesIO()
    image.save(file, image_format, **options)
    return file.getvalue()


def encode_downscaled_jpeg(image):
    """Degrade `image` as a chat application does."""
    downscaled = image.resize((image.width * 2 // 3, image.height * 2 // 3))
    return encode_image(downscaled, "JPEG", quality=75)
