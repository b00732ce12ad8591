from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from app.engine import PRESETS, Setup
from app.engine.errors import DomainError
from app.formats.screenshots.errors import (
    BoardNotFoundError,
    ImageTooLargeError,
    UnsupportedImageError,
)
from app.formats.screenshots.periodicity import find_grid_candidates
from app.formats.screenshots.pipeline import read_screenshot
from app.formats.screenshots.trimming import find_board_rows
from tests.formats.images import (
    BOARD_OFFSET,
    BORDERLESS_THEMES,
    SKINS,
    encode_downscaled_jpeg,
    encode_image,
    generate_position,
    render_borderless_screen,
    render_framed_window,
    render_percentages,
    render_screenshot,
)

EVERY_MARK = [
    ".........",
    ".8.7.6F5.",
    "...4..43.",
    ".4.212.2.",
    "..2101221",
    ".21000000",
    "F10000000",
]
MERGED_AREAS = [
    "1F101F2..",
    "1110113..",
    "0000002..",
    "1221001..",
    "1FF2122..",
    "2333.....",
    ".........",
    ".........",
    ".........",
]
LIGHT = SKINS["light"]


@pytest.mark.slow
@pytest.mark.parametrize("skin", SKINS)
@pytest.mark.parametrize("encode", [encode_image, encode_downscaled_jpeg])
def test_a_board_is_found_in_its_window_and_read(skin, encode):
    rows = generate_position(PRESETS["intermediate"], Random(skin))
    assert read_screenshot(encode(render_screenshot(rows, SKINS[skin], cell=27)))[:2] == (rows, [])


@pytest.mark.parametrize(("cell", "has_scanlines"), [(16, False), (32, True), (39, True)])
@pytest.mark.parametrize("encode", [encode_image, encode_downscaled_jpeg])
def test_a_window_frame_is_not_read_as_cells(cell, has_scanlines, encode):
    rng = Random(cell)
    rows = generate_position(Setup(12, 14, 28), rng)
    window = render_framed_window(rows, rng, cell, has_scanlines=has_scanlines)
    assert read_screenshot(encode(window)).grid == rows


@pytest.mark.parametrize("theme", BORDERLESS_THEMES)
@pytest.mark.parametrize("encode", [encode_image, encode_downscaled_jpeg])
def test_merged_covered_cells_and_dimmed_digits_are_read(theme, encode):
    screen = render_borderless_screen(MERGED_AREAS, BORDERLESS_THEMES[theme], Random(theme), 70)
    assert read_screenshot(encode(screen)).grid == MERGED_AREAS


