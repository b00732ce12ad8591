import re

import pytest
from sqlalchemy import update

from app.services.loss_analysis import LossCause, LossSummary
from app.solver.puzzles import Technique
from app.storage.tables import replays
from tests.game_client import SMALL_BOARD, list_winning_moves
from tests.markup import extract_links, extract_text

# Digging 1/1 shows a 5. Its neighbours have a risk of 5/8, and every other cell 4/63.
POOR_GUESS_BOARD = (
    "*.......\n*.*.....\n**......\n" + "........\n" * 3 + "*.*.*.*.\n" + "........\n" * 2
)
# Digging 3/0 opens all but the top two rows, where only the 1-2-1 pattern proves a cell.
ONE_TWO_ONE_BOARD = "*..\n*.*\n...\n...\n..."
# Digging 0/3 leaves a 50/50 on the left, and safe cells on the right.
FIFTY_FIFTY_BOARD = "*......*.\n........."


def test_every_page_reports_a_poor_guess_with_the_better_cell(player):
    game_id = player.import_board(POOR_GUESS_BOARD, "dig/1/1 dig/0/0")["id"]
    (entry,) = player.get(f"/games/{game_id}")["review"]
    assert (entry["verdict"], entry["risk"]) == ("forced-guess", pytest.approx(5 / 8))
    assert entry["better"]["risk"] == pytest.approx(4 / 63)
    x, y = entry["better"]["cell"]
    expected_text = f"The risk was 62%, against 6% at row {x + 1}, column {y + 1}."
    banner = player.get_page("/game")
    assert (
        extract_text(banner, "verdict", "p") == f"A mistake: this was a poor guess. {expected_text}"
    )
    assert f'class="mark mark-guess" d="M{y} {x}h' in banner
    assert "The better guess was" in extract_text(banner, "coach", "section")
    page = player.get_page(f"/games/{game_id}")
    assert extract_text(page, "moments", "li").startswith(f"Poor guess Move 2 {expected_text}")
    assert f'class="mark mark-guess" d="M{y} {x}h' in player.get_page(
        extract_links(page, "See why")[0]
    )
    assert player.get("/history")["games"][0]["mistakes"] == 1


def test_accuracy_and_luck_count_every_guess(player):
    game_id = player.import_board(POOR_GUESS_BOARD, "dig/1/1 dig/0/0")["id"]
    page = player.get_page(f"/games/{game_id}")
    assert extract_text(page, "accuracy", "dd") == "50%"
    assert extract_text(page, "luck", "dd") == f"{(1 - 9 / 72) * (1 - 5 / 8):.0%}"
    assert extract_text(page, "about-luck", "p") == (
        "There were 2 guesses, and the chance of surviving them all was 33%. "
        "The last one hit a mine."
    )
    assert "<dt>Luck" not in page


def test_a_game_won_by_deduction_reports_no_guesses(player):
    player.start_game(mode="no-guess")
    while not player.load_stored_game().over:
        x, y = player.post("/hint", step=3)["hint"]["steps"][-1]["safe"][0]
        game_id = player.post(f"/dig/{x}/{y}")["id"]
    page = player.get_page(f"/games/{game_id}")
    assert (extract_text(page, "accuracy", "dd"), extract_text(page, "luck", "dd")) == (
        "100%",
        "No guesses",
    )


def test_the_hardest_deduction_links_to_its_proof(player):
    game_id = player.import_board(ONE_TWO_ONE_BOARD, "dig/4/0 dig/1/1 dig/1/0")["id"]
    page = player.get_page(f"/games/{game_id}")
    name = extract_text(page, "hardest", "strong")
    assert name.endswith("pattern")
    assert "The cell at row 2, column 2 is safe." in player.get_page(extract_links(page, name)[0])


@pytest.mark.parametrize(
    "preceding_moves", ["flag/2/0 flag/2/2", "dig/0/1"], ids=["flags", "a guess"]
)
def test_a_deduction_counts_regardless_of_the_preceding_moves(player, preceding_moves):
    board = "*.*\n...\n*.*\n...\n...\n..."
    game_id = player.import_board(board, f"dig/5/0 {preceding_moves} dig/2/1 dig/0/0")["id"]
    assert extract_text(player.get_page(f"/games/{game_id}"), "hardest", "strong").endswith(
        "pattern"
    )


def test_a_blunder_links_to_the_proof_of_its_mine_and_to_a_retry(player):
    game_id = player.import_board(SMALL_BOARD, "dig/0/0 dig/2/3")["id"]
    page = player.get_page(f"/games/{game_id}")
    page = player.get_page(extract_links(page, "See why")[0])
    assert "row 3, column 4 is a mine" in page
    move_index = re.search(r'name="at" value="(\d+)"[^>]*>Play on', page)[1]
    assert player.post(f"/games/{game_id}/retry", at=move_index)["moves"] == 1


def test_a_pause_names_the_deduction_that_was_available(player, clock):
    player.import_board(ONE_TWO_ONE_BOARD, "dig/4/0")
    clock.seconds += 12
    player.post("/dig/1/1")
    clock.seconds += 4
    page = player.get_page(f"/games/{player.post('/dig/1/0')['id']}")
    assert re.search(
        r"Pause of 12.0 s Move 2 A safe cell could be found with the 1-\S+ pattern",
        extract_text(page, "moments", "ol"),
    )
    assert 'class="paused" x="0.0%" width="75.0%"' in page
    assert "row 2, column 2 is safe" in player.get_page(extract_links(page, "Pause of 12.0 s")[0])


