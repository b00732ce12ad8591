"""The mines of each box, summed over layouts.

A *tally* is a packed integer that describes a set of layouts. Its first slot holds their number,
and each box has a further slot with its mines in all of them. Adding or scaling a tally does so for
all its slots at once.
"""

from collections.abc import Collection, Mapping, Sequence
from math import comb
from typing import NamedTuple

_MAX_BOX_SIZE = 8
# A slot needs a bit for each cell, and these for the mines of a box in one layout.
EXTRA_SLOT_BITS = _MAX_BOX_SIZE.bit_length()
# The layout count of a box, by its size and then by its mines.
BOX_LAYOUT_COUNTS = [
    [comb(size, mine_count) for mine_count in range(size + 1)] for size in range(_MAX_BOX_SIZE + 1)
]
_BOX_SLOT_BITS = _MAX_BOX_SIZE + EXTRA_SLOT_BITS
_BOX_TALLIES = [
    {total: count + (count * total << _BOX_SLOT_BITS) for total, count in enumerate(counts)}
    for counts in BOX_LAYOUT_COUNTS
]


class Tallies(NamedTuple):
    by_total: Mapping[int, int]  # the tally of the layouts with each mine total
    boxes: Collection[Sequence[int]]  # the cells of each box, in the order of the slots
    slot_bits: int


def build_box_tallies(cells: Sequence[int]) -> Tallies:
    return Tallies(_BOX_TALLIES[len(cells)], (cells,), _BOX_SLOT_BITS)