def test_the_edge_of_a_borderless_board_is_unsure_if_it_is_cut_off():
    screen = render_borderless_screen(MERGED_AREAS, BORDERLESS_THEMES["light"], Random(1), 70)
    result = read_screenshot(
        encode_image(screen.crop((0, 0, screen.width // 2 + 210, screen.height)))
    )
    assert result.grid == [row[:7] for row in MERGED_AREAS]
    assert {(x, 6) for x in range(len(MERGED_AREAS))} <= set(result.unsure)


def test_a_backdrop_in_the_covered_colour_is_not_part_of_a_borderless_board():
    theme = BORDERLESS_THEMES["light"]
    screen = render_borderless_screen(MERGED_AREAS, theme, Random(0), 60)
    padded = ImageOps.expand(screen, (400, 0), theme.covered)
    assert read_screenshot(encode_image(padded)).grid == MERGED_AREAS


def test_the_edge_of_a_borderless_board_is_unsure_if_invisible_zeros_may_follow():
    rows = ["000000000", "111011100", "1F112F211", *MERGED_AREAS[-4:]]
    screen = render_borderless_screen(rows, BORDERLESS_THEMES["grey"], Random(1), 70)
    result = read_screenshot(encode_image(screen))
    assert result.grid == rows[1:]
    assert {(0, y) for y in range(9)} <= set(result.unsure)


def test_a_stripe_that_looks_like_a_column_of_ones_is_trimmed():
    marks = np.array([list("11111"), list("2...."), list("....."), list("11111")])
    profiles = np.tile([0.0, 90, 90, 90, 90, 0], (4, 5, 1))
    profiles[-1] = 90
    assert find_board_rows(marks, np.zeros(marks.shape, bool), profiles) == slice(0, 3)


def test_the_cell_size_of_a_large_board_is_tried_before_its_multiples():
    image = render_screenshot(["." * 50] * 50, LIGHT, 20)
    assert find_grid_candidates(image.convert("L"))[0].period == pytest.approx(20, rel=0.02)


def test_a_low_and_wide_mark_on_an_open_cell_is_unsure():
    image = render_percentages(EVERY_MARK, LIGHT, Random(1), 48)
    left, top = BOARD_OFFSET[0] + 48, BOARD_OFFSET[1] + 5 * 48
    draw = ImageDraw.Draw(image)
    draw.rectangle((left + 6, top + 6, left + 41, top + 41), LIGHT.opened)
    draw.rectangle((left + 14, top + 19, left + 33, top + 28), "navy")
    assert (5, 1) in read_screenshot(encode_image(image)).unsure


@pytest.mark.parametrize("skin", SKINS)
def test_a_cell_that_shows_a_percentage_is_covered(skin):
    rng = Random(skin)
    rows = generate_position(Setup(12, 14, 28), rng)
    result = read_screenshot(encode_image(render_percentages(rows, SKINS[skin], rng, 30)))
    assert result[:2] == (rows, [])


def test_the_stand_of_a_faint_flag_is_not_read_as_a_percentage():
    image = render_screenshot(EVERY_MARK, SKINS["bevelled"]._replace(flag="#e88", pole="#999"), 48)
    left, top = BOARD_OFFSET[0], BOARD_OFFSET[1] + 6 * 48
    ImageDraw.Draw(image).rectangle((left + 11, top + 33, left + 36, top + 39), "black")
    assert read_screenshot(encode_image(image)).grid == EVERY_MARK


@pytest.mark.parametrize("cell", [14, 37, 90])
def test_every_mark_is_read_at_any_scale(cell):
    assert (
        read_screenshot(encode_image(render_screenshot(EVERY_MARK, LIGHT, cell))).grid == EVERY_MARK
    )


@pytest.mark.parametrize(("image_format", "mode"), [("WEBP", "RGB"), ("PNG", "P"), ("PNG", "RGBA")])
def test_other_image_formats_are_read(image_format, mode):
    image = render_screenshot(EVERY_MARK, LIGHT).convert(mode, palette=Image.Palette.ADAPTIVE)
    assert read_screenshot(encode_image(image, image_format)).grid == EVERY_MARK


@pytest.mark.slow
def test_a_small_board_is_found_on_a_very_large_screen():
    screen = Image.new("RGB", (4200, 2400), "steelblue")
    screen.paste(render_screenshot(EVERY_MARK, LIGHT, 48), (2901, 1403))
    assert read_screenshot(encode_image(screen, compress_level=1)).grid == EVERY_MARK


@pytest.mark.parametrize("cell", [(6, 5), (3, 3), (0, 0)], ids=["zero", "digit", "covered"])
def test_a_frame_around_one_cell_changes_nothing(cell):
    image, (x, y) = render_screenshot(EVERY_MARK, LIGHT, 30), cell
    left, top = BOARD_OFFSET[0] + 30 * y, BOARD_OFFSET[1] + 30 * x
    ImageDraw.Draw(image).rectangle((left, top, left + 29, top + 29), outline="black", width=4)
    assert read_screenshot(encode_image(image)).grid == EVERY_MARK


@pytest.mark.slow
def test_the_first_columns_may_be_a_pixel_wider_than_the_others():
    rows = generate_position(PRESETS["expert"], Random(2))
    uniform = render_screenshot(rows, SKINS["plain"], 24)
    split = BOARD_OFFSET[0] + 14 * 24
    image = uniform.crop((0, 0, uniform.width + 14, uniform.height))
    wider = uniform.resize(
        (14 * 25, uniform.height), box=(BOARD_OFFSET[0], 0, split, uniform.height)
    )
    image.paste(wider, (BOARD_OFFSET[0], 0))
    image.paste(uniform.crop((split, 0, *uniform.size)), (split + 14, 0))
    assert read_screenshot(encode_image(image)).grid == rows


def test_the_edge_is_unsure_if_grid_lines_continue_past_it():
    image = render_screenshot(["." * 9] * 9, SKINS["bevelled"], 30)
    left, top = BOARD_OFFSET[0] + 7 * 30, BOARD_OFFSET[1]
    stretched_column = image.crop((left + 15, top, left + 16, top + 270)).resize((60, 270))
    image.paste(stretched_column, (left, top))
    result = read_screenshot(encode_image(image))
    assert result.unsure == [(x, len(result.grid[0]) - 1) for x in range(9)]


@pytest.mark.parametrize("skin", SKINS)
def test_an_image_may_be_cropped_exactly_to_the_board(skin):
    left, top = BOARD_OFFSET
    board = render_screenshot(EVERY_MARK, SKINS[skin], 30).crop((left, top, left + 270, top + 210))
    assert read_screenshot(encode_image(board)).grid == EVERY_MARK


def test_a_board_before_its_first_dig_is_all_covered():
    rows = ["." * 9] * 9
    assert read_screenshot(encode_image(render_screenshot(rows, SKINS["bevelled"])))[:2] == (
        rows,
        [],
    )


def test_an_unsatisfiable_number_and_an_unknown_symbol_are_unsure():
    rows = [list(row) for row in generate_position(Setup(12, 12, 14), Random(3))]
    zero, covered = (divmod("".join(map("".join, rows)).index(mark), 12) for mark in "0.")
    rows[zero[0]][zero[1]], rows[covered[0]][covered[1]] = "5", "?"
    result = read_screenshot(encode_image(render_screenshot(list(map("".join, rows)), LIGHT)))
    assert sorted(result.unsure) == sorted([zero, covered])


NOT_BOARDS = {
    "text": (b"1..\n1..", UnsupportedImageError()),
    "gif": (encode_image(Image.new("P", (99, 99)), "GIF"), UnsupportedImageError()),
    "truncated": (
        encode_image(render_screenshot(EVERY_MARK, LIGHT))[:900],
        UnsupportedImageError(),
    ),
    "webp truncated": (
        encode_image(render_screenshot(EVERY_MARK, LIGHT), "WEBP")[:900],
        UnsupportedImageError(),
    ),
    "too many bytes": (bytes(10 * 2**20 + 1), ImageTooLargeError(10, 25)),
    # Only the header is sent, so this shows that the size is rejected before any decoding.
    "too many pixels": (
        encode_image(Image.new("1", (5001, 5000)))[:60],
        ImageTooLargeError(10, 25),
    ),
    "blank": (encode_image(Image.new("RGB", (400, 300), "white")), BoardNotFoundError()),
    "a strip": (encode_image(Image.new("1", (100_000, 2))), BoardNotFoundError()),
    "noise": (
        encode_image(Image.frombytes("L", (400, 300), Random(1).randbytes(120_000))),
        BoardNotFoundError(),
    ),
}


@pytest.mark.parametrize(("data", "expected_error"), NOT_BOARDS.values(), ids=NOT_BOARDS)
def test_input_without_a_board_is_rejected_with_the_cause(data, expected_error):
    with pytest.raises(DomainError) as raised:
        read_screenshot(data)
    assert raised.value == expected_error
