"""Verifies every claim in a proof's steps, independently of the proof search."""

from app.solver.constraints.deductions import Rule
from app.solver.proofs.steps import (
    CitedNumber,
    FullNumbers,
    LinePattern,
    MineCountComparison,
    PairComparison,
)
from tests.solver.brute_force import deduce_cells, get_neighbours, split_position


def sum_mines_needed(numbers):
    return sum(number.mines_needed for number in numbers)


class ProofChecker:
    def __init__(self, position, mines, safe=()):
        self.position, self.mines, self.safe = position, set(mines), set(safe)
        self.numbers, self.covered = split_position(position)

    @property
    def undecided(self):
        return self.covered - self.mines - self.safe

    def is_confirmed_by_brute_force(self, step):
        """Return whether brute force derives the conclusion of `step` from only what it cites."""
        numbers = {cell: self.numbers[cell] for cell in step.cited_cells}
        total_mine_count = self.position.mines if step.uses_mine_count else None
        safe, mines = deduce_cells(numbers, self.undecided, self.mines, total_mine_count)
        return set(step.safe) <= safe | self.safe and set(step.mines) <= mines | self.mines

    def apply_step(self, step):
        self.mines.update(step.mines)
        self.safe.update(step.safe)

    def check_step(self, step):
        """Assert that the justification of `step` is valid, then apply its conclusion."""
        reason, mines, safe = step.justification, set(step.mines), set(step.safe)
        assert mines | safe
        assert mines | safe <= self.undecided
        if step.rule is Rule.CASE:
            assert (safe, mines)[not reason.assumes_mine] == mines | safe == {reason.cell}
            self._check_case(step)
        elif isinstance(reason, LinePattern):
            self._check_line_pattern(reason, mines, safe)
        elif isinstance(reason, FullNumbers):
            neighbours = [get_neighbours(number.cell) & self.undecided for number in reason.numbers]
            for number, cells in zip(reason.numbers, neighbours, strict=True):
                assert number.value == len(cells) + len(get_neighbours(number.cell) & self.mines)
            assert (mines, safe) == (set().union(*neighbours), set())
        elif step.rule is Rule.PAIR:
            assert self._count_forced_mines(reason) == sum_mines_needed(reason.subtrahends)
            assert (mines, safe) == (set(reason.minuend_only), set(reason.subtrahend_only))
        elif step.rule is Rule.SATISFIED:
            assert (reason.mines_needed, mines, safe) == (0, set(), self._check_number(reason))
        elif step.rule is Rule.FULL:
            assert (reason.mines_needed, mines, safe) == (
                len(mines),
                self._check_number(reason),
                set(),
            )
        elif step.rule is Rule.COUNT_SAFE:
            assert (reason.cited_mine_count, mines, safe) == (
                reason.mines_left,
                set(),
                self._check_mine_count(reason),
            )
        else:
            assert reason.mines_left - reason.cited_mine_count == reason.other_cell_count
            assert (mines, safe) == (self._check_mine_count(reason), set())
        self.apply_step(step)

    def _check_line_pattern(self, line, mines, safe):
        first, *middle, last = map(self._check_number, line.numbers)
        assert "-".join(str(number.mines_needed) for number in line.numbers) == line.pattern
        assert len(middle[0] - first) == len(middle[-1] - last) == 1
        assert mines == (middle[0] - first) | (middle[-1] - last)
        assert len(mines & first) == len(mines & last) == 1
        assert safe == (first | last) - mines

    def _check_case(self, step):
        case, violated = step.justification, step.justification.violated
        branch = ProofChecker(
            self.position, self.mines | set(step.safe), self.safe | set(step.mines)
        )
        for substep in case.chain:
            assert set(substep.cited_cells) <= set(step.cited_cells)
            branch.check_step(substep)
        match violated:
            case CitedNumber():
                capacity = len(branch._check_number(violated))
                assert (
                    violated.mines_needed < 0
                    if case.too_many_mines
                    else violated.mines_needed > capacity
                )
            case PairComparison():
                assert case.too_many_mines
                assert branch._count_forced_mines(violated) > sum_mines_needed(violated.subtrahends)
            case MineCountComparison():
                mines_outside = violated.mines_left - violated.cited_mine_count
                capacity = len(branch._check_mine_count(violated))
                assert step.uses_mine_count
                assert mines_outside < 0 if case.too_many_mines else mines_outside > capacity

    def _check_number(self, number):
        neighbours = get_neighbours(number.cell)
        assert number.value == self.numbers[number.cell]
        assert number.mines_needed == number.value - len(neighbours & self.mines)
        assert set(number.undecided) == (neighbours & self.covered) - self.mines - self.safe
        return set(number.undecided)

    def _count_forced_mines(self, pair):
        minuend, subtrahend = (
            self._check_disjoint(pair.minuends),
            self._check_disjoint(pair.subtrahends),
        )
        assert set(pair.shared) == minuend & subtrahend != set()
        assert (set(pair.minuend_only), set(pair.subtrahend_only)) == (
            minuend - subtrahend,
            subtrahend - minuend,
        )
        return sum_mines_needed(pair.minuends) - len(pair.minuend_only)

    def _check_disjoint(self, numbers):
        cells = [cell for number in numbers for cell in self._check_number(number)]
        assert len(cells) == len(set(cells))
        return set(cells)

    def _check_mine_count(self, count):
        other_cells = self.undecided - self._check_disjoint(count.numbers)
        assert count.mines_left == self.position.mines - len(self.mines)
        assert count.cited_mine_count == sum_mines_needed(count.numbers)
        assert count.other_cell_count == len(other_cells)
        return other_cells


def check_proof(position, hint, use_brute_force=True):
    checker = ProofChecker(position, position.grid.list_cells(hint.correct_flags))
    for step in hint.steps:
        assert not use_brute_force or checker.is_confirmed_by_brute_force(step)
        checker.check_step(step)
