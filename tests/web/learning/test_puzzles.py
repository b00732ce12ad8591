import pytest
from sqlalchemy import select

from app.engine import Position
from app.services.learning.course import COURSE
from app.solver import probabilities
from app.solver.puzzles import Technique
from app.storage.tables import completions, practice
from tests.game_client import SMALL_BOARD, GameClient
from tests.web.learning.test_lessons import play_lesson, solve_lesson


def compute_risks(puzzle):
    return dict(probabilities(Position.parse("\n".join(puzzle["grid"]), puzzle["mines"])).items())


def answer_puzzle(player, puzzle, *, is_correct):
    x, y = next(cell for cell, risk in compute_risks(puzzle).items() if (risk == 0) == is_correct)
    return player.post(f"/puzzles/{puzzle['id']}", x=x, y=y)


def answer_puzzles(player, technique, *outcomes):
    for is_correct in outcomes:
        answer_puzzle(player, player.post("/puzzles", kind=technique), is_correct=is_correct)


@pytest.mark.parametrize("technique", Technique)
def test_only_a_provably_safe_cell_is_correct_and_every_answer_has_a_proof(player, technique):
    puzzle = player.post("/puzzles", kind=technique)
    assert puzzle.keys() == {"id", "kind", "grid", "mines"}
    assert player.get(f"/puzzles/{puzzle['id']}") == puzzle
    for risk, (x, y) in {risk: cell for cell, risk in compute_risks(puzzle).items()}.items():
        body = player.post(f"/puzzles/{puzzle['id']}", x=x, y=y)
        assert body["right"] == (risk == 0)
        last_step = body["proof"]["steps"][-1]
        if risk in (0, 1):
            assert [x, y] in last_step["mines" if risk else "safe"]
        else:
            assert "That is a guess" in body["text"]


def test_streaks_and_speed_count_only_the_first_answer(player, clock):
    answer_puzzles(player, "1-2", True, True, False)
    puzzle = player.post("/puzzles", kind="1-2")
    clock.seconds += 6
    for is_correct in True, True, False:
        answer_puzzle(player, puzzle, is_correct=is_correct)
    assert player.get("/learn")["puzzles"]["1-2"] == {
        "tried": 4,
        "solved": 3,
        "streak": 1,
        "best_streak": 2,
        "solving_ms": pytest.approx(6000, abs=1500),
    }


def test_the_default_technique_is_the_players_weakest(player):
    assert player.post("/puzzles")["kind"] == "one-number"
    answer_puzzles(player, "one-number", True)
    assert player.post("/puzzles")["kind"] == "1-1"
    answer_puzzles(player, "mine-count", False)
    assert player.post("/puzzles")["kind"] == "mine-count"


def test_a_puzzle_leaves_a_ranked_game_ranked(player):
    game = player.start_game()
    answer_puzzles(player, "two-numbers", True)
    after = player.get("/game")
    assert (after["grid"], after["ranked"]) == (game["grid"], True)


def test_anyone_can_answer_a_puzzle_by_its_id(app, player):
    other = GameClient(app)
    assert answer_puzzle(other, player.post("/puzzles", kind="1-1"), is_correct=True)["right"]


def test_a_mistake_is_offered_until_it_is_answered_correctly(player):
    assert "no mistake left" in player.post("/puzzles", 409, kind="mistakes")["error"]
    player.import_board(SMALL_BOARD, "dig/0/0 dig/2/3")
    for is_correct in False, True:
        puzzle = player.post("/puzzles", kind="mistakes")
        assert puzzle["grid"] == ["001..", "002..", "001.."]
        answer_puzzle(player, puzzle, is_correct=is_correct)
    player.post("/puzzles", 409, kind="mistakes")


def test_the_next_mistake_differs_from_the_previous_one_if_possible(player):
    player.import_board(SMALL_BOARD, "dig/0/0 dig/2/3")
    first_id = player.post("/puzzles", kind="mistakes")["id"]
    assert player.post("/puzzles", kind="mistakes", puzzle=first_id)["id"] == first_id
    player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")
    for _ in range(8):
        assert player.post("/puzzles", kind="mistakes", puzzle=first_id)["id"] != first_id


def test_a_mistake_puzzle_has_no_flag_that_reveals_the_answer(player):
    player.import_board(
        ".*....\n......\n......\n**....\n..*...", "dig/0/5 dig/1/1 dig/0/0 dig/1/0 dig/0/1"
    )
    grid = player.post("/puzzles", kind="mistakes")["grid"]
    assert (grid[0], grid[1]) == ("1.1000", "111000")


def test_a_hint_links_to_puzzles_of_its_pattern(player):
    player.import_board(SMALL_BOARD, "dig/0/0")
    assert 'name="kind" value="1-2-1"' in player.client.post("/hint?step=3").text


@pytest.mark.parametrize(
    "puzzle_id", ["nonsense", "1-1_" + "c" * 49, "1-1_8" + "c" * 48, "mistakes_gone-1"]
)
def test_an_unknown_puzzle_id_returns_404(player, puzzle_id):
    assert "no such puzzle" in player.post(f"/puzzles/{puzzle_id}", 404, x=1, y=1)["error"]


def test_an_answer_that_is_not_a_covered_cell_is_rejected_and_not_counted(player):
    puzzle = player.post("/puzzles", kind="1-1")
    x, y = next((x, y) for x in range(7) for y in range(7) if (x, y) not in compute_risks(puzzle))
    for fields in {"x": x, "y": y}, {"x": 7, "y": 0}, {"x": "a"}, {}:
        player.post(f"/puzzles/{puzzle['id']}", 400, **fields)
    player.post(f"/puzzles/chord/{x}/{y}", 204, puzzle=puzzle["id"])
    player.post("/puzzles", 400, kind="3-3")
    assert player.get("/learn")["puzzles"]["1-1"]["tried"] == 0


def test_puzzle_stats_are_summed_by_a_merge_and_deleted_with_the_player(app, player):
    other = GameClient(app)
    play_lesson(player, "numbers", solve_lesson(COURSE[0]))
    answer_puzzles(player, "1-1", False, True)
    answer_puzzles(other, "1-1", True)
    other.post("/recover", key=player.create_recovery_key())
    stats = player.get("/player/data")["learning"]["puzzles"]["1-1"]
    assert (stats["tried"], stats["solved"], stats["streak"]) == (3, 2, 2)
    player.post("/player/delete", confirm="yes")
    with player.database.read() as connection:
        assert not [
            row for table in (completions, practice) for row in connection.execute(select(table))
        ]


def test_a_click_submits_an_answer_unless_it_is_on_a_number(player):
    puzzle = player.post("/puzzles")
    marks = {(x, y): mark for x, row in enumerate(puzzle["grid"]) for y, mark in enumerate(row)}

    def click_cell(cell):
        path = "/puzzles/dig/{}/{}".format(*cell)
        return player.client.post(path, data={"puzzle": puzzle["id"]}, follow_redirects=True)

    assert (
        click_cell(next(cell for cell, mark in marks.items() if mark.isdigit())).status_code == 204
    )
    page = click_cell(next(cell for cell, risk in compute_risks(puzzle).items() if risk == 0)).text
    assert 'id="coach"' in page
    assert 'id="coach"' not in player.get_page(f"/puzzles/{puzzle['id']}")
