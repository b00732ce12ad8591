"""The CPU and memory cost of a race, measured in participant rows."""

import gc
import weakref
from unittest import mock

import pytest

from app.storage.races import standings
from app.web.races import snapshot, snapshot_cache
from tests.game_client import GameClient
from tests.web.races.helpers import get_standings_column, get_stream_state, start_race


def play_round(link, owner, clock, *finishers):
    """Let `finishers` win in that order, and return the link of the rematch."""
    start_race(link, owner, clock, *finishers)
    for racer in finishers:
        clock.seconds += 1
        racer.win_game()
    return "/c/" + owner.post(f"{link}/rematch")["code"]


def get_score(viewer, link):
    return [(row["name"], row["points"]) for row in viewer.get(link)["score"]]


def test_a_view_reads_as_many_rows_in_a_late_round_as_in_the_second(
    lobby, owner, player, other, clock
):
    link, row_counts = lobby, []
    for _ in range(4):
        link = play_round(link, owner, clock, player, other)
        with mock.patch.object(
            standings, "StandingRow", wraps=standings.StandingRow
        ) as row_constructor:
            player.get_page(link)
        row_counts.append(row_constructor.call_count)
    assert row_counts == [2 * 2] * 4  # two racers, in this round and in the previous one
    assert get_score(owner, link) == [("Ann", 8), ("Bo", 4)]


def test_the_start_of_a_late_round_reads_no_earlier_round(lobby, owner, player, other, clock):
    link = play_round(lobby, owner, clock, player, other)
    owner.post(f"{link}/start")
    with mock.patch.object(
        standings, "StandingRow", wraps=standings.StandingRow
    ) as row_constructor:
        assert "Get ready" in player.get_page(link)
    assert row_constructor.call_count == 2


def test_the_countdown_page_limits_its_standings_rows(app, lobby, owner, clock):
    for _ in range(25):
        clock.seconds += 1
        (last_participant := GameClient(app)).client.post(f"{lobby}/join")
    owner.post(f"{lobby}/start")
    page = last_participant.get_page(lobby)
    assert ("27 players" in page, page.count('<li class="lane idle')) == (True, 20 + 1)
    assert len(last_participant.get(lobby)["standings"]) == 27


@pytest.mark.parametrize("departure", ["removal", "deletion"])
def test_every_server_recounts_earlier_rounds_when_a_racer_leaves(
    make_app, lobby, owner, player, other, clock, departure
):
    link, spectator = lobby, GameClient(make_app())
    for _ in range(2):
        link = play_round(link, owner, clock, player, other)
    assert get_score(spectator, link) == [("Ann", 4), ("Bo", 2)]
    if departure == "removal":
        owner.post(f"{link}/remove", key=get_standings_column(owner, link, "key")[1])
    else:
        other.post("/player/delete", confirm="yes")
    assert get_score(spectator, link) == [("Ann", 2)]


def test_streams_retain_a_bounded_number_of_rows(race, player, clock):
    """Each snapshot is inflated to 5,000 participants, like that of a busy daily board."""
    read_standings, build_snapshot, live_snapshots = (
        snapshot.standings.list_standings,
        snapshot.RaceSnapshot,
        weakref.WeakSet(),
    )

    def track_snapshot(*arguments):
        live_snapshots.add(race_snapshot := build_snapshot(*arguments))
        return race_snapshot

    with (
        mock.patch.object(
            snapshot.standings, "list_standings", lambda *args: read_standings(*args) * 2500
        ),
        mock.patch.object(snapshot_cache, "RaceSnapshot", track_snapshot),
    ):
        for _ in range(10):
            clock.seconds += 2
            get_stream_state(player, race, "opponents")
    gc.collect()
    assert len(live_snapshots) == 1
