"""Grids as console games, solvers, puzzle pages and chat bots print them."""

from itertools import count, product
from random import Random

import pytest

from app.engine import Action, Game, Move, Position, Setup
from app.engine.errors import DomainError
from app.engine.layout import generate_random_layout
from app.formats.boards import read_board_text
from app.formats.errors import (
    GridTooLargeError,
    LabelMismatchError,
    NotAPositionError,
    RaggedRowError,
    UnknownMarkError,
    WrongClueError,
)
from tests.boards import parse_layout

POSITION = ["01F.", "012.", "001."]
POSITION_SPELLINGS = {
    "numbers between rules": "---------\n0 1 2 3 4\n1 0 1 F *\n2 0 1 2 *\n3 0 0 1 *\n---------",
    "numbers without rules": "0 1 2 3 4\n1 0 1 F *\n2 0 1 2 *\n3 0 0 1 *",
    "letters above": "  A B C D\n1 0 1 F ?\n2 0 1 2 ?\n3 0 0 1 ?",
    "letters beside": "  1 2 3 4\na 0 1 F ?\nb 0 1 2 ?\nc 0 0 1 ?",
    "only column letters": "a b c d\n0 1 F ?\n0 1 2 ?\n0 0 1 ?",
    "only row letters": "A 0 1 F ?\nB 0 1 2 ?\nC 0 0 1 ?",
    "only column numbers, over a rule": "1 2 3 4\n=======\n0 1 F ?\n0 1 2 ?\n0 0 1 ?",
    "only row numbers, behind a bar": "1 | 0 1 F ?\n2 | 0 1 2 ?\n3 | 0 0 1 ?",
    "only row numbers, with colons": "0: 01F?\n1: 012?\n2: 001?",
    "from zero, over a broken rule": (
        "     0  1  2  3\n    -- -- -- --\n 0 | .  1  F  X\n 1 | .  1  2  X\n 2 | .  .  1  X"
    ),
    "on all four sides, descending": (
        "    0 1 2 3\n   ---------\n2 | 0 1 F # | 2\n1 | 0 1 2 # | 1\n0 | 0 0 1 # | 0\n"
        "   ---------\n    0 1 2 3"
    ),
    "below, as on a chess board": "3 0 1 F ?\n2 0 1 2 ?\n1 0 0 1 ?\n  a b c d",
    "touching, in a frame": " │1234│\n—│————│\n1│01F.│\n2│012.│\n3│001.│\n—│————│",
    "touching, without a frame": "  ABCD\n1 01F.\n2 012.\n3 001.",
    "padded with zeros": "   01 02 03 04\n01  0  1  F  .\n02  0  1  2  .\n03  0  0  1  .",
    "a corner with axis names": "y\\x 0 1 2 3\n0 0 1 F ?\n1 0 1 2 ?\n2 0 0 1 ?",
    "a title above the labels": "Mines left: 1\n  1 2 3 4\n1 0 1 F _\n2 0 1 2 _\n3 0 0 1 _",
    "a box around each cell": (
        "    a   b   c   d\n  -----------------\n1 | 0 | 1 | F | ? |\n  -----------------\n"
        "2 | 0 | 1 | 2 | ? |\n  -----------------\n3 | 0 | 0 | 1 | ? |\n  -----------------"
    ),
    "double lines": "╔═╦═╦═╦═╗\n║ ║1║⚑║█║\n╠═╬═╬═╬═╣\n║ ║1║2║█║\n╠═╬═╬═╬═╣\n║ ║ ║1║█║\n╚═╩═╩═╩═╝",
    "a rounded frame": "╭────╮\n│·1⚑▒│\n│·12▒│\n│··1▒│\n╰────╯",
    "bars without a frame": "0 | 1 | F | ?\n-----\n0 | 1 | 2 | ?\n-----\n0 | 0 | 1 | ?",
    "bars and crosses": "0|1|F|?\n-+-+-+-\n0|1|2|?\n-+-+-+-\n0|0|1|?",
    "rules around touching cells": "--------\n01F?\n012?\n001?\n--------",
    "underscores as a rule": "_________\n|0|1|F|?|\n|0|1|2|?|\n|0|0|1|?|",
    "brackets": "   1  2  3  4\n1 [0][1][F][?]\n2 [0][1][2][?]\n3 [0][0][1][?]",
    "emoji": "0️⃣1️⃣🚩⬜\n0️⃣1️⃣2️⃣🟦\n0️⃣0️⃣1️⃣⬛",
    "emoji under a title": "💣 Mines: 2 💣\n0️⃣ 1️⃣ 🚩 ◻️\n0️⃣ 1️⃣ 2️⃣ ◻️\n0️⃣ 0️⃣ 1️⃣ ❓",
    "emoji labels": "⬛🇦🇧🇨🇩\n1️⃣0️⃣1️⃣🚩⬜\n2️⃣0️⃣1️⃣2️⃣⬜\n3️⃣0️⃣0️⃣1️⃣⬜",
    "short names": (
        ":zero::one::triangular_flag_on_post::blue_square:\n:zero::one::two::blue_square:\n"
        ":zero::zero::one::white_large_square:"
    ),
    "filled and hollow squares": "□ 1 F ■\n□ 1 2 ■\n□ □ 1 ■",
    "underscores for covered": "01F_\n012_\n001_",
    "underscores for zeros": "_1F?\n_12?\n__1?",
    "numpy": "[[ 0  1 11 -1]\n [ 0  1  2 -1]\n [ 0  0  1 -1]]",
    "numpy repr": "array([[0, 1, 11, -1],\n       [0, 1, 2, -1],\n  [0, 0, 1, -1]], dtype=int8)",
    "pandas": "   0  1   2  3\n0  0  1  11 -1\n1  0  1   2 -1\n2  0  0   1 -1",
    "pandas csv": ",0,1,2,3\n0,0,1,F,?\n1,0,1,2,?\n2,0,0,1,?",
    "a spreadsheet with its headings": "\tA\tB\tC\tD\n1\t0\t1\tF\t?\n2\t0\t1\t2\t?\n3\t0\t0\t1\t?",
    "ms_toollib": "[[0,1,11,10],[0,1,2,10],[0,0,1,10]]",
    "tuples": "((0, 1, 11, -1), (0, 1, 2, -1), (0, 0, 1, -1))",
    "null for covered": "[[0, 1, 11, null], [0, 1, 2, None], [0, 0, 1, nan]]",
    "circles": "01🚩🔵\n012:red_circle:\n001:white_square_button:",
    "org mode": "|---+---|\n| 0 | 1 | F | ? |\n| 0 | 1 | 2 | ? |\n| 0 | 0 | 1 | ? |\n|---+---|",
    "tall cells": (
        "    1   2   3   4\n  |   |   |   |   |\n1 | 0 | 1 | F | ? |\n  |___|___|___|___|\n"
        "  |   |   |   |   |\n2 | 0 | 1 | 2 | ? |\n  |___|___|___|___|\n3 | 0 | 0 | 1 | ? |"
    ),
    "java": "char[][] grid = {{'0','1','F','?'}, {'0','1','2','?'}, {'0','0','1','?'}};",
}

