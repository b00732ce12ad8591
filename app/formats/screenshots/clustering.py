"""Cluster similar marked tiles, so that each cluster is classified once, from its mean image."""

from typing import NamedTuple

import numpy as np

from app.formats.screenshots.glyphs import FLAG, normalize_glyph, score_shapes
from app.formats.screenshots.periodicity import Floats
from app.formats.screenshots.tiles import Tiles

_MAX_DISTANCE = 0.3  # between the tiles of a cluster, relative to the descriptor's norm
_MIN_DISTANCE_THRESHOLD = 0.1
_MAX_CLUSTERS = 80
_SMALL_CLUSTER_SIZE = 8  # tiles


class TileCluster(NamedTuple):
    cells: np.ndarray  # indices, in row-major order
    descriptor: Floats
    glyph: Floats  # the normalized shape, which is independent of colour and contrast
    colour: Floats  # of the foreground, as a unit vector from the background colour
    shape_scores: dict[str, float]


def cluster_tiles(tiles: Tiles) -> list[TileCluster]:
    """Return the clusters, largest first. Tiles beyond `_MAX_CLUSTERS` stay unassigned."""
    cells = np.flatnonzero(tiles.marked & ~tiles.has_text)
    descriptors = _compute_descriptors(tiles.faces[cells])
    clusters: list[TileCluster] = []
    while len(cells) and len(clusters) < _MAX_CLUSTERS:
        members = compute_distance(descriptors, descriptors[0]) < _MAX_DISTANCE
        # Small, blurred digits are all similar, so the cluster's own spread sets the threshold.
        distances = compute_distance(descriptors, descriptors[members].mean(axis=0))
        threshold = 1.6 * np.median(distances[members])
        members = distances <= np.clip(threshold, _MIN_DISTANCE_THRESHOLD, _MAX_DISTANCE)
        # Too few tiles to estimate a spread, and they may mix 5s, 6s and 8s.
        if 1 < members.sum() <= _SMALL_CLUSTER_SIZE:
            shapes = [_classify_shape(face) for face in tiles.faces[cells[members]]]
            members[members] = np.equal(shapes, shapes[0])
        members[0] = True
        clusters.append(_build_cluster(tiles, cells[members], descriptors[members].mean(axis=0)))
        cells, descriptors = cells[~members], descriptors[~members]
    return sorted(clusters, key=lambda cluster: -len(cluster.cells))


def compute_distance(descriptors: Floats, descriptor: Floats) -> Floats:
    """Return the Euclidean distances to `descriptor`, relative to its norm."""
    distances: Floats = np.linalg.norm(descriptors - descriptor, axis=-1)
    return distances / np.linalg.norm(descriptor)


def _compute_descriptors(faces: Floats) -> Floats:
    """Downsample `faces` by two and flatten them, which tolerates a shift of one pixel."""
    rows = faces[:, ::2] + faces[:, 1::2]
    halved: Floats = (rows[:, :, ::2] + rows[:, :, 1::2]) / 4
    return halved.reshape(len(faces), halved.shape[1] ** 2 * 3)


def _classify_shape(face: Floats) -> str:
    scores = score_shapes(normalize_glyph((face @ _compute_foreground_colour(face)).clip(0)))
    return max(scores, key=scores.__getitem__)


def _build_cluster(tiles: Tiles, cells: np.ndarray, descriptor: Floats) -> TileCluster:
    face = tiles.faces[cells].mean(axis=0)
    colour = _compute_foreground_colour(face[2:-2, 2:-2])
    glyph = normalize_glyph((face @ colour).clip(0))
    scores = score_shapes(glyph)
    # A flag on a stand is shaped much like a 1, but only the flag has two colours.
    top, bottom = map(_compute_foreground_colour, np.array_split(face, 2))
    scores[FLAG] += min(0.25, 3 * max(0, 0.98 - float(top @ bottom)))
    return TileCluster(cells, descriptor, glyph, colour, scores)


def _compute_foreground_colour(face: Floats) -> Floats:
    colour = (face * (face**2).sum(axis=-1, keepdims=True)).sum(axis=(0, 1))
    direction: Floats = colour / (np.linalg.norm(colour) + 1e-6)
    return direction
