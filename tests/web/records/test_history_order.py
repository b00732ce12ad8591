import html
import re

import pytest

from tests.web.records.stored_results import insert_results

GAMES = {
    "slow": {"elapsed_ms": 90_000, "clicks": 50, "mistakes": 2},
    "fast": {"elapsed_ms": 20_000, "clicks": 90, "bbbv": 31, "bbbv_solved": 31, "mistakes": 0},
    "large": {"elapsed_ms": 30_000, "clicks": 100, "bbbv": 90, "bbbv_solved": 90, "mistakes": 1},
    "lost": {"outcome": "lost", "elapsed_ms": 900, "clicks": 2, "bbbv": 70, "bbbv_solved": 9},
    "quit": {"outcome": "abandoned", "elapsed_ms": 0, "clicks": 1},
}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, "quit lost large fast slow"),
        ({"order": "asc"}, "slow fast large lost quit"),
        ({"sort": "time"}, "fast large slow lost quit"),
        ({"sort": "time", "order": "desc"}, "slow large fast lost quit"),
        ({"sort": "speed"}, "large fast slow lost quit"),
        ({"sort": "efficiency"}, "slow large fast lost quit"),
        ({"sort": "bbbv"}, "large lost slow fast quit"),
        ({"sort": "bbbv", "order": "asc"}, "fast slow lost large quit"),
        ({"sort": "mistakes"}, "slow large fast quit lost"),
    ],
)
def test_history_sorts_with_missing_values_last(player, query, expected):
    insert_results(
        player,
        [
            game | {"id": name, "finished_at": index}
            for index, (name, game) in enumerate(GAMES.items())
        ],
    )
    assert [game["id"] for game in player.get("/history", **query)["games"]] == expected.split()


def test_page_and_filter_links_keep_the_sort(player):
    game_ids = insert_results(
        player, [{"finished_at": index, "elapsed_ms": 1000 + index} for index in range(52)]
    )
    page = html.unescape(player.get_page("/history?sort=time&mode=classic"))
    next_page = player.get(re.search(r'rel="next" href="(.*?)"', page)[1])
    assert [game["id"] for game in next_page["games"]] == game_ids[50:]
    filtered = player.get(re.search(r'href="([^"]*)">Intermediate</a>', page)[1])
    assert (filtered["sort"], filtered["order"], filtered["mode"]) == ("time", "asc", "classic")


def test_an_unknown_sort_is_rejected(player):
    assert "date, time, speed" in player.get("/history", 400, sort="name")["error"]
