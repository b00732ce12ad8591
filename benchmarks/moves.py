"""The CPU cost of one stored move relative to an empty Flask route, through the test client."""

from statistics import median

from flask import Flask

from app import create_app
from benchmarks.common import create_temporary_database, print_table, sample_single_digs, time_call
from tests.game_client import JSON_HEADERS, GameClient


def time_digs(client, cells, headers):
    def dig_all():
        for x, y in cells:
            assert client.post(f"/dig/{x}/{y}", headers=headers).status_code == 200

    return time_call(dig_all)[0] / len(cells)


def time_js_client_digs(client, cells, seen):
    """Time digs that each send the previous response's `seen` value as `X-Seen`."""

    def dig_all(seen):
        for x, y in cells:
            response = client.post(f"/dig/{x}/{y}", headers=JSON_HEADERS | {"X-Seen": seen})
            seen = response.json["state"]["seen"]

    return time_call(dig_all, seen)[0] / len(cells)


def compare_with_empty_route(player):
    empty_app = Flask("empty")
    empty_app.post("/dig/<x>/<y>")(lambda x, y: "")
    for name, headers in (
        ("JSON", JSON_HEADERS),
        ("Script", JSON_HEADERS | {"X-Seen": ""}),
        ("Whole page", {}),
    ):
        app_times, empty_times = [], []
        for _ in range(20):
            player.start_game("expert")
            cells = sample_single_digs(player.load_stored_game(), 150)
            if name == "Script":
                seen = player.client.get("/game", headers=headers).json["state"]["seen"]
                app_times.append(time_js_client_digs(player.client, cells, seen))
            else:
                app_times.append(time_digs(player.client, cells, headers))
            empty_times.append(time_digs(empty_app.test_client(), cells, headers))
        yield name, median(app_times), median(empty_times), median(app_times) / median(empty_times)


def compare_early_and_late_digs(player):
    player.post("/new", rows=100, cols=100, mines=2000)
    player.post("/dig/50/50")
    early_ms = time_digs(
        player.client, sample_single_digs(player.load_stored_game(), 300), JSON_HEADERS
    )
    player.play_moves(
        [f"dig/{x}/{y}" for x, y in sample_single_digs(player.load_stored_game(), 5000)]
    )
    move_count = player.play_moves(["flag/0/0"] * 50_000)["moves"]
    late_ms = time_digs(
        player.client, sample_single_digs(player.load_stored_game(), 300), JSON_HEADERS
    )
    yield f"after {move_count:,} moves", late_ms, early_ms, late_ms / early_ms


def main():
    with create_temporary_database() as url:
        player = GameClient(create_app({"DATABASE_URL": url}))
        print_table(
            ("Expert dig", "CPU ms", "Empty route", "Times"), compare_with_empty_route(player)
        )
        print_table(
            ("100x100 dig", "CPU ms", "At the start", "Times"), compare_early_and_late_digs(player)
        )
