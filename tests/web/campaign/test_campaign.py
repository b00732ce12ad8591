import pytest
from sqlalchemy import select

from app.services.campaign.boards import get_par_ms, list_boards, list_symmetries
from app.services.campaign.stages import STAGES
from app.services.learning.course import get_lesson
from app.solver import probabilities
from app.storage.campaign.stage_results import record_stars
from app.storage.tables import players
from app.storage.tables.stages import stage_stars
from tests.game_client import SMALL_BOARD
from tests.web.campaign.helpers import list_proven_moves, win_by_deduction, win_stage
from tests.web.learning.test_lessons import play_lesson, solve_lesson


def list_stars(player):
    return [stage["stars"] for stage in player.get("/campaign")["stages"]]


def list_unlocked(player):
    return [stage["number"] for stage in player.get("/campaign")["stages"] if stage["unlocked"]]


def complete_lesson(player, name):
    return play_lesson(player, name, solve_lesson(get_lesson(name)))


def store_stars(player, stars_by_stage):
    """Store stars for `player`, who must be the only one in the database."""
    player.post("/campaign/1")
    with player.database.write() as connection:
        player_id = connection.execute(select(players.c.id)).scalar_one()
        for stage, stars in stars_by_stage.items():
            record_stars(connection, player_id, stage, stars)


def test_a_win_earns_stars_and_unlocks_the_next_stage(player):
    assert list_unlocked(player) == [1]
    game = player.post("/campaign/1")
    assert (game["status"], len(game["grid"]), game["ranked"]) == ("playing", 5, False)
    win_by_deduction(player)
    assert list_stars(player)[:2] == [3, 0]
    assert list_unlocked(player) == [1, 2]
    assert player.get("/campaign")["next_stage"] == 2


@pytest.mark.parametrize(("number", "status"), [(2, 409), (64, 409), (0, 404), (65, 404)])
def test_a_locked_or_unknown_stage_is_refused_and_the_game_is_kept(player, number, status):
    game = player.import_board(SMALL_BOARD, "dig/0/0")
    assert "stage" in player.post(f"/campaign/{number}", status)["error"]
    assert player.client.post(f"/campaign/{number}").status_code == status
    assert player.get("/game")["id"] == game["id"]


def test_starting_a_stage_asks_before_abandoning_a_game(player):
    game = player.import_board(SMALL_BOARD, "dig/0/0")
    response = player.client.post("/campaign/1", data={"abandon": ""})
    assert "Give up the game in progress?" in response.text
    assert player.get("/game")["id"] == game["id"]
    assert player.post("/campaign/1", abandon=game["id"])["id"] != game["id"]


@pytest.mark.parametrize(
    ("seconds_over_par", "expected_time", "expected_stars"),
    [(0, "30 s", 3), (0.5, "30 s", 3), (1, "31 s", 2)],
)
def test_the_par_star_agrees_with_the_displayed_time(
    player, clock, seconds_over_par, expected_time, expected_stars
):
    player.post("/campaign/1")
    clock.seconds += get_par_ms(STAGES[0]) // 1000 + seconds_over_par
    win_by_deduction(player)
    page = player.get_page("/game")
    assert f'<p class="time">{expected_time}' in page
    assert list_stars(player)[0] == expected_stars
    assert "Within 30 s" in page


def test_a_lucky_guess_is_a_mistake(player):
    complete_lesson(player, "1-1")
    guesses = []
    while not guesses:
        player.post("/campaign/9")
        game = player.load_stored_game()
        unproven = game.required_layout.safe & ~game.opened & ~probabilities(game.position).safe
        guesses = game.grid.list_cells(unproven)
    player.post("/dig/{}/{}".format(*guesses[0]))
    win_by_deduction(player)
    assert list_stars(player)[8] == 2
    assert "not certainly safe" in player.get_page("/game")


@pytest.mark.parametrize(
    ("paths", "expected_stars", "expected_text"),
    [
        ("hint", 1, "With help"),
        ("odds", 1, "With help"),
        ("pause resume", 2, "The clock was stopped"),
        ("pause resume hint", 1, "With help"),
        ("hint pause resume", 1, "With help"),
    ],
)
def test_help_and_pauses_cost_stars(player, paths, expected_stars, expected_text):
    player.post("/campaign/1")
    for path in paths.split():
        player.post(f"/{path}")
    win_by_deduction(player)
    assert list_stars(player)[0] == expected_stars
    assert expected_text in player.get_page("/game")


def test_a_worse_game_keeps_the_best_stars(player):
    win_stage(player, 1)
    player.post("/campaign/1")
    player.post("/hint")
    win_by_deduction(player)
    assert list_stars(player)[0] == 3


