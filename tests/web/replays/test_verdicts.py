"""The verdicts that pages show for a dig, in edge cases."""

import re
from functools import partial

import pytest

from app.solver.review import review_moves
from tests.markup import extract_links, extract_text
from tests.solver.positions import NO_GUESS_BOARD, NO_GUESS_MOVES, UNDECIDED_BOARD, UNDECIDED_MOVES


def test_a_chord_on_two_cells_that_must_hold_a_mine_is_a_blunder(player):
    game = player.import_board("*..*..*.\n........\n........", "dig/2/0 flag/0/2 chord/1/1")
    assert "Bad luck" not in player.get_page("/game")
    (entry,) = player.get(f"/games/{game['id']}")["review"]
    assert (entry["verdict"], entry["risk"]) == ("blunder", 1)


def test_a_first_dig_that_could_lose_is_a_guess(player):
    player.post("/new", preset="expert", mode="original")
    link = f"/games/{player.lose_game()['id']}"
    (entry,) = player.get(link)["review"]
    assert (entry["verdict"], entry["risk"]) == ("forced-guess", 99 / 480)
    assert "No guesses" not in player.get_page(link)
    assert set(
        re.findall(r"(\d+)% chance of a mine\"", player.get_page(f"{link}?move=0&odds=1"))
    ) == {"21"}


def test_the_risk_before_a_safe_first_dig_is_zero(player):
    player.start_game("expert")
    page = player.get_page(f"/games/{player.lose_game()['id']}?move=0&odds=1")
    assert set(re.findall(r"(\d+)% chance of a mine\"", page)) == {"0"}


def test_an_avoidable_guess_on_a_no_guess_board_is_a_mistake(player):
    game_id = player.import_board(NO_GUESS_BOARD, NO_GUESS_MOVES)["id"]
    assert extract_text(player.get_page("/game"), "verdict", "p") == (
        "A mistake: you took a risk of 50% while another cell was safe."
    )
    assert extract_text(player.get_page(f"/games/{game_id}"), "accuracy", "dd") == "75%"


def test_an_unevaluated_guess_is_neither_bad_luck_nor_a_mistake(player):
    game_id = player.import_board(UNDECIDED_BOARD, UNDECIDED_MOVES)["id"]
    expected = "The risk was 50%. The coach could not work out whether there was a better move."
    assert extract_text(player.get_page("/game"), "verdict", "p") == expected
    entry = player.get(f"/games/{game_id}")["review"][-1]
    assert (entry["verdict"], entry["risk"]) == ("unknown", pytest.approx(0.5))

    page = player.get_page(f"/games/{game_id}")
    assert extract_text(page, "moments", "li").startswith(f"Unjudged guess Move 3 {expected}")
    assert expected in extract_text(
        player.get_page(extract_links(page, "See why")[0]), "answer", "form"
    )
    assert extract_text(page, "accuracy", "dd") == "67\N{EN DASH}100%"
    assert extract_text(page, "luck", "dd") == f"{(1 - 14 / 81) / 2:.0%}"
    assert "<dt>Mistakes" not in page

    loss_summary = extract_text(player.get_page("/stats?origin=imported"), "costs", "form")
    assert "What costs you most Not clear yet" in loss_summary
    assert "Losses that could not be judged 1 game lost" in loss_summary


def test_a_review_omits_luck_if_a_risk_is_unknown(player, monkeypatch):
    game_id = player.import_board(UNDECIDED_BOARD, UNDECIDED_MOVES)["id"]
    monkeypatch.setattr("app.web.replays.responses.review_moves", partial(review_moves, work=0))
    page = player.get_page(f"/games/{game_id}?start=2")
    assert extract_text(page, "luck", "dd") == "\N{EN DASH}"
    assert extract_text(page, "unjudged", "p").startswith("1 move could not be judged")


def test_an_over_budget_proof_is_reported_as_too_tangled(player, monkeypatch):
    game_id = player.import_board("*..\n*.*\n...\n...\n...", "dig/4/0 dig/1/1 dig/1/0")["id"]
    monkeypatch.setattr("app.solver.coach.PROOF_WORK", 0)
    assert (
        extract_text(player.get_page(f"/games/{game_id}"), "hardest", "strong")
        == "Too tangled to judge"
    )
    loss_summary = extract_text(player.get_page("/stats?origin=imported"), "costs", "form")
    assert "Blunders in tangled positions This lost your last game." in loss_summary


def test_the_banner_and_the_review_agree_on_a_poor_first_dig(player):
    game_id = player.import_board("...\n.*.\n...", "dig/1/1")["id"]
    moment = extract_text(player.get_page(f"/games/{game_id}"), "moment-1", "p")
    reason = moment.removeprefix("Poor guess Move 1 ")
    assert "wins more often" in reason
    assert extract_text(player.get_page("/game"), "verdict", "p") == (
        f"A mistake: this was a poor guess. {reason}"
    )
