"""Differential test of the bitmask engine against a naive implementation with sets."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.engine import Action, Game, Layout, Move
from app.engine.metrics import compute_bbbv_solved


class NaiveGame:
    def __init__(self, rows, cols, mines):
        self.board = [[(x, y) for y in range(cols)] for x in range(rows)]
        self.cells = {cell for row in self.board for cell in row}
        self.mines, self.opened, self.flags, self.exploded = mines, set(), set(), set()

    def get_neighbours(self, cell):
        x, y = cell
        return {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy} & self.cells

    def get_number(self, cell):
        return len(self.get_neighbours(cell) & self.mines)

    def dig(self, cell):
        if cell in self.opened or cell in self.flags:
            return
        (self.exploded if cell in self.mines else self.opened).add(cell)
        if cell not in self.mines and self.get_number(cell) == 0:
            for neighbour in self.get_neighbours(cell):
                self.dig(neighbour)

    def flag(self, cell):
        self.flags ^= {cell} - self.opened

    def chord(self, cell):
        if cell in self.opened and len(self.get_neighbours(cell) & self.flags) == self.get_number(
            cell
        ):
            for neighbour in self.get_neighbours(cell):
                self.dig(neighbour)

    def is_won(self):
        return self.opened == self.cells - self.mines and not self.exploded

    def get_mark(self, cell):
        if cell in self.opened:
            return str(self.get_number(cell))
        if cell in self.flags:
            return "x" if self.exploded and cell not in self.mines else "F"
        if cell in self.mines and self.exploded:
            return "X" if cell in self.exploded else "*"
        return "F" if self.is_won() else "."

    def count_solved_bbbv(self):
        zeros = {cell for cell in self.cells - self.mines if self.get_number(cell) == 0}
        count = sum(1 for cell in self.opened - zeros if not self.get_neighbours(cell) & zeros)
        while zeros:
            component = [zeros.pop()]
            for cell in component:
                component += self.get_neighbours(cell) & zeros
                zeros -= self.get_neighbours(cell)
            count += self.opened.issuperset(component)
        return count


@st.composite
def games(draw):
    rows, cols = draw(st.integers(1, 7)), draw(st.integers(2, 7))
    cells = st.tuples(st.integers(0, rows - 1), st.integers(0, cols - 1))
    mines = draw(st.sets(cells, min_size=1, max_size=rows * cols - 1))
    moves = draw(st.lists(st.tuples(st.sampled_from(Action), cells), min_size=5, max_size=40))
    return NaiveGame(rows, cols, mines), moves


@pytest.mark.slow
@settings(max_examples=400)
@given(games())
def test_engine_matches_the_naive_game_after_every_move(example):
    naive, moves = example
    lines = ["".join(".*"[cell in naive.mines] for cell in row) for row in naive.board]
    game = Game.from_layout(Layout.from_lines(lines))
    for action, cell in moves:
        getattr(naive, action)(cell)
        game = game.play(Move(action, *cell))
        assert game.to_lines() == ["".join(map(naive.get_mark, row)) for row in naive.board]
        assert (game.won, game.lost) == (naive.is_won(), bool(naive.exploded))
        assert compute_bbbv_solved(game.required_layout, game.opened) == naive.count_solved_bbbv()
        if game.over:
            break
