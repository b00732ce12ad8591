import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from app.engine import Grid, Layout
from app.engine.errors import DomainError
from app.formats.boards import read_board_file, read_board_text, write_mbf, write_text
from app.formats.errors import (
    AmbiguousTableError,
    EmptyCellError,
    GridTooLargeError,
    MineCountMismatchError,
    MineOutsideBoardError,
    NoGridError,
    NoMinesError,
    NoSafeCellError,
    NotUtf8Error,
    RaggedRowError,
    RepeatedMineError,
    SizeMismatchError,
    UnknownMarkError,
    WrongClueError,
    WrongMineCountError,
)
from tests.boards import parse_layout

BOARD = parse_layout(".*.. ...* *...")
HEX = "04 03 00 03 01 00 03 01 00 02"

SPELLINGS = {
    "other marks": "_x-o\n0O.X\nM...",
    "letters in either case": ".b..\n...B\nm...",
    "clue digits": "1*21\n222*\n*111",
    "ones for mines": "0100\n0001\n1000",
    "spaces": ". * . .\n.  .  .  *\n* . . .",
    "tabs": ".\t*\t.\t.\n.\t.\t.\t*\n*\t.\t.\t.",
    "commas": "0, 1, 0, 0\n0, 0, 0, 1\n1, 0, 0, 0",
    "notepad": "\ufeff.*..\r\n...*\r\n*...\r\n",
    "old line ends": ".*..\r...*\r*...",
    "indented": "\n\n  .*..  \n \n\t...*\n *...\n\n",
    "title": "Board 12\n\n.*..\n...*\n*...",
    "title over digits": "Room 101\n0100\n0001\n1000",
    "title as long as a row, but for its space": "Map 1\n.*..\n...*\n*...",
    "title in a spreadsheet's first cell": "Easy,,,\n.,*,.,.\n.,.,.,*\n*,.,.,.",
    "decimals": "0.0,1.0,0.0,0.0\n0.00,0.00,0.00,1.00\n1,0,0,0",
    "exponents": "0e0 1.000e+00 0 0\n0.00E+00 0 0 1\n1 0 0 0",
    "title of marks": "Box 10\n.*..\n...*\n*...",
    "size as a title": "4x3\n.*..\n...*\n*...",
    "chinese title": "第一关\n.*..\n...*\n*...",
    "excel": 'sep=;\r\nLesson;;;;\r\n;;;;\r\n".";"*";".";".";\r\n.;.;.;*;\r\n*;.;.;.;\r\n;;;;\r\n',
    "starts in column B": ",.,*,.,.\n,.,.,.,*\n,*,.,.,.",
    "full width": "。＊．．\n．，．，．，＊\nｘ　０　０　０",
    "autocorrected dots": ".*..\n…*\n*…",
    "code fence": "```text\n.*..\n...*\n*...\n```",
    "title as wide as the grid": "Easy\n.*..\n...*\n*...",
    "title spelled in marks": "Bomb\n.*..\n...*\n*...",
    "title spelled in marks, over letters": "Boom\noxoo\nooox\nxooo",
    "rows and columns": "3 4\n.*..\n...*\n*...",
    "columns and rows": "4 3\n. * . .\n. . . *\n* . . .",
    "size and mines under a title": "Lesson\n3,4,3\n0100\n0001\n1000",
    "mines alone": "3\n.*..\n...*\n*...",
    "an exercise's input": "3 4\n.*..\n...*\n*...\n0 0\n",
    "nines": "1921\n2229\n9111",
    "minus ones": " 1 -1  2  1\n 2  2  2 -1\n-1  1  1  1",
    "json": '[".*..", "...*", "*..."]',
    "python": "```python\nboard = [\n    '.*..',\n    '...*',\n    '*...',\n]\n```",
    "nested lists": "[[1, -1, 2, 1], [2, 2, 2, -1], [-1, 1, 1, 1]]",
    "a list on each line": "Lesson [3]\n[0, 1, 0, 0]\n[0, 0, 0, 1]\n[1, 0, 0, 0]",
    "indented json": json.dumps([list(row) for row in (" *  ", "   *", "*   ")], indent=2),
    "booleans": str([[mark == "*" for mark in row] for row in str(BOARD).split()]),
    "numpy": "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]]",
    "spaces in strings": '[" *  ", "   *", "*   "]',
    "table": "| . | \\* | . | . |\n|---|:-:|---|---|\n| . | . | . | * |\n| * | . | . | . |",
    "table with no header": "| | | | |\n|-|-|-|-|\n|.|*|.|.|\n|.|.|.|*|\n|*|.|.|.|",
    "table with letters": "A|B|C|D\n--|--|--|--\n.|*|.|.\n.|.|.|*\n*|.|.|.",
    "table with numbers": "||1|2|3|4|\n|-|-|-|-|-|\n|1||*|||\n|2||||*|\n|3|*||||",
    "frame": "Lesson\n+----+\n|-*--|\n|---*|\n|*---|\n+----+",
    "frame around spaces": "+----+\n| *  |\n|   *|\n|*   |\n+----+",
    "padded frame": "┌─────────┐\n│ 1 * 2 1 │\n│ 2 2 2 * │\n│ * 1 1 1 │\n└─────────┘",
    "frame around each cell": "\n+-+-+-+-+\n".join(["", "|.|*|.|.|", "|.|.|.|*|", "|*|.|.|.|", ""]),
    "hex": HEX,
    "hex without spaces": HEX.replace(" ", ""),
    "hex without spaces, wrapped under a title": "Lesson\n040300030100\n03010002",
    "hex wrapped under a title": "\ufeffMy board\r\n04 03 00 03\r\n00 02\r\n01 00\r\n03 01\r\n",
}

