import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from app.engine import Action, Move
from app.services.learning.course import COURSE
from app.services.learning.lessons import Goal
from app.solver import probabilities
from app.solver.coach import hint
from app.solver.puzzles import classify_proof
from tests.game_client import SMALL_BOARD, GameClient

for_each_lesson = pytest.mark.parametrize("lesson", COURSE, ids=lambda lesson: lesson.name)


def play_lesson(player, name, script):
    """Play the moves of `script` in the lesson `name`, and return the resulting page."""
    fields = {}
    for move in script.split():
        action, coordinates = move.split("/", 1)
        path = f"/learn/{'dig' if action == 'flag' else action}/{coordinates}"
        fields |= {"lesson": name, "tool": "flag" if action == "flag" else "dig"}
        url = player.client.post(path, data=fields).location
        fields = dict(parse_qsl(urlsplit(url).query))
    return player.get_page(url)


def solve_lesson(lesson):
    game, moves = lesson.start, []
    while not lesson.is_finished(game):
        if lesson.goal is Goal.FLAG:
            move = Move(
                Action.FLAG, *game.grid.list_cells(game.required_layout.mines & ~game.flags)[0]
            )
        elif lesson.goal is Goal.CHORD:
            move = Move(Action.CHORD, *hint(game.position).steps[-1].cited_cells[0])
        else:
            move = Move(Action.DIG, *hint(game.position).cell)
        game = game.play(move)
        moves.append("{}/{}/{}".format(*move))
    return " ".join(moves)


@for_each_lesson
def test_a_lesson_matches_its_diagram_and_its_practice_technique(lesson):
    assert lesson.start.to_lines() == lesson.diagram.replace("*", ".").split()
    if lesson.practice:
        technique = classify_proof(hint(lesson.start.position).steps)
        assert technique == lesson.practice or (lesson.name == "reducing" and technique.pattern)


@for_each_lesson
def test_no_sequence_of_accepted_digs_loses_or_ends_the_lesson_early(lesson):
    pending, seen = [lesson.start], set()
    while pending:
        game = pending.pop()
        assert not game.lost
        if lesson.is_finished(game):
            assert game.won or "guess" in lesson.name
        elif game.opened not in seen:
            seen.add(game.opened)
            digs = [Move(Action.DIG, *cell) for cell in game.grid.list_cells(game.position.covered)]
            pending += [game.play(dig) for dig in digs if not lesson.find_rejection(game, dig)]


def test_the_lesson_on_when_to_guess_ends_at_a_fifty_fifty():
    (lesson,) = (lesson for lesson in COURSE if lesson.name == "when-to-guess")
    game = lesson.start
    while not lesson.is_finished(game):
        game = game.play(Move(Action.DIG, *hint(game.position).cell))
    assert [risk for _, risk in probabilities(game.position).items() if risk < 1] == [0.5, 0.5]


def test_the_course_can_be_completed_without_affecting_the_current_game(player):
    game = player.import_board(SMALL_BOARD, "dig/0/0")
    for lesson in COURSE:
        assert not player.get("/learn")["lessons"][lesson.name]
        assert 'id="coach"' in player.get_page(f"/learn/{lesson.name}?help=1")
        assert "Well done." in play_lesson(player, lesson.name, solve_lesson(lesson))
    assert all(player.get("/learn")["lessons"].values())
    assert player.get("/game")["grid"] == game["grid"]


@pytest.mark.parametrize(
    ("name", "script", "expected_text"),
    [
        ("1-2-1", "dig/0/1", "The cell at row 1, column 2 is a mine."),
        ("1-1", "dig/0/0", "That is a guess, with a risk of 25%"),
        ("1-2-1", "flag/0/2", "That cell is safe, so it needs no flag."),
        ("1-1", "flag/0/0", "Nothing proves that this is a mine."),
        ("1-2-1", "chord/1/2", "only when all its mines are flagged"),
        ("flags", "dig/0/2", "this lesson is about flagging"),
        ("flags", "dig/0/0", "flag it instead"),
        ("chords", "dig/1/0", "try pressing the number"),
        ("where-to-guess", "dig/2/1", "Another cell is safer."),
    ],
)
def test_a_wrong_move_is_explained_and_the_lesson_can_still_be_completed(
    player, name, script, expected_text
):
    assert expected_text in play_lesson(player, name, script)
    (lesson,) = (lesson for lesson in COURSE if lesson.name == name)
    assert "Well done." in play_lesson(player, name, f"{script} {solve_lesson(lesson)}")


def test_cited_numbers_stay_outlined_until_a_cell_is_dug(player):
    assert "mark-clue" in play_lesson(player, "1-2", "flag/0/4")
    assert "mark-clue" not in play_lesson(player, "1-2", "dig/0/1")


def test_a_url_cannot_open_a_mine_or_an_unknown_lesson(player):
    assert 'id="c0-1" class="covered"' in player.get_page("/learn/1-2-1?opened=2")
    player.get_page("/learn/1-2-1?opened=-1", 400)
    player.get_page("/learn/1-2-1?x=9&y=9", 400)
    player.get_page("/learn/juggling", 404)


def test_the_home_page_offers_the_first_lesson_to_new_players_only(player):
    assert "/learn/numbers" in player.get_page("/")
    play_lesson(player, "numbers", solve_lesson(COURSE[0]))
    assert "/learn/numbers" not in player.get_page("/")
    assert "/learn/flags" in player.get_page("/")


def test_lesson_progress_is_merged_and_exported(app, player):
    other = GameClient(app)
    play_lesson(player, "numbers", solve_lesson(COURSE[0]))
    for lesson in COURSE[:2]:
        play_lesson(other, lesson.name, solve_lesson(lesson))
    other.post("/recover", key=player.create_recovery_key())
    lessons = player.get("/player/data")["learning"]["lessons"]
    assert [name for name, done in lessons.items() if done] == ["numbers", "flags"]


def test_the_lesson_on_when_to_guess_marks_its_two_undecided_cells(player):
    (lesson,) = (lesson for lesson in COURSE if lesson.name == "when-to-guess")
    page = play_lesson(player, lesson.name, solve_lesson(lesson))
    assert "The two marked cells" in page
    assert set(re.findall(r'data-cell="(c[\d-]+)"', page)) == {"c3-0", "c3-1"}


def test_show_me_keeps_the_tool_of_the_last_move(player):
    assert re.search(r'id="show-me" href="[^"]*tool=flag', play_lesson(player, "flags", "flag/0/0"))
