"""The recognition pipeline: from a screenshot's bytes to its marks and its uncertain cells."""

from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image

from app.engine import Cell
from app.formats.screenshots import validation
from app.formats.screenshots.blank_classification import classify_blanks
from app.formats.screenshots.borderless_detection import find_borderless_lattice
from app.formats.screenshots.classification import classify_clusters
from app.formats.screenshots.clustering import cluster_tiles
from app.formats.screenshots.errors import BoardNotFoundError
from app.formats.screenshots.glyphs import DIGITS, FLAG, OTHER
from app.formats.screenshots.grid_detection import LineDetector, find_lined_lattice
from app.formats.screenshots.image_decoding import decode_image
from app.formats.screenshots.lattice import Lattice
from app.formats.screenshots.periodicity import find_grid_candidates
from app.formats.screenshots.tiles import Tiles, compute_affinities, extract_tiles
from app.formats.screenshots.trimming import find_board_rows
from app.formats.screenshots.validation import Marks, Mask

_BLANK_WEIGHT = 0.02  # Any grid has blank cells, so they are much weaker evidence than digits.
# A borderless board without a margin is cut off, or is a lined board with some of its window.
_OPEN_BORDERLESS_WEIGHT = 0.7
_MAX_TOTAL_CELLS = 12_000  # of all the lattices that are recognized, which bounds the time
# No further cell size is tried once the search has cost as much as recognizing this many cells.
_MAX_SEARCH_COST = 3000
_PIXELS_PER_CELL_COST = 10_000  # Fitting a candidate to this many pixels costs as much as one cell.
_CONCLUSIVE_DIGIT_COUNT, _CONCLUSIVE_UNSURE_FRACTION = 10, 0.15
_MAX_UNSURE_FRACTION = 0.5
_MAX_TRIMMED_AMBIGUOUS_FRACTION = 0.3  # Above it, a lattice is not worth a second pass.
_MAX_TEXT_DIGIT_AFFINITY = 0.3
_MAX_PREVIEW_SIDE = 1400  # pixels


class RecognitionResult(NamedTuple):
    grid: list[str]
    unsure: list[Cell]
    board_as_jpeg: bytes  # for the player to compare with `grid`
    is_mostly_unsure: bool


class _Hypothesis(NamedTuple):
    """The marks recognized on one lattice, assuming that it is the board."""

    lattice: Lattice
    marks: Marks
    ambiguous: Mask  # cells whose appearance could not be classified confidently
    is_regular: bool

    def find_unsure_cells(self) -> Mask:
        return (
            self.ambiguous
            | validation.find_local_violations(self.marks)
            | validation.find_contradictions(self.marks)
        )

    def count_confident_digits(self) -> int:
        return int((np.isin(self.marks, list(DIGITS)) & ~self.find_unsure_cells()).sum())

    def compute_unsure_fraction(self) -> float:
        """Return the share of uncertain cells, in which confident blanks count for little."""
        unsure, blank = self.find_unsure_cells(), np.isin(self.marks, [".", "0"])
        return float(unsure.sum() / ((~blank | unsure).sum() + 2 * _BLANK_WEIGHT * blank.sum()))

    def compute_score(self) -> float:
        """Score the evidence that this is a board: many confident digits, few uncertain cells."""
        blank_count = int(np.isin(self.marks, [".", "0"]).sum())
        evidence = self.count_confident_digits() + _BLANK_WEIGHT * blank_count * self.is_regular
        if self.lattice.is_borderless and self.lattice.has_open_end:
            evidence *= _OPEN_BORDERLESS_WEIGHT
        return (1 - self.compute_unsure_fraction()) ** 2 * evidence

    def is_conclusive(self) -> bool:
        return (
            self.count_confident_digits() >= _CONCLUSIVE_DIGIT_COUNT
            and self.compute_unsure_fraction() <= _CONCLUSIVE_UNSURE_FRACTION
            and not self.lattice.has_open_end
            and not validation.find_contradictions(self.marks).any()
        )


def read_screenshot(data: bytes) -> RecognitionResult:
    image = decode_image(data)
    boards: list[_Hypothesis] = []
    for lattices in _iter_lattices(image):
        hypotheses = [_recognize_trimmed(image, lattice) for lattice in lattices]
        boards += [hypothesis for hypothesis in hypotheses if hypothesis.compute_score() >= 1]
        if any(hypothesis.is_conclusive() for hypothesis in hypotheses):
            break
    if not boards:
        raise BoardNotFoundError
    best = max(boards, key=lambda board: board.compute_score() * board.lattice.strength**2)
    unsure_mask = best.find_unsure_cells()
    unsure_mask[best.lattice.open_rows, :] = unsure_mask[:, best.lattice.open_cols] = True
    unsure = [(int(x), int(y)) for x, y in np.argwhere(unsure_mask)]
    return RecognitionResult(
        ["".join(row) for row in best.marks],
        unsure,
        _encode_preview(image, best.lattice),
        best.compute_unsure_fraction() > _MAX_UNSURE_FRACTION,
    )