BOARD = parse_layout(".*.. ...* *...")
BOARD_SPELLINGS = {
    "spoilers with short names": (
        "||:one:||||:bomb:||||:two:||||:one:||\n||:two:||||:two:||||:two:||||:boom:||\n"
        "||:bomb:||||:one:||||:one:||||:one:||"
    ),
    "spaced spoilers under a title": (
        "Here's a board sized 4x3 with 3 mines:\n|| 1️⃣ || || 💣 || || 2️⃣ || || 1️⃣ ||\n"
        "|| 2️⃣ || || 2️⃣ || || 2️⃣ || || 💣 ||\n|| 💣 || || 1️⃣ || || 1️⃣ || || 1️⃣ ||"
    ),
    "spoilers with cells left open": "||1️⃣||||💣||2️⃣1️⃣\n||2️⃣||2️⃣2️⃣||💣||\n||💥||1️⃣1️⃣1️⃣",
    "spoilers around code": "||`.`||||`*`||||`.`||||`.`||\n||`.`||||`.`||||`.`||||`*`||\n||*||...",
    "reddit": ">!1!< >!💣!< >!2!< >!1!<\n>!2!< >!2!< >!2!< >!💣!<\n>!💣!< >!1!< >!1!< >!1!<",
    "squares and bombs": "⬜💣⬜⬜\n⬜⬜⬜💣\n💣⬜⬜⬜",
    "hashes": ".#..\n...#\n#...",
    "hashes with clues and a size": "3 4 3\n1#21\n222#\n#111",
    "M among E": "EMEE\nEEEM\nMEEE",
    "M among E, partly open": '[["1","M","E","E"],["E","2","E","X"],["M","E","E","1"]]',
    "labels": "   | 0 1 2 3\n---+--------\n 0 | 1 * 2 1\n 1 | 2 2 2 *\n 2 | * 1 1 1",
    "labelled bits": "  0 1 2 3\n0 0 1 0 0\n1 0 0 0 1\n2 1 0 0 0",
    "c": "int mines[3][4] = {\n  {0, 1, 0, 0},\n  {0, 0, 0, 1},\n  {1, 0, 0, 0}\n};",
}


