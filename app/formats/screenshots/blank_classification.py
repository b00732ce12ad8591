"""Classify blank tiles as covered cells or open zeros, which each skin draws differently."""

import numpy as np

from app.formats.screenshots.periodicity import Floats
from app.formats.screenshots.tiles import compute_affinities
from app.formats.screenshots.validation import Marks, Mask, count_neighbours, find_local_violations

_MIN_DISTINCT_AFFINITY = 0.3  # Two clusters with a lower median absolute affinity are merged.
_MIN_CONFIDENT_AFFINITY = 0.1


def classify_blanks(marks: Marks, surfaces: Floats, has_text: Mask) -> tuple[Marks, Mask]:
    """Return `marks` with its zeros identified, and the mask of uncertain cells.

    On input every blank is marked as covered, which violates no rule. The blanks form at most two
    clusters, and the one that looks open becomes zeros if that adds few violations. The cells
    in `has_text` are known to be covered.
    """
    blank, empty_mask = (marks == ".") & ~has_text, np.zeros(marks.shape, bool)
    digit = ~np.isin(marks, [".", "F"])
    if not (blank.any() and digit.any()):
        return marks, empty_mask
    blank_surfaces, prior_violations = surfaces[blank.ravel()], find_local_violations(marks)
    all_zeros = np.where(blank, "0", marks)
    if has_text.any() and not (find_local_violations(all_zeros) & ~prior_violations).any():
        return all_zeros, empty_mask  # Every covered cell shows its odds.
    distances = np.linalg.norm(blank_surfaces - np.median(surfaces[digit.ravel()], axis=0), axis=1)
    # Zeros have the background most similar to the digits'. Otsu's method misses a very small
    # cluster, so two other initial splits are tried as well. Zeros in alternating shades look like
    # two clusters, so the last split puts all blanks in one.
    digit_affinities = compute_affinities(surfaces, digit.ravel(), blank.ravel())
    looks_open = blank & (digit_affinities > 0).reshape(marks.shape)
    initial_splits = (
        _split_by_otsu(distances),
        distances == distances.min(),
        looks_open[blank],
        np.ones(len(distances), bool),
    )
    for initial_split in initial_splits:
        affinities: Floats = np.zeros(marks.shape)
        affinities[blank] = _refine_split(blank_surfaces, initial_split)
        affinities = _smooth_affinities(affinities, blank)
        zeros = blank & (affinities >= 0)
        candidate = np.where(zeros, "0", marks)
        adjacent_digits = digit & (count_neighbours(zeros) > 0)
        new_violations = find_local_violations(candidate) & ~prior_violations
        if new_violations.sum() < min(zeros.sum(), adjacent_digits.sum()) / 4:
            return candidate, blank & (np.abs(affinities) < _MIN_CONFIDENT_AFFINITY)
    return marks, looks_open  # These may be zeros that a misclassified mark ruled out.


def _refine_split(surfaces: Floats, first: Mask) -> Floats:
    """Refine the split `first` by 2-means. Return affinities from 1 (`first`) to -1."""
    for _ in range(4):
        affinities = compute_affinities(surfaces, first, ~first)
        first = affinities >= 0
    is_distinct = np.median(np.abs(affinities)) >= _MIN_DISTINCT_AFFINITY
    return affinities if is_distinct else np.ones(len(affinities))


def _smooth_affinities(affinities: Floats, blank: Mask) -> Floats:
    """Resolve weak affinities: adjacent blanks are either all zeros or all covered."""
    is_weak = blank & (np.abs(affinities) < _MIN_DISTINCT_AFFINITY)
    zeros, covered = (
        count_neighbours(~is_weak & side) > 0 for side in (affinities > 0, affinities < 0)
    )
    return np.where(is_weak & (zeros != covered), np.where(zeros, 1, -1), affinities)


def _split_by_otsu(values: Floats) -> Mask:
    """Return the mask of `values` at or below the threshold that Otsu's method selects."""
    sorted_values, sizes = np.sort(values), np.arange(1, len(values))
    if len(values) < 2:
        return np.ones(len(values), bool)
    prefix_sums = sorted_values.cumsum()[:-1]
    mean_differences = (sorted_values.sum() - prefix_sums) / sizes[::-1] - prefix_sums / sizes
    low: Mask = values <= sorted_values[np.argmax(mean_differences**2 * sizes * sizes[::-1])]
    return low
