import re
from collections import Counter
from random import Random

import pytest

from app import create_app
from app.solver.coach import hint, prove_cell
from app.solver.constraints.deductions import Rule
from app.web.board.cell_references import Mark
from app.web.board.hint_presenter import build_cell_proof_view, build_hint_view
from app.web.board.svg_paths import build_outline_path
from app.web.core.i18n import LANGUAGES
from tests.solver.positions import generate_scattered_position, parse_position


@pytest.fixture
def app(tmp_path):
    return create_app({"DATA_DIR": tmp_path})


def build_view_from_diagram(diagram, mines):
    return build_hint_view(hint(parse_position(diagram, mines)))


def test_a_pattern_is_rendered_as_plain_text_and_as_html(app):
    with app.test_request_context():
        (page,) = build_view_from_diagram("... 1.2", 2).pages
    assert page.title == "The 1-2 pattern"
    assert page.message.plain == (
        "The 2 (row 2, column 3) needs 2 mines. "
        "The 1 (row 2, column 1) allows only 1 in the cells they share. "
        "So row 1, column 3 is a mine. "
        "The shared mine fills the 1 (row 2, column 1), so row 1, column 1 is safe."
    )
    assert "row" not in page.message.html
    assert page.found == {Mark.MINE: [(0, 2)], Mark.SAFE: [(0, 0)]}


def test_a_reduced_pattern_says_that_known_mines_are_subtracted(app):
    with app.test_request_context():
        (step,) = build_view_from_diagram("... 232 1F1 111", 3).json["steps"]
    assert step["pattern"] == "1-2-1"
    assert step["text"].startswith("This is the 1-2-1 pattern. Take off the known mines")


def test_an_assumed_mine_is_never_marked_as_a_proven_mine(app):
    with app.test_request_context():
        pages = build_view_from_diagram("... 3.. .3.", 4).pages
    assert pages[0].message.plain.startswith("Suppose that")
    for page in pages:
        assert len(page.found[Mark.ASSUMED]) == 1
        assert not {Mark.MINE, Mark.SAFE} & (page.found.keys() | page.earlier.keys())


@pytest.mark.parametrize(
    ("diagram", "cell", "contradiction"),
    [
        ("... .2. .31 ...", (1, 2), "That leaves 2 for the other cells, which have room for 1."),
        (".3. 3.. ...", (0, 0), "That takes more mines than the board has."),
        ("...2. ...32 .....", (2, 2), "Then the 2 (row 2, column 5) has too few cells left."),
        ("... .32 .3. ..1", (3, 0), "At least 2 must lie in the cells that it shares with the 3"),
    ],
)
def test_a_contradiction_proof_ends_with_its_contradiction(app, diagram, cell, contradiction):
    with app.test_request_context():
        pages = build_cell_proof_view(prove_cell(parse_position(diagram, 4), cell)).pages
    assert contradiction in pages[-1].message.plain


def test_the_proof_of_a_mine_concludes_with_that_mine(app):
    with app.test_request_context():
        hint_view = build_cell_proof_view(prove_cell(parse_position("... 121 000", 2), (0, 2)))
    assert hint_view.text == "The cell at row 1, column 3 is a mine."
    assert (0, 2) in hint_view.pages[-1].found[Mark.MINE]


def test_only_a_multi_step_proof_announces_its_target(app):
    with app.test_request_context():
        single_step, multi_step = (
            build_view_from_diagram("... 1.2", 2),
            build_view_from_diagram("... 3.. .3.", 4),
        )
    assert (single_step.message.html, single_step.marks.get(Mark.TARGET)) == ("", None)
    assert multi_step.message.html.startswith("Here is why")
    assert multi_step.marks[Mark.TARGET] == multi_step.json["steps"][-1]["safe"][:1]


def test_the_next_best_guesses_are_marked_on_the_board(app):
    with app.test_request_context():
        hint_view = build_view_from_diagram("1... .... ....", 3)
    assert "row" not in hint_view.message.html
    assert re.findall(r"#sign-([\w-]+)", hint_view.message.html) == list(hint_view.marks)
    assert len({cell for (cell,) in hint_view.marks.values()}) == 4


def test_an_outline_is_closed_at_convex_and_concave_corners():
    segments = re.findall(
        r"M([\d. ]+)L([\d. ]+)", build_outline_path([(0, 0), (1, 0), (1, 1)], inset=0.1)
    )
    endpoint_counts = Counter(endpoint for segment in segments for endpoint in segment)
    assert set(endpoint_counts.values()) == {2}
    assert {"0.1 0.1", "0.9 1.1", "1.9 1.9"} <= endpoint_counts.keys()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.slow
def test_every_rule_has_a_message_that_matches_its_marks(app, language):
    rng, covered_rules = Random(1), set()
    with app.test_request_context(headers={"Accept-Language": language}):
        for _ in range(600):
            result = hint(
                generate_scattered_position(4, 5, rng.randint(3, 8), rng.randint(3, 8), rng)
            )
            covered_rules.update(step.rule for step in result.steps)
            for page in build_hint_view(result).pages:
                assert "%" not in page.message.plain
                assert page.message.plain.isascii() == (language == "en")
                assert set(re.findall(r"#sign-([\w-]+)", page.message.html)) == page.found.keys()
                tones = set(map(int, re.findall(r"tone-(\d)", page.message.html)))
                assert tones == {zone.tone for zone in page.outlines}
    assert covered_rules == set(Rule)