def test_time_before_the_first_dig_is_not_a_pause(player, clock):
    player.import_board(SMALL_BOARD, "flag/0/3")
    clock.seconds += 9
    game_id = player.play_moves("dig/0/0 dig/2/3")["id"]
    assert "Pause of" not in player.get_page(f"/games/{game_id}")


def test_an_unavoidable_guess_is_explained_without_suggesting_a_safe_cell(player):
    game_id = player.import_board(FIFTY_FIFTY_BOARD, "dig/0/3 dig/0/0")["id"]
    assert player.get(f"/games/{game_id}")["review"][-1]["verdict"] == "forced-guess"
    explanation = extract_text(
        player.get_page(f"/games/{game_id}?move=1&ask=why"), "answer", "form"
    )
    assert explanation == "Forced guess This guess could not be avoided, and its risk was 50%."
    assert "is safe" in player.get_page(f"/games/{game_id}?move=1&ask=hint")


def test_wasted_clicks_are_counted_by_type(player):
    no_effect, undone, unused = "dig/0/0 chord/0/2", "flag/1/4 flag/1/4", "flag/2/3"
    used = "flag/0/3 chord/0/2"
    player.import_board(SMALL_BOARD, f"dig/0/0 {no_effect} {undone} {used} {unused}")
    page = player.get_page(f"/games/{player.win_game()['id']}")
    assert extract_text(page, "wasted", "ul") == (
        "Changed nothing 2 Flags taken back 2 Flags that no chord used 1"
    )


def test_only_the_owner_sees_the_comparison_with_their_best_game(player, other, clock):
    best_id, slower_id = (player.win_timed_game(seconds, clock)["id"] for seconds in (30, 60))
    assert "Your best other game, 30.000 s" in player.get_page(f"/games/{slower_id}")
    assert "Your best other game, 60.000 s" in player.get_page(f"/games/{best_id}")
    assert "Your best" not in other.get_page(f"/games/{slower_id}")


@pytest.mark.parametrize("question", ["why", "hint"])
def test_the_coach_responds_at_every_move(player, question):
    player.post("/new", preset="beginner")
    player.play_moves("flag/0/0 dig/4/4")
    if not player.load_stored_game().over:
        player.play_moves("flag/0/0 chord/4/4 dig/4/4")
        player.play_moves(list_winning_moves(player.load_stored_game()))
    game = player.get("/game")
    for move_index in range(game["moves"] + 1):
        assert 'id="answer"' in player.get_page(
            f"/games/{game['id']}?move={move_index}&ask={question}"
        )


def test_a_game_of_one_move_has_a_review(player):
    for moves, expected_luck in ("dig/0/0", "83%"), ("dig/0/4", "83%"):
        game_id = player.import_board("*.....", moves)["id"]
        assert extract_text(player.get_page(f"/games/{game_id}"), "luck", "dd") == expected_luck


def test_statistics_show_the_most_common_loss_cause_with_a_practice_link(player):
    for _ in range(2):
        player.import_board(POOR_GUESS_BOARD, "dig/1/1 dig/0/0")
    player.import_board(ONE_TWO_ONE_BOARD, "dig/4/0 dig/1/0")
    player.import_board("*..\n...", "dig/0/2 dig/0/0")
    page = player.get_page("/stats?origin=imported")
    loss_summary = extract_text(page, "costs", "form")
    assert "Poor guesses This lost 2 of your last 4 games." in loss_summary
    assert "Bad luck 1 game lost" in loss_summary
    assert "guess" in player.get_page(extract_links(page, "Practise")[0])
    technique = re.search(r'name="kind" value="(1-[^"]+)"', page)[1]
    assert f"Misreading the {technique} pattern 1 game lost" in loss_summary
    player.post("/puzzles", kind=technique)


def test_mistakes_summed_over_all_techniques_take_priority_over_speed():
    losses = [(LossCause.BAD_LUCK, 9), *((technique, 2) for technique in Technique)]
    assert LossSummary(30, losses, Technique.ONE_ONE, 0, 0).worst_mistake == (
        Technique.ONE_NUMBER,
        2,
    )
    assert LossSummary(30, losses[:2], Technique.ONE_ONE, 0, 0).worst_mistake is None


def test_a_losing_chord_is_attributed_to_the_wrong_flag(player):
    player.import_board(SMALL_BOARD, "dig/0/0 flag/1/3 chord/0/2")
    assert "this chord trusted a wrong flag" in extract_text(
        player.get_page("/game"), "verdict", "p"
    )
    assert "Chords on a wrong flag 1 game lost" in extract_text(
        player.get_page("/stats?origin=imported"), "costs", "form"
    )


def test_statistics_recommend_speed_when_mistakes_are_rare(player, clock):
    assert 'id="costs"' not in player.get_page("/stats")
    player.win_timed_game(30, clock)
    loss_summary = extract_text(player.get_page("/stats"), "costs", "form")
    assert "What costs you most Speed" in loss_summary
    assert "Pauses of 2 seconds or more 100% of the time" in loss_summary


def test_a_corrupt_replay_breaks_neither_statistics_nor_another_review(player, clock):
    best_id, slower_id = (player.win_timed_game(seconds, clock)["id"] for seconds in (30, 60))
    with player.database.write() as connection:
        connection.execute(update(replays).filter_by(game_id=best_id).values(data=b"damaged"))
    assert "From your last finished game." in player.get_page("/stats")
    assert "Your best" not in player.get_page(f"/games/{slower_id}")