def test_a_loss_and_its_retry_earn_nothing(player):
    player.post("/campaign/1")
    game = player.lose_game()
    page = player.get_page("/game")
    assert 'class="button primary" id="again"' in page
    assert 'formaction="/campaign/1"' not in page
    player.post(f"/games/{game['id']}/retry", at=1)
    assert win_by_deduction(player)["status"] == "won"
    assert (list_stars(player)[0], list_unlocked(player)) == (0, [1])
    assert "earns no stars" in player.get_page("/game")


def test_retrying_another_players_game_does_not_bypass_the_lock(player, other):
    complete_lesson(other, "1-1")
    player.post(f"/games/{win_stage(other, 9)['id']}/retry")
    win_by_deduction(player)
    assert "/campaign/9" not in player.get_page("/game")
    player.post("/restart", 409)
    assert list_unlocked(player) == [1]


def test_restart_deals_a_different_board_of_the_same_stage(player):
    layout_groups = [
        {symmetry.layout for symmetry in list_symmetries(board)} for board in list_boards(STAGES[0])
    ]
    player.post("/campaign/1")
    for _ in range(20):
        layout = player.load_stored_game().layout
        (group,) = (group for group in layout_groups if layout in group)
        player.post("/restart")
        assert player.load_stored_game().layout not in group
    win_by_deduction(player)
    assert list_stars(player)[0] == 3


def test_a_stage_on_a_preset_is_no_record(player, clock):
    store_stars(player, {63: 1})
    player.post("/player", name="Ann")
    player.post("/campaign/64")
    clock.seconds += 100
    assert not player.play_moves(list_proven_moves(player.load_stored_game()))["ranked"]
    page = player.get_page("/game")
    assert "Personal best" not in page
    assert "That was the last stage." in page
    assert list_stars(player)[63] == 3
    assert not player.get("/leaderboard", preset="expert", mode="no-guess", level="evil")[
        "all_time"
    ]
    assert player.get("/campaign")["next_stage"] == 1


def test_a_complete_campaign_suggests_no_stage(player):
    store_stars(player, {stage.number: 3 for stage in STAGES})
    assert player.get("/campaign")["next_stage"] is None
    for path in "/campaign", "/learn":
        assert "Stars: 192 of 192" in player.get_page(path)


def test_lessons_unlock_stages_and_move_the_suggestion_only_in_order(player):
    assert "Play stage 15" in complete_lesson(player, "1-2")
    assert list_unlocked(player) == list(range(1, 16))
    assert player.get("/campaign")["next_stage"] == 1
    for name in "numbers", "flags", "clearing":
        complete_lesson(player, name)
    assert player.get("/campaign")["next_stage"] == 2


def test_only_a_ranked_win_skips_the_early_stages(player, clock):
    player.start_game()
    player.post("/hint")
    player.win_game()
    assert list_unlocked(player) == [1]
    player.win_timed_game(60, clock)
    assert list_unlocked(player)[-1] == player.get("/campaign")["next_stage"] == 31
    assert "Stage 31 · Patterns in disguise" in player.get_page("/game")


def test_the_statistics_show_the_stars(player):
    win_stage(player, 1)
    page = player.get_page("/stats")
    assert "Stars: 3 of 192" in page
    assert "No games here yet" not in page


def test_stars_are_merged_exported_and_deleted(player, other):
    win_stage(player, 1)
    for number in 1, 2:
        other.post(f"/campaign/{number}")
        other.post("/hint")
        win_by_deduction(other)
    other.post("/recover", key=player.create_recovery_key())
    expected = [{"number": 1, "stars": 3}, {"number": 2, "stars": 1}]
    assert player.get("/player/data")["campaign"] == {"stages": expected}
    player.post("/player/delete", confirm="yes")
    with player.database.read() as connection:
        assert not connection.execute(select(stage_stars)).all()


@pytest.mark.parametrize("path", ["/logout", "/games/{id}/resume"])
@pytest.mark.parametrize("is_past_par", [False, True])
def test_an_autosave_asks_while_the_par_star_is_at_stake(player, clock, path, is_past_par):
    player.create_account("Ann")
    path = path.format(**player.import_board(SMALL_BOARD, "dig/0/0"))
    player.post("/save")
    player.post("/campaign/1")
    game = player.load_stored_game()
    player.post("/flag/{}/{}".format(*game.grid.list_cells(game.layout.mines)[0]))
    clock.seconds += get_par_ms(STAGES[0]) // 1000 + is_past_par
    response = player.client.post(path, data={"abandon": ""})
    assert response.status_code == (303 if is_past_par else 409)
    assert ("Give up the star for par time?" in response.text) is not is_past_par
