import pytest

from app.engine.errors import DomainError
from app.formats.errors import DamagedGameIdError, GameIdWithoutBoardError, GridTooLargeError
from app.formats.tatham import read_game_id
from tests.boards import parse_layout

BOARD = parse_layout("....... .*...** ....... .....** ......*")
PAGE = "https://example.org/puzzles/js/mines.html"


@pytest.mark.parametrize(
    "text",
    [
        "7x5:2,3,mdb96686d0",
        "7x5:2,3,u008c00302",
        "7x5:2,3,008c00302",
        "7x5n6a:2,3,mDB96686D0",
        "Game ID: `7x5:2,3,mdb96686d0`.\n",
        f"{PAGE}#7x5:2,3,mdb96686d0",
        f"{PAGE}#7x5%3A2%2C3%2Cmdb96686d0",
    ],
)
def test_every_spelling_gives_the_same_board_and_first_dig(text):
    assert read_game_id(text) == (BOARD, (3, 2))


@pytest.mark.parametrize("text", ["7x5:mdb96686d0", "7x5:u008c00302", "7x5:008c00302"])
def test_an_id_may_have_no_first_dig(text):
    assert read_game_id(text) == (BOARD, None)


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("9x9n10#123456789", GameIdWithoutBoardError()),
        (f"{PAGE}#9x9n10%23123456789", GameIdWithoutBoardError()),
        ("9x9:r10,u,0123abc", GameIdWithoutBoardError()),
        ("7x5:2,3,mdb96686", DamagedGameIdError()),
        ("7x5:2,3,mdb96686e0", DamagedGameIdError()),
        ("7x5:7,3,u008c00302", DamagedGameIdError()),
        ("7x5:1,1,u008c00302", DamagedGameIdError()),
        ("7x5:2,3,u000000000", DamagedGameIdError()),
        ("7x5:mdb96686", DamagedGameIdError()),
        ("2x2:f", DamagedGameIdError()),
        ("0x0:0,0,u0", DamagedGameIdError()),
        ("300x5:2,3,u0", GridTooLargeError(255)),
    ],
)
def test_an_invalid_id_is_rejected_with_the_cause(text, expected_error):
    with pytest.raises(DomainError) as raised:
        read_game_id(text)
    assert raised.value == expected_error


@pytest.mark.parametrize("text", ["", "3x2x1\n*..\n...", "Board 3x2:1\n*..\n...", "1x1#1\n11111"])
def test_a_grid_is_not_a_game_id(text):
    assert read_game_id(text) is None
