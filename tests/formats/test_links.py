import pytest

from app.engine import Position
from app.engine.errors import DomainError
from app.formats.boards import read_board_file, read_board_text
from app.formats.errors import (
    DamagedLinkError,
    GridTooLargeError,
    LinkWithoutBoardError,
    NoMinesError,
    NotAPositionError,
)
from tests.boards import parse_layout

BOARD = parse_layout(".*.. ..*. ..*.")


@pytest.mark.parametrize(
    "text",
    [
        "?b=0403&m=88g",
        "b=43&m=88G",
        "https://example.org/#/game/board-editor?b=0403&m=88g\n",
        "https://example.org/#m=88g&zoom=2&b=004003",
        "Try this:\r\n<https://example.org/?b=0403&amp;m=88g>.",
        "https://example.org/out?to=https%3A%2F%2Fexample.com%2F%3Fb%3D0403%26m%3D88g",
        "https://example.org/puzzle/7\n.*..\n..*.\n..*.",
    ],
)
def test_every_spelling_gives_the_same_board(text):
    assert read_board_text(text) == read_board_file(text.encode()).layout == BOARD


@pytest.mark.parametrize(
    ("size", "rows", "cols"), [("1", 9, 9), ("2", 16, 16), ("3", 16, 30), ("255255", 255, 255)]
)
def test_the_size_parameter_gives_the_rows_and_columns(size, rows, cols):
    layout = read_board_text(f"?b={size}&m=g{'0' * ((rows * cols - 1) // 5)}")
    assert (layout.grid.rows, layout.grid.cols) == (rows, cols)
    assert layout.grid.list_cells(layout.mines) == [(0, 0)]


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("https://example.org/game/123", LinkWithoutBoardError()),
        ("example.org/game/123", LinkWithoutBoardError()),
        ("My game:\nwww.example.org", LinkWithoutBoardError()),
        ("https://example.org/?board=30x16x99&b=3", LinkWithoutBoardError()),
        ("?b=0403&m=88", DamagedLinkError()),
        ("?b=0403&m=88g0", DamagedLinkError()),
        ("?b=0403&m=88z", DamagedLinkError()),
        ("?b=403&m=88g", DamagedLinkError()),
        ("?b=0003&m=", DamagedLinkError()),
        ("?b=0403&m=000", NoMinesError()),
        pytest.param("?b=999999&m=" + "0" * 200_000, GridTooLargeError(255), id="too large"),
    ],
)
def test_an_invalid_link_is_rejected_with_the_cause(text, expected_error):
    with pytest.raises(DomainError) as raised:
        read_board_text(text)
    assert raised.value == expected_error


@pytest.mark.parametrize(
    ("text", "error_type"),
    [
        ("?b=0403&m=88g", NotAPositionError),
        ("7x5:2,3,mdb96686d0", NotAPositionError),
        ("https://example.org/game/123", LinkWithoutBoardError),
    ],
)
def test_a_link_is_no_position(text, error_type):
    with pytest.raises(error_type):
        Position.parse(text, 3)