def _iter_lattices(image: Image.Image) -> Iterator[list[Lattice]]:
    """Yield the possible boards of each cell size, from the most likely size to the least."""
    grey = image.convert("L")
    pixels, cell_count, fitting_cost = np.asarray(grey), 0, 0
    vertical, horizontal = LineDetector(pixels), LineDetector(pixels.T)
    for candidate in find_grid_candidates(grey):
        lattices = []
        for lattice in (
            find_lined_lattice(candidate, vertical, horizontal),
            find_borderless_lattice(candidate, image),
            # Marks and outlines alternate, so a candidate may have half of the true period.
            find_borderless_lattice(candidate._replace(period=2 * candidate.period), image),
        ):
            if lattice and cell_count + lattice.cell_count <= _MAX_TOTAL_CELLS:
                cell_count += lattice.cell_count
                lattices.append(lattice)
        yield lattices
        fitting_cost += pixels.size // _PIXELS_PER_CELL_COST
        if cell_count + fitting_cost > _MAX_SEARCH_COST:
            return


def _encode_preview(image: Image.Image, lattice: Lattice) -> bytes:
    """Return the board as JPEG, with a margin of one cell in which a missed row is visible."""
    rows, cols, margin = lattice.rows, lattice.cols, lattice.rows.period
    left, top = max(cols.start - margin, 0), max(rows.start - margin, 0)
    right, bottom = min(cols.end + margin, image.width), min(rows.end + margin, image.height)
    board, file = image.crop((left, top, right, bottom)), BytesIO()
    board.thumbnail((_MAX_PREVIEW_SIDE, _MAX_PREVIEW_SIDE))
    board.save(file, "JPEG", quality=85)
    return file.getvalue()


def _recognize_trimmed(image: Image.Image, lattice: Lattice) -> _Hypothesis:
    """Recognize `lattice`, then retry without the outer rows and columns that are not cells."""
    tiles = extract_tiles(image, lattice)
    hypothesis = _recognize_tiles(tiles, lattice)
    if lattice.is_borderless:
        return hypothesis
    marks, ambiguous = hypothesis.marks, hypothesis.ambiguous
    profiles = tiles.border_profiles.reshape(*marks.shape, 2, -1)
    row_slice = find_board_rows(marks, ambiguous, profiles[:, :, 0])
    col_slice = find_board_rows(marks.T, ambiguous.T, profiles[:, :, 1].swapaxes(0, 1))
    remaining = ambiguous[row_slice, col_slice]
    if remaining.shape == marks.shape or remaining.mean() > _MAX_TRIMMED_AMBIGUOUS_FRACTION:
        return hypothesis
    trimmed = lattice._replace(
        rows=lattice.rows.select_cells(row_slice), cols=lattice.cols.select_cells(col_slice)
    )
    return _recognize_tiles(extract_tiles(image, trimmed), trimmed)


def _recognize_tiles(tiles: Tiles, lattice: Lattice) -> _Hypothesis:
    """Alternate between classifying marks and blanks, since each result improves the other."""
    clusters = cluster_tiles(tiles)
    shape = lattice.rows.cell_count, lattice.cols.cell_count
    marks, has_text = np.full(shape, "."), tiles.has_text.reshape(shape)
    for _ in range(3):
        classifications = classify_clusters(clusters, marks, tiles.surfaces)
        marks, ambiguous = np.full(shape, "."), tiles.marked.reshape(shape) & ~has_text
        for cluster, label, is_confident in classifications:
            marks.flat[cluster.cells], ambiguous.flat[cluster.cells] = label, not is_confident
        # Any other symbol, such as a question mark or a mine, is on a covered cell.
        other = marks == OTHER
        marks, ambiguous_blanks = classify_blanks(
            np.where(other, FLAG, marks), tiles.surfaces, has_text
        )
        marks[other] = "."
    # A blurred digit may be as low and wide as text, but it has the background of the other digits.
    is_digit = np.isin(marks, list(DIGITS)).ravel()
    affinities = compute_affinities(tiles.surfaces, is_digit, tiles.has_text).reshape(shape)
    ambiguous |= has_text & (affinities > _MAX_TEXT_DIGIT_AFFINITY)
    is_regular = tiles.is_regular or lattice.is_borderless
    return _Hypothesis(lattice, marks, ambiguous | ambiguous_blanks, is_regular)