INVALID_INPUTS = [
    ("", NoGridError()),
    (" \n,,,\n", NoGridError()),
    (".*..\n...*\n*..", RaggedRowError(2, 3, 4)),
    (".*.\n...*\n*...", RaggedRowError(0, 3, 4)),
    ("*q..\n...\n..x", UnknownMarkError("q", 0, 1)),
    ("MM.q.\n....\n..*.", UnknownMarkError("q", 0, 3)),
    ("Title\n\n.*..\n..q*", UnknownMarkError("q", 1, 2)),
    (".q..\n...*\n*...", UnknownMarkError("q", 0, 1)),
    ("about 0,1,0,0\n0,0,0,1\n1,0,0,0", UnknownMarkError("about", 0, 0)),
    ("oxqo\nooox\nxooo", UnknownMarkError("q", 0, 2)),
    ("4 4\n.*..\n...*\n*...", SizeMismatchError("4 4", 3, 4)),
    ("3 4 2\n.*..\n...*\n*...", MineCountMismatchError(2, 3)),
    ("3 4\n.*..\n..q*\n*...", UnknownMarkError("q", 1, 2)),
    ("|*|-|\n|-|-|\n|-|-|", AmbiguousTableError()),
    ("[.][*]\n[.][.", UnknownMarkError("[", 1, 1)),
    ('["*..", ".."]', RaggedRowError(1, 2, 3)),
    ("[]", NoGridError()),
    ("*9\n11", WrongClueError(0, 1, 9, 1)),
    ("0403000301000301", WrongMineCountError(3, 2)),
    (".*q..\n...*\n*...", UnknownMarkError("q", 0, 2)),
    ("#REF!,1,0,0\n0,0,0,1\n1,0,0,0", UnknownMarkError("#REF!", 0, 0)),
    ("0,1,0,0,a note\n0,0,0,1\n1,0,0,0", UnknownMarkError("a", 0, 4)),
    ("0,1,0\n0,10,0", UnknownMarkError("10", 1, 1)),
    (".,*,.\n.,,*", EmptyCellError(1, 1)),
    (".,*,\n,.,*", EmptyCellError(1, 0)),
    ("1,2,3\n.,*,.\n.,.,.", WrongClueError(0, 1, 2, 1)),
    ("*001\n0000", WrongClueError(0, 3, 1, 0)),
    ("...\n...", NoMinesError()),
    ("**\n**", NoSafeCellError()),
    ("*" + "." * 255, GridTooLargeError(255)),
    ("*" + ",." * 255, GridTooLargeError(255)),
    ("*\n" + ".\n" * 255, GridTooLargeError(255)),
    ("04 03 00 03 01 00 03 01", WrongMineCountError(3, 2)),
    ("04 03 00 03\n01 00 0g 01 00 02", UnknownMarkError("0g", 1, 2)),
    ("04 03", NoGridError()),
]


def read_board(data):
    return read_board_file(data).layout


def capture_error(read, source):
    with pytest.raises(DomainError) as raised:
        read(source)
    return raised.value


