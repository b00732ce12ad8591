"""Label each tile cluster from its shape, its background, the rules and the labels so far."""

from typing import NamedTuple

import numpy as np

from app.formats.screenshots.clustering import TileCluster, compute_distance
from app.formats.screenshots.glyphs import DIGITS, FLAG, OTHER
from app.formats.screenshots.periodicity import Floats
from app.formats.screenshots.tiles import compute_affinities
from app.formats.screenshots.validation import Marks, count_neighbours

_MIN_CONFIDENT_SCORE, _MIN_CONFIDENT_MARGIN = 0.78, 0.04
_MIN_COLOUR_SIMILARITY = 0.95  # the cosine similarity of two foreground colours
_MIN_GLYPH_SIMILARITY = 0.95  # the correlation of two shapes


class Classification(NamedTuple):
    cluster: TileCluster
    label: str
    is_confident: bool


def classify_clusters(
    clusters: list[TileCluster], previous_marks: Marks, surfaces: Floats
) -> list[Classification]:
    """Classify `clusters`, least ambiguous first. `previous_marks` is the last pass's result."""
    covered = np.isin(previous_marks, [".", FLAG])
    covered_counts = np.where(covered.all(), 8, count_neighbours(covered)).ravel()
    covered_affinities = compute_affinities(
        surfaces, previous_marks.ravel() == ".", ~covered.ravel()
    )
    scored = [
        (cluster, _score_labels(cluster, covered_counts, covered_affinities))
        for cluster in clusters
    ]
    scored.sort(key=lambda pair: -_compute_margin(pair[1]) * min(len(pair[0].cells), 5))
    results: list[Classification] = []
    for cluster, base_scores in scored:
        scores = {
            label: score + _compute_similarity_bonus(cluster, label, results)
            for label, score in base_scores.items()
        }
        best = max(scores, key=scores.__getitem__)
        margin = _compute_margin(scores)
        is_confident = scores[best] > _MIN_CONFIDENT_SCORE and margin > _MIN_CONFIDENT_MARGIN
        results.append(Classification(cluster, best, is_confident and best != OTHER))
    return results


def _score_labels(
    cluster: TileCluster, covered_counts: np.ndarray, covered_affinities: Floats
) -> dict[str, float]:
    scores = dict(cluster.shape_scores)
    covered_bonus = 0.4 * float(covered_affinities[cluster.cells].mean())
    scores[FLAG] += covered_bonus
    scores[OTHER] += max(0, covered_bonus) * 0.6  # Flags are far more common there.
    for digit in DIGITS:
        scores[digit] -= 0.2 * (covered_counts[cluster.cells] < int(digit)).mean()
    return scores


def _compute_margin(scores: dict[str, float]) -> float:
    second, best = sorted(scores.values())[-2:]
    return best - second


def _compute_similarity_bonus(
    cluster: TileCluster, label: str, results: list[Classification]
) -> float:
    """Favour the label of a similar cluster, and penalize a digit in a second colour."""
    same_label = [
        result.cluster for result in results if result.label == label and result.is_confident
    ]
    if not same_label:
        return 0
    if label in DIGITS and not any(_is_same_style(cluster, other) for other in same_label):
        return -0.15
    descriptors = np.array([other.descriptor for other in same_label])
    min_distance = float(compute_distance(descriptors, cluster.descriptor).min())
    return 0.4 * max(0, 0.25 - min_distance)


def _is_same_style(first: TileCluster, second: TileCluster) -> bool:
    """Compare the colours, or else the exact shapes: some programs dim a satisfied digit."""
    return bool(
        first.colour @ second.colour >= _MIN_COLOUR_SIMILARITY
        or first.glyph @ second.glyph >= _MIN_GLYPH_SIMILARITY
    )