@pytest.mark.parametrize("text", POSITION_SPELLINGS.values(), ids=POSITION_SPELLINGS)
def test_every_spelling_gives_the_same_position(text):
    assert Position.parse(text, 2).to_lines() == POSITION


@pytest.mark.parametrize("text", BOARD_SPELLINGS.values(), ids=BOARD_SPELLINGS)
def test_every_spelling_gives_the_same_board(text):
    assert read_board_text(text) == BOARD


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("0 1 2 3\n? ? ? ?\n? ? ? ?", "0123 .... ...."),
        ("0 1 2 3\n0 ? ? ?\n1 ? ? ?", "0123 0... 1..."),
        ("1 ? ?\n2 ? ?\n3 ? ?", "1.. 2.. 3.."),
        ("1 | ?\n2 | ?\n3 | ?", "1. 2. 3."),
        ("1 | -1\n2 | -1", "1. 2."),
        ("|0|1|2|\n|---|---|---|\n|1|?|?|\n|0|?|?|", "1.. 0.."),
        ("---\n121\n000", "... 121 000"),
        ("- - -\n1 2 1\n- - -", "... 121 ..."),
        ("___\n121\n___", "... 121 ..."),
        ("+---+\n|121|\n|---|\n+---+", "121 ..."),
        ("+-+-+-+\n|0|1|2|\n+-+-+-+\n|?|?|?|\n+-+-+-+", "012 ..."),
        ("?|?|?\n-----\n1|2|3\n-----\n?|?|?", "... 123 ..."),
        ("? ? ?\n-----\n1 2 3\n-----\n? ? ?\n-----\n? ? ?", "... 123 ... ..."),
        ("1\n1.", "1."),
        ("? ? ?\n? 1 2\n1 ? ?\n2 ? ?", "... .12 1.. 2.."),
        ("- - -\n- 1 2\n1 - -\n2 - -", "... .12 1.. 2.."),
        ("1 ? ?\n2 ? ?\n? 1 2\n- - -\n0 0 0", "1.. 2.. .12 ... 000"),
        ("Lesson\n? ? ?\n? 1 2\n1 ? ?\n2 ? ?", "... .12 1.. 2.."),
        ("1\n- - -\n- 1 2\n1 - -\n2 - -", "... .12 1.. 2.."),
        ("1 1 2\n1 ? ?\n2 ? ?", "112 1.. 2.."),
        ("1 3\n+---+\n|000|\n+---+", "000"),
        ("|1|2|\n|---|---|\n|-|-|\n|-|-|", ".. .."),
        ("2 3\n1 ? ?\n2 ? ?", "1.. 2.."),
    ],
)
def test_cells_that_resemble_labels_or_rules_are_kept(text, rows):
    assert Position.parse(text, 1).to_lines() == rows.split()


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("0 1\n1 0", ".* *."),
        ("1 2\n0 -1", ".*"),
        ("2 1\n|1|\n|0|", "* ."),
        ("| |1|\n|1|*|", ".. .*"),
        ("|A|\n|---|\n| |\n|0|\n|*|", ". . *"),
        ("0 0 1\n0 1 0\n1 0 0", "..* .*. *.."),
        ("#1\n*...\n....", "*... ...."),
        ("B B 1 E\nB B 1 M", ".... ...*"),
        ("||:one:||||:bomb:||", ".*"),
        ("||:one:||||:bomb:||\n||:one:||||:one:||", ".* .."),
    ],
)
def test_marks_with_two_meanings_are_read_from_their_context(text, rows):
    assert read_board_text(text) == parse_layout(rows)


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("A B C\n1 ? ? ?\n3 1 2 1\n4 0 0 0", LabelMismatchError()),
        ("  1 2 3\n1 | ? ?\n2 | 1 1", LabelMismatchError()),
        ("A B C\n1 ? ? ?\n2 1 2\n3 0 0 0", RaggedRowError(1, 2, 3)),
        ("A B C\n1 ? ? ?\n2 1 q 1\n3 0 0 0", UnknownMarkError("q", 1, 1)),
        ("1 2 3 4\n1 ? ? ? ?\n3 1 2 1 1\n4 0 0 0 0", LabelMismatchError()),
        ("[[unknown, unknown], [1, 1]]", UnknownMarkError("unknown", 0, 0)),
        ("----\n121\n000", RaggedRowError(0, 4, 3)),
        ("(1),(1),(1)\n1,2,1\n0,0,0", UnknownMarkError("(1)", 0, 0)),
        ("[,][,]", UnknownMarkError("[", 0, 0)),
        ("+++\n121\n000", UnknownMarkError("+", 0, 0)),
        ("1️⃣🍌\n1️⃣⬜", UnknownMarkError("🍌", 0, 1)),
        ("||:one:||||:bomb:||", NotAPositionError()),
        pytest.param(":one:" * 400_000, GridTooLargeError(255), id="wide emoji"),
        pytest.param("||1||" * 400_000, GridTooLargeError(255), id="wide spoilers"),
        pytest.param("1|?\n---\n" * 200_000, GridTooLargeError(255), id="tall table"),
        pytest.param("1|?\n---\n---\n" * 300, GridTooLargeError(255), id="double rules"),
    ],
)
def test_an_ambiguous_or_invalid_position_is_rejected_with_the_cause(text, expected_error):
    with pytest.raises(DomainError) as raised:
        Position.parse(text, 1)
    assert raised.value == expected_error


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("*#.\n...", UnknownMarkError("#", 0, 1)),
        ("#..\n.q.", UnknownMarkError("q", 1, 1)),
        ("||1||||*||\n||1||||1|", RaggedRowError(1, 3, 2)),
        ("||:two:||||:bomb:||", WrongClueError(0, 0, 2, 1)),
    ],
)
def test_an_invalid_board_is_rejected_with_the_cause(text, expected_error):
    with pytest.raises(DomainError) as raised:
        read_board_text(text)
    assert raised.value == expected_error


