"""What racers, the owner and spectators see of a race."""

from tests.game_client import GameClient, list_winning_moves
from tests.web.races.helpers import (
    create_race,
    get_standings_column,
    get_stream_state,
    list_lane_names,
    start_race,
)


def test_progress_updates_on_every_server(make_app, race, other, clock):
    spectator = GameClient(make_app())
    assert get_standings_column(spectator, race, "progress") == [0, 0]
    assert get_stream_state(spectator, race) == spectator.get(race)
    start = other.load_stored_game()
    other.play_moves(list_winning_moves(start)[:5])
    expected_progress = (other.load_stored_game().opened ^ start.opened).bit_count() / (
        216 - start.opened.bit_count()
    )
    assert get_standings_column(spectator, race, "progress") == [expected_progress, 0]
    clock.seconds += 1
    lanes = get_stream_state(spectator, race, "projector")["lanes"]
    assert [(lane[2], lane[4]) for lane in lanes] == [
        ("Bo", round(expected_progress, 3)),
        ("Ann", 0),
    ]


def test_a_racer_sees_the_leaders_and_the_adjacent_ranks(app, owner, clock):
    link, racers = create_race(owner), [GameClient(app) for _ in range(9)]
    start_race(link, owner, clock, *racers)
    for index, racer in enumerate(racers):
        racer.play_moves(list_winning_moves(racer.load_stored_game())[: 10 - index])
    clock.seconds += 1
    for rank, nearby_ranks in ((1, [4, 5, 6]), (7, [6, 7, 8]), (9, [7, 8, 9])):
        opponents = get_stream_state(racers[rank - 1], link, "opponents")
        assert opponents["heading"] == f"No. {rank} of 9"
        assert [row[1] for row in opponents["lanes"]] == [1, 2, 3, *nearby_ranks]
        assert [lane[1] for lane in opponents["lanes"] if lane[0] == opponents["own"]] == [rank]


def test_a_duel_states_the_lead_in_cells(race, player, other, clock):
    assert get_stream_state(player, race, "opponents")["lead"] == "Neck and neck"
    start = player.load_stored_game()
    player.play_moves(list_winning_moves(start)[:5])
    count = (player.load_stored_game().opened ^ start.opened).bit_count()
    clock.seconds += 1
    leads = [get_stream_state(racer, race, "opponents")["lead"] for racer in (player, other)]
    assert leads == [f"{count} cells ahead", f"{count} cells behind"]


def test_a_page_is_sent_no_state_older_than_its_own(lobby, owner, clock):
    assert get_stream_state(owner, lobby)["phase"] == "lobby"
    clock.seconds += 0.25
    owner.post(f"{lobby}/start")
    since = int(clock.seconds * 1000)
    assert '"phase":"countdown"' in owner.get_page(f"{lobby}/events?since={since}")


def test_a_participant_is_notified_of_each_round_that_they_have_yet_to_play(
    app, lobby, owner, player, clock
):
    def get_notice(viewer):
        clock.seconds += 1
        notice = get_stream_state(viewer, lobby, "notice")
        return notice and (notice["kind"], notice["url"])

    assert get_notice(player) is None
    start_race(lobby, owner, clock)
    assert (get_notice(player), get_notice(GameClient(app))) == (("start", lobby), None)
    player.post(lobby)
    assert get_notice(player) is None
    rematch = "/c/" + owner.post(f"{lobby}/rematch")["code"]
    assert get_notice(player) == ("rematch", rematch)
    owner.post(f"{rematch}/start")
    assert get_notice(player) == ("start", rematch)


def test_replays_are_hidden_until_the_viewer_can_no_longer_play(
    app, race, owner, player, other, clock
):
    game_id, spectator = player.win_game()["id"], GameClient(app)
    clock.seconds += 1
    for viewer in (other, owner, spectator):
        viewer.get(f"/games/{game_id}", 404)
        for suffix in (
            "",
            "/projector",
            "/events",
            "/events?view=page",
            "/events?view=opponents",
            ".csv",
        ):
            assert game_id not in viewer.get_page(race + suffix)
    other.lose_game()
    for viewer in (other, owner):
        viewer.get(f"/games/{game_id}")
        assert game_id in viewer.get_page(race)
    assert "only watch" in owner.post(race, 409)["error"]
    assert game_id not in owner.get_page(f"{race}/projector")
    spectator.get(f"/games/{game_id}", 404)


def test_starting_saves_the_current_game_but_needs_confirmation_for_an_attempt(
    lobby, owner, player, other, clock
):
    regular_game_id = player.start_game()["id"]
    other.post("/daily")
    start_race(lobby, owner, clock)
    player.post(lobby, abandon="")
    assert [game["id"] for game in player.get("/")["saved"]] == [regular_game_id]
    other.post(lobby, 409, abandon="")


def test_hitting_a_mine_does_not_change_a_racers_progress(race, owner, player, other, clock):
    other.lose_game()
    assert [get_standings_column(owner, race, field) for field in ("name", "progress")] == [
        ["Ann", "Bo"],
        [0, 0],
    ]
    player.play_moves(list_winning_moves(player.load_stored_game())[:5])
    previous_progress = get_standings_column(owner, race, "progress")
    player.lose_game()
    assert get_standings_column(owner, race, "progress") == previous_progress
    clock.seconds += 1
    assert list_lane_names(get_stream_state(owner, race, "projector")["podium"]) == ["Ann"]


def test_a_racers_board_has_no_notice_of_its_own_start(lobby, owner, player, clock):
    start_race(lobby, owner, clock)
    assert get_stream_state(player, lobby, "notice")["kind"] == "start"
    player.post(lobby)
    assert "Your race is on" not in player.get_page("/game")


def test_a_loser_is_not_on_the_top_step_while_another_can_win(lobby, owner, player, other, clock):
    def list_podium():
        clock.seconds += 1
        return list_lane_names(get_stream_state(owner, lobby, "projector")["podium"])

    start_race(lobby, owner, clock, player)
    player.play_moves(list_winning_moves(player.load_stored_game())[:5])
    player.lose_game()
    assert list_podium() == []
    other.post(lobby)
    assert list_podium() == []
    other.win_game()
    assert list_podium() == ["Bo", "Ann"]


def test_a_spectating_owners_page_changes_when_they_can_no_longer_join(race, owner, player, clock):
    previous_layout = get_stream_state(owner, race, "page")["layout"]
    player.lose_game()
    clock.seconds += 1
    assert get_stream_state(owner, race, "page")["layout"] != previous_layout