@st.composite
def layouts(draw):
    side = st.integers(1, 12) | st.sampled_from([1, 2, 32, 46, 255])
    grid = Grid.from_size(draw(side), draw(side))
    mines = (
        draw(st.randoms(use_true_random=True)).getrandbits(grid.all_cells.bit_length())
        & grid.all_cells
    )
    assume(0 < mines < grid.all_cells)
    return Layout(grid, mines)


@given(layouts())
def test_boards_round_trip(layout):
    assert read_board(write_text(layout)) == layout
    assert read_board(write_mbf(layout)) == layout
    assert read_board_text(write_mbf(layout).hex(" ")) == layout


def test_files_are_written_as_other_programs_expect():
    assert write_text(BOARD) == b".*..\n...*\n*...\n"
    assert write_mbf(BOARD).hex(" ") == HEX


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_gives_the_same_board(text):
    assert read_board_text(text) == BOARD
    assert read_board(text.encode()) == BOARD


def test_two_columns_of_digits_are_a_grid_and_not_hex():
    assert read_board_text("01\n10\n00\n01") == parse_layout(".* *. .. .*")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Box\n*..\n...", "*.. ..."),
        ("xoo\nooo", "*.. ..."),
        ("xxx\n...", "*** ..."),
        ("2 2\n* .\n. .", "*. .."),
        ("2 2\n* *", ".. **"),
        ("2 3 2\n* * *\n2 3 2", "... *** ..."),
        ("1x1\n111", ".*. ..."),
        ("0110\n0001\n0001", ".**. ...* ...*"),
        ("| 0 | 1 |\n|---|---|\n| 0 | 0 |", ".* .."),
    ],
)
def test_a_first_line_is_a_row_unless_the_grid_below_shows_otherwise(text, rows):
    assert read_board_text(text) == parse_layout(rows)


@given(layouts(), st.sampled_from(["{0} {1}", "{0} {1} {2}", "{1}x{0}x{2}"]))
def test_any_board_may_follow_a_size_header(layout, size):
    line = size.format(layout.grid.rows, layout.grid.cols, layout.mines.bit_count())
    assert read_board_text(f"{line}\n{layout}") == layout


def test_the_largest_board_may_have_a_title():
    rows = ["*" + "." * 254] * 255
    assert read_board_text("\n".join(["Big", *rows])) == Layout.from_lines(rows)


@pytest.mark.parametrize(
    ("text", "expected_error"),
    INVALID_INPUTS,
    ids=[repr(expected_error) for _, expected_error in INVALID_INPUTS],
)
def test_an_invalid_text_is_rejected_with_the_cause_and_location(text, expected_error):
    assert capture_error(read_board_text, text) == expected_error
    assert capture_error(read_board, text.encode()) == expected_error


@pytest.mark.parametrize(
    ("data", "expected_error"),
    [
        ("04 03 00 03 01 00 03 01", WrongMineCountError(3, 2)),
        ("04 03 00 01 01 00 03 01", WrongMineCountError(1, 2)),
        ("04 03 00 01 01 00 0a", WrongMineCountError(1, 2)),
        ("04 03 00 01 02 03", MineOutsideBoardError(3, 2, 3, 4)),
        ("04 03 00 02 01 02 01 02", RepeatedMineError(2, 1)),
        ("04 03 00 00", NoMinesError()),
        ("01 01 00 01 00 00", NoSafeCellError()),
    ],
)
def test_an_invalid_mbf_file_is_rejected_with_the_cause_and_location(data, expected_error):
    assert capture_error(read_board, bytes.fromhex(data)) == expected_error


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"])
@pytest.mark.parametrize("text", ["Board 第一关\n.*..\n...*", "0　1\n1　0"])
def test_other_encodings_are_rejected_as_such(text, encoding):
    assert capture_error(read_board, text.encode(encoding)) == NotUtf8Error()


def test_a_zipped_spreadsheet_is_not_detected_as_a_damaged_mbf_file():
    assert capture_error(read_board, b"PK\x03\x04" + bytes(range(256))) == NotUtf8Error()


@given(st.binary() | st.text('*.012ex[]|+- ,;\t\n\r"`\x0b\x1c\u2003').map(str.encode))
def test_any_upload_is_rejected_or_playable(data):
    try:
        layout = read_board(data)
    except DomainError:
        return
    assert layout.mines
    assert layout.safe
