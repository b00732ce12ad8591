"""Counts a narrow frontier in one pass over its boxes.

Each key has a tally instead of a layout count, so the risks need no join tree and no second pass.
A tally grows with the frontier, which is why the sweep is limited to small tables.
"""

from app.solver.budget import Budget
from app.solver.odds.count_table import CountTable, KeyEncoding, get_mine_total
from app.solver.odds.tallies import BOX_LAYOUT_COUNTS, EXTRA_SLOT_BITS, Tallies

_MAX_ENTRIES = 100  # Beyond this table size, a join tree is faster.
_WORK_PER_BOX = 10
_WORK_PER_ENTRY = 8
_BITS_PER_TALLY_COST = 16_384  # The cost of a tally grows by 1 for every this many bits.
# The layout counts of a box with at least one mine, by its size.
_MINED_LAYOUT_COUNTS = [counts[1:] for counts in BOX_LAYOUT_COUNTS]


def sweep_boxes(encoding: KeyEncoding, budget: Budget) -> CountTable | None:
    """Return the layout counts by mine total, or None if a table exceeds `_MAX_ENTRIES`."""
    guards, excess_bias = encoding.guards, encoding.excess_bias
    feasible_bias = encoding.feasible_bias
    slot_bits = encoding.cell_count + EXTRA_SLOT_BITS
    slot_mask = (1 << slot_bits) - 1
    tallies = {0: 1}
    shift = work = 0
    for unit_key, cells in encoding.boxes.items():
        if len(tallies) > _MAX_ENTRIES:
            budget.spend(work)
            return None
        tally_cost = 1 + shift // _BITS_PER_TALLY_COST
        work += _WORK_PER_BOX + _WORK_PER_ENTRY * len(tallies) * tally_cost
        shift += slot_bits
        feasible_bias -= unit_key * len(cells)
        box_layout_counts = _MINED_LAYOUT_COUNTS[len(cells)]
        previous, tallies = tallies, {}
        for key, tally in previous.items():
            # Leave the box empty, and then add its mines one at a time.
            if (key + feasible_bias) & guards == guards:
                tallies[key] = tallies[key] + tally if key in tallies else tally
            for layout_count in box_layout_counts:
                key += unit_key
                if (key + excess_bias) & guards:
                    break
                tally += (tally & slot_mask) << shift
                if (key + feasible_bias) & guards == guards:
                    tallies[key] = tallies.get(key, 0) + tally * layout_count
    budget.spend(work, len(tallies))
    by_total, layout_counts = {}, {}
    for key, tally in tallies.items():
        total = get_mine_total(key)
        by_total[total], layout_counts[total] = tally, tally & slot_mask
    return CountTable(
        layout_counts, encoding.cell_count, Tallies(by_total, encoding.boxes.values(), slot_bits)
    )
