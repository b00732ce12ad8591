import pytest

from app.engine import PRESETS, Level
from app.services.campaign import boards
from app.services.campaign.stages import CHAPTERS, STAGES, list_chapter_stages
from app.services.learning.course import COURSE, get_lesson
from tests.solver.reference_solver import compute_level, get_mine_cells
from tests.web.campaign.stage_grader import TECHNIQUES, is_solvable_with


def describe_board(board):
    grid = board.layout.grid
    return grid.rows, grid.cols, get_mine_cells(board.layout), board.first_dig


def test_the_campaign_leads_from_5x5_to_evil_expert():
    assert len(STAGES) >= 60
    assert (STAGES[0].setup.rows, STAGES[0].setup.cols) == (5, 5)
    assert (STAGES[-1].setup, STAGES[-1].chapter.level) == (PRESETS["expert"], Level.EVIL)
    levels = [stage.chapter.level for stage in STAGES]
    assert levels == sorted(levels, key=list(Level).index)


@pytest.mark.parametrize("stage", STAGES, ids=lambda stage: stage.number)
def test_every_board_has_its_level_and_requires_its_technique(stage):
    stage_boards, technique = boards.list_boards(stage), stage.chapter.technique
    assert len({board.layout for board in stage_boards}) == 8
    assert boards.get_par_ms(stage) == 1000 * boards.compute_par_seconds(stage_boards)
    for board in stage_boards:
        rows, cols, mines, _ = arguments = describe_board(board)
        assert (rows, cols, len(mines)) == (stage.setup.rows, stage.setup.cols, stage.setup.mines)
        assert compute_level(*arguments) == stage.chapter.level
        if technique:
            index = TECHNIQUES.index(technique)
            assert is_solvable_with(TECHNIQUES[: index + 1], *arguments)
            assert not is_solvable_with(TECHNIQUES[:index], *arguments)


def test_the_grader_needs_no_technique_for_an_opening():
    assert is_solvable_with((), 3, 3, {(0, 0)}, (2, 2))
    assert not is_solvable_with((), 3, 3, {(0, 1), (2, 2)}, (2, 0))


@pytest.mark.parametrize(("number", "expected_count"), [(45, 8), (49, 4)])
def test_symmetries_keep_the_shape_and_the_level(number, expected_count):
    board = boards.list_boards(STAGES[number - 1])[0]
    symmetries = boards.list_symmetries(board)
    assert len(set(symmetries)) == expected_count
    for symmetry in symmetries:
        assert symmetry.layout.grid == board.layout.grid
        assert compute_level(*describe_board(symmetry)) == "hard"


def test_a_technique_is_introduced_directly_after_its_lesson():
    for chapter in CHAPTERS[1:]:
        if chapter.technique:
            first_stage = list_chapter_stages(chapter.name)[0]
            assert get_lesson(first_stage.lessons[-1]).practice is chapter.technique
    lesson_names = [name for stage in STAGES for name in stage.lessons]
    assert lesson_names == [lesson.name for lesson in COURSE if "guess" not in lesson.name]
