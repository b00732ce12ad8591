"""The page is sent only the numbers that provably safe digs would show."""

from collections import defaultdict
from itertools import combinations
from random import Random

import pytest

from app.engine import Grid, Layout
from app.solver import safe_closure
from tests.game_client import JSON_HEADERS, SMALL_BOARD, GameClient

PREFETCH_HEADERS = JSON_HEADERS | {"X-Seen": "", "X-Prefetch": "1"}
SQLITE_ONLY = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def get_patch(player, path="/game", method="GET"):
    return player.client.open(path, method=method, headers=PREFETCH_HEADERS).json


def group_indistinguishable_layouts(grid, mine_count):
    """Group all layouts by what a player sees after digging 0/0 and then every certain cell."""
    cells = [grid.get_mask(*cell) for cell in grid.list_cells(grid.all_cells)]
    layouts = [Layout(grid, sum(mines)) for mines in combinations(cells[1:], mine_count)]
    unfinished, groups = [(cells[0], layouts)], []
    while unfinished:
        opened, candidates = unfinished.pop()
        by_numbers = defaultdict(list)
        for layout in candidates:
            by_numbers[tuple(plane & opened for plane in layout.counts)].append(layout)
        for group in by_numbers.values():
            safe = sum(cell for cell in cells if not any(cell & it.mines for it in group))
            if safe == opened:
                groups.append(group)
            else:
                unfinished.append((safe, group))
    return groups


@SQLITE_ONLY
@pytest.mark.slow
@pytest.mark.parametrize("max_cell_rounds", [30, safe_closure._MAX_CELL_ROUNDS])
def test_layouts_that_safe_digs_cannot_tell_apart_get_the_same_responses(
    make_app, clock, monkeypatch, max_cell_rounds
):
    monkeypatch.setattr(safe_closure, "_MAX_CELL_ROUNDS", max_cell_rounds)
    player, prefetched_group_count = GameClient(make_app(RATELIMIT_ENABLED=False)), 0
    for group in group_indistinguishable_layouts(Grid.from_size(3, 5), mine_count=3):
        responses = set()
        for layout in group[:6] if len(group) > 1 else ():
            game_id = player.post("/import", board=str(layout))["id"]
            patch = get_patch(player, "/dig/0/0", "POST")
            texts = repr(patch), repr(get_patch(player)), player.client.get("/game").text
            responses.add("".join(texts).replace(game_id, ""))
        if responses:
            assert len(responses) == 1, group
            prefetched_group_count += bool(patch["prefetch"]["runs"])
    assert prefetched_group_count >= 5


def test_the_numbers_ignore_flags_and_stop_at_a_guess(player):
    player.post("/import", board=SMALL_BOARD)
    player.post("/dig/0/0", then="flag/1/3")
    prefetch = get_patch(player)["prefetch"]
    assert prefetch["runs"] == [[0, 4, "1"], [1, 3, "22"], [2, 4, "1"]]
    assert (prefetch["isComplete"], prefetch["safeCount"]) == (True, 13)
    player.post("/import", board="..*.\n....")
    assert get_patch(player, "/dig/0/0", "POST")["prefetch"]["runs"] == [[0, 3, "1"], [1, 3, "1"]]


def test_nothing_is_sent_before_the_first_dig_or_during_a_pause(player):
    player.post("/import", board=SMALL_BOARD)
    assert get_patch(player, "/flag/0/3", "POST")["prefetch"] is None
    player.post("/dig/0/0")
    assert get_patch(player, "/pause", "POST")["prefetch"] is None
    assert get_patch(player, "/resume", "POST")["prefetch"]["runs"]


def test_a_tournament_game_that_starts_on_a_number_has_nothing_to_prefetch(player, monkeypatch):
    monkeypatch.setattr("app.services.game_factory.rng", Random(1))
    player.post("/new", preset="expert", mode="tournament")
    assert get_patch(player)["prefetch"] is None
    patch = get_patch(player, "/dig/8/8", "POST")
    assert (patch["state"]["opened"], patch["prefetch"]["runs"]) == (1, [])


def test_the_documented_json_and_the_markup_have_no_prefetch(player, clock):
    player.post("/import", board=SMALL_BOARD)
    player.post("/dig/0/0")
    for headers in ({}, JSON_HEADERS):
        plain = player.client.get("/game", headers=headers).text
        assert player.client.get("/game", headers=headers | {"X-Prefetch": "1"}).text == plain
        assert "prefetch" not in plain.lower()


def test_a_race_sends_nothing_in_its_countdown_or_to_a_spectator(player, other, clock):
    link = "/c/" + other.post("/challenges", preset="expert", mode="no-guess", live="yes")["code"]
    player.post(f"{link}/join")
    other.post(f"{link}/start")
    assert "prefetch" not in get_patch(player, link, "POST") | get_patch(player)
    clock.seconds += 6
    player.post(link)
    assert get_patch(player)["prefetch"]["runs"]
    for path in (link, "/game"):
        assert "prefetch" not in get_patch(other, path)


def test_nothing_is_sent_while_a_ghost_waits_for_the_first_move(player):
    game = player.import_board(SMALL_BOARD, "dig/0/0 dig/1/3 dig/0/4 dig/1/4 dig/2/4")
    player.post(f"/games/{game['id']}/ghost")
    assert get_patch(player)["prefetch"] is None
    assert get_patch(player, "/dig/1/3", "POST")["prefetch"]["runs"]


def test_a_host_can_turn_it_off(make_app):
    player = GameClient(make_app(PREFETCH_ENABLED="false"))
    player.post("/import", board=SMALL_BOARD)
    assert get_patch(player, "/dig/0/0", "POST")["prefetch"] is None
