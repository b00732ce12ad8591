"""The time to start a stage and load its page, and that of the winning move, which scores it."""

from time import perf_counter

from sqlalchemy import select

from app import create_app
from app.services.campaign.stages import CHAPTERS, STAGES, list_chapter_stages
from app.storage.campaign.stage_results import record_stars
from app.storage.tables import players
from benchmarks.common import (
    compute_percentile,
    create_temporary_database,
    print_table,
    time_call,
)
from tests.game_client import GameClient
from tests.web.campaign.helpers import list_proven_moves

START_COUNT = 40
WIN_COUNT = 3


def open_stage(player, number):
    response = player.client.post(f"/campaign/{number}", follow_redirects=True)
    assert 'role="gridcell"' in response.text


def measure_winning_move(player, number):
    player.post(f"/campaign/{number}")
    *moves, last_move = list_proven_moves(player.load_stored_game())
    player.play_moves(moves)
    return time_call(player.post, f"/{last_move}")[0]


def measure_start(player, number):
    """Return the wall time and the CPU time of `open_stage`, in ms."""
    wall_ms, (cpu_ms, _) = time_call(time_call, open_stage, player, number, clock=perf_counter)
    return wall_ms, cpu_ms


def measure_stage(player, stage):
    samples = [measure_start(player, stage.number) for _ in range(START_COUNT)]
    wall_ms, cpu_ms = zip(*samples, strict=True)
    win_ms = [measure_winning_move(player, stage.number) for _ in range(WIN_COUNT)]
    return (
        f"{stage.number} ({stage.chapter.name})",
        compute_percentile(wall_ms, 95),
        compute_percentile(cpu_ms, 95),
        compute_percentile(win_ms, 50),
    )


def main():
    with create_temporary_database() as url:
        player = GameClient(create_app({"DATABASE_URL": url, "RATELIMIT_ENABLED": False}))
        open_stage(player, 1)
        with player.database.write() as connection:
            record_stars(connection, connection.scalar(select(players.c.id)), len(STAGES), 1)
        largest_stages = (list_chapter_stages(chapter.name)[-1] for chapter in CHAPTERS)
        print_table(
            ("Stage", "Ready, p95 ms", "Of which CPU, p95 ms", "Winning move, median CPU ms"),
            (measure_stage(player, stage) for stage in largest_stages),
        )


if __name__ == "__main__":
    main()
