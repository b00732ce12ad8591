from random import Random

import pytest

from app.solver.coach import hint
from app.solver.proofs.steps import ContradictionProof
from app.solver.puzzles import Technique, generate_puzzle
from tests.solver.reference_solver import find_simplest_technique


def test_generated_puzzles_are_mostly_distinct():
    rng = Random(1)
    assert len({generate_puzzle(Technique.SEVERAL_NUMBERS, rng) for _ in range(80)}) >= 76


@pytest.mark.parametrize("technique", Technique)
def test_a_puzzle_requires_exactly_its_technique(technique):
    rng = Random(1)
    for _ in range(25):
        position = generate_puzzle(technique, rng)
        expected = "two-numbers" if technique.pattern else technique
        assert find_simplest_technique(position.to_lines(), position.mines) == expected
        cases = [
            step.justification
            for step in hint(position).steps
            if isinstance(step.justification, ContradictionProof)
        ]
        assert all(
            technique is Technique.SEVERAL_NUMBERS and len(case.chain) <= 2 for case in cases
        )
        if technique.pattern:
            assert hint(position).steps[-1].pattern == technique
