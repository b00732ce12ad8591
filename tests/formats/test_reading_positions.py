import pytest

from app.engine import Position
from app.engine.errors import DomainError
from app.formats.errors import (
    EmptyCellError,
    GridTooLargeError,
    MineCountMismatchError,
    NoGridError,
    NoMineCountError,
    NotAPositionError,
    RaggedRowError,
    SizeMismatchError,
    UnknownMarkError,
)


@pytest.mark.parametrize(
    ("text", "mines"),
    [
        ("01F.\n012.\n001.", 2),
        ("01f?\n012#\n001■", 2),
        ("\ufeffStuck here\r\n\r\n0,1,F,H\r\n0,1,2,h\r\n0,0,1,H\r\n", 2),
        ("０１Ｆ？\n０１２？\n００１？", 2),
        ("4x3x2\n01FH\n012H\n001H\n", None),
        ("\n 4X3X2 \n01FH\n012H\n001H\n", 2),
        ("01!x\n012x\n001x", 2),
        ("01!-\n012-\n001-", 2),
        ("01F*\n012*\n001*", 2),
        (".1F?\n.12?\n..1?", 2),
        ("-1F#\n-12#\n--1#", 2),
        ("2\n01F.\n012.\n001.", None),
        ("3 4 2\n0 1 F ?\n0 1 2 ?\n0 0 1 ?", None),
        ('["01F.", "012.", "001."]', 2),
        ("+----+\n| 1F#|\n| 12#|\n|  1#|\n+----+", 2),
    ],
)
def test_every_spelling_gives_the_same_position(text, mines):
    position = Position.parse(text, mines)
    assert position.to_lines() == ["01F.", "012.", "001."]
    assert position.mines == 2


def test_a_header_as_wide_as_the_grid_is_not_a_row():
    assert Position.parse("5x1x1\n01HHH").to_lines() == ["01..."]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("..1??\n..1??\n111??\n?????", "001.. 001.. 111.. ....."),
        ("..1..\n..1..", "..1.. ..1.."),
        ("..1F\n..11", "..1F ..11"),
        (".1?\n01?", ".1. 01."),
        (".1?\n1??", ".1. 1.."),
        (".1?\nF1?", ".1. F1."),
    ],
)
def test_dots_are_zeros_only_if_that_is_consistent(text, rows):
    assert Position.parse(text, 3).to_lines() == rows.split()


def test_unsatisfiable_numbers_are_left_to_the_solver():
    assert Position.parse("8.", 1).get_number(0, 0) == 8


@pytest.mark.parametrize(
    ("text", "mines", "expected_error"),
    [
        ("", 1, NoGridError()),
        ("2:²\n1:", 1, NoGridError()),
        ("30x16x99", None, NoGridError()),
        ("1..\n1..", None, NoMineCountError()),
        ("2x3x1\n1..\n1..", None, SizeMismatchError("2x3x1", 2, 3)),
        ("3x2x1\n1..\n1..", 2, MineCountMismatchError(1, 2)),
        ("9..\n1..", 1, UnknownMarkError("9", 0, 0)),
        ("1..\n1m.", 1, UnknownMarkError("m", 1, 1)),
        ("EMEE\nEEEM", 2, NotAPositionError()),
        ("M E\nE E", 1, NotAPositionError()),
        ("M1E\n11E", 1, NotAPositionError()),
        ("..M\n...", 1, NotAPositionError()),
        ("oxo\nooo", 1, NotAPositionError()),
        ("1EE\n1EE", 1, UnknownMarkError("E", 0, 1)),
        ("2\n1..\n1..", 1, MineCountMismatchError(2, 1)),
        ("100\n1..", None, NoMineCountError()),
        ("|1| |\n|1|?|", 1, EmptyCellError(0, 1)),
        ("1 12\n1 12", 1, UnknownMarkError("12", 0, 1)),
        ("01\n...\n...", 1, RaggedRowError(0, 2, 3)),
        pytest.param(".\n" * 1_000_000, 1, GridTooLargeError(255), id="tall"),
        pytest.param(". " * 1_000_000, 1, GridTooLargeError(255), id="wide"),
    ],
)
def test_an_invalid_position_is_rejected_with_the_cause_and_location(text, mines, expected_error):
    with pytest.raises(DomainError) as raised:
        Position.parse(text, mines)
    assert raised.value == expected_error


@pytest.mark.parametrize("whitespace", ["\f", "\N{EM SPACE}", "\N{LINE SEPARATOR}"])
def test_a_line_of_any_whitespace_is_blank(whitespace):
    assert Position.parse(f"-\n_\n{whitespace * 2}", 1) == Position.parse("-\n_", 1)