def test_no_position_of_a_real_layout_is_mistaken_for_labels():
    """Open the top row and the left column of every 4x4 layout in which they are safe."""
    for inner_marks in product(".*", repeat=9):
        inner_rows = ["".join(inner_marks[start : start + 3]) for start in (0, 3, 6)]
        layout = parse_layout(" .".join(["....", *inner_rows]))
        counts = layout.grid.split_rows(layout.grid.format_counts(layout.counts))
        for corner in (counts[0][0], "."):
            rows = [corner + counts[0][1:], *(row[0] + "..." for row in counts[1:])]
            for variant in (rows, rows[::-1], ["....", *rows]):
                assert Position.parse("\n".join(map(" ".join, variant)), 1).to_lines() == variant


def generate_position_rows(rng):
    rows, cols = rng.randint(3, 14), rng.choice([2, 3, 4, 8, 9, 10, 12, 30])
    layout = generate_random_layout(Setup(rows, cols, max(1, rows * cols // 5)), rng)
    game = Game.from_layout(layout)
    for cell in layout.grid.list_cells(layout.grid.all_cells):
        if rng.random() < 0.3 and not game.over:
            is_mine = layout.mines & layout.grid.get_mask(*cell)
            game = game.play(Move(Action.FLAG if is_mine else Action.DIG, *cell))
    return game.position.to_lines()


def generate_labels(rng, length):
    letters = [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ", "AA", "AB", "AC", "AD"]
    labels = rng.choice([count(0), count(1), letters, map(str.lower, letters)])
    return [str(label) for label, _ in zip(labels, range(length), strict=False)]


def decorate_rows(rows, rng):
    """Print `rows` with random marks, separators, labels, rules and a title."""
    covered, flag = rng.choice([*zip("?#*_.■", "F!fFFF", strict=True), ("-1", "11"), ("🟩", "🚩")])
    marks = {".": covered, "F": flag}
    separator = rng.choice([" ", "  ", ",", "\t", " | "])
    lines = [separator.join(marks.get(mark, mark) for mark in row) for row in rows]
    rule = rng.choice(["-", "=", "─"]) * (2 * len(rows[0]) + 3)
    if rng.random() < 0.7:
        after_label = rng.choice([separator, " | ", ": "])
        row_labels = generate_labels(rng, len(rows))
        lines = [f"{label:>2}{after_label}{x}" for label, x in zip(row_labels, lines, strict=True)]
        lines.insert(0, "   " + separator.join(generate_labels(rng, len(rows[0]))))
    text = rng.choice(["\n", f"\n{rule}\n"]).join(lines)
    return rng.choice(["", "Weekly puzzle no. 7\n"]) + rng.choice([text, f"{rule}\n{text}\n{rule}"])


def test_decoration_never_changes_a_position():
    rng = Random(27)
    for _ in range(500):
        rows = generate_position_rows(rng)
        text = decorate_rows(rows, rng)
        assert Position.parse(text, 1).to_lines() == rows, text
