import pytest
from sqlalchemy import func, select

from app.storage.tables import metadata
from tests.game_client import SMALL_BOARD, GameClient


def get_history_ids(player):
    return {game["id"] for game in player.get("/history")["games"]}


def test_recovery_requires_confirmation_and_keeps_all_games(player, other):
    game_ids = {
        game_client.import_board(SMALL_BOARD, "dig/0/3")["id"] for game_client in (player, other)
    }
    for game_client in (player, other):
        game_client.start_game()
        game_client.post("/save")
    in_progress = other.start_game()
    player.post("/player", name="home")
    key = player.create_recovery_key()
    assert "Play as <bdi>home</bdi>" in other.get_page(f"/recover?key={key}")
    assert len(get_history_ids(other)) == 1
    assert other.post("/recover", key=key)["name"] == "home"
    assert get_history_ids(player) == get_history_ids(other) == game_ids
    assert len(other.get("/")["saved"]) == 2
    assert other.get("/game")["id"] == in_progress["id"]


def test_a_recovery_key_works_without_cookies_until_it_is_replaced(app, player, database):
    game = player.import_board(SMALL_BOARD, "dig/0/3")
    old_key, new_key = player.create_recovery_key(), player.create_recovery_key()
    new_device = GameClient(app)
    new_device.post("/recover", 404, key=old_key)
    new_device.post("/recover", key=new_key)
    assert get_history_ids(new_device) == {game["id"]}
    with database.read() as connection:
        database_dump = str(
            [connection.execute(select(table)).all() for table in metadata.sorted_tables]
        )
    assert new_key not in database_dump
    assert player.cookie not in database_dump


def test_a_shared_computer_can_switch_players_without_merging(app, player, other):
    player_game_id = player.import_board(SMALL_BOARD, "dig/0/3")["id"]
    other_game_id = other.start_game()["id"]
    other_key = other.create_recovery_key()
    other.post("/recover", key=player.create_recovery_key(), merge="No")
    assert get_history_ids(other) == {player_game_id}
    new_device = GameClient(app)
    new_device.post("/recover", key=other_key)
    assert [game["id"] for game in new_device.get("/")["saved"]] == [other_game_id]


def test_merging_leaves_one_ranked_attempt_at_a_challenge(player, other, clock):
    player.post("/daily")
    player.lose_game()
    clock.seconds += 1
    other.post("/daily")
    other.post("/recover", key=player.create_recovery_key())
    assert not other.win_game()["ranked"]
    assert [row["outcome"] for row in other.get("/daily")["standings"]] == ["lost"]


@pytest.mark.parametrize(
    ("anonymous", "expected_name"),
    [("no", "Bob"), ("No", "Bob"), ("0", "Bob"), ("false", "Bob"), ("", "Bob"), ("YES", None)],
)
def test_only_yes_removes_the_nickname(player, anonymous, expected_name):
    assert player.post("/player", name="Bob", anonymous=anonymous)["name"] == expected_name


def test_an_ambiguous_boolean_is_rejected_and_changes_nothing(player, other):
    player.post("/player", name="Bob")
    assert "yes, no" in player.post("/player", 400, anonymous="maybe")["error"]
    assert (
        "merge"
        in player.post("/recover", 400, key=other.create_recovery_key(), merge="nope")["error"]
    )
    assert player.get("/player")["name"] == "Bob"


@pytest.mark.slow
def test_the_data_export_contains_every_game(player):
    player.post("/player", name="home")
    game_ids = {player.import_board(SMALL_BOARD, "dig/0/3")["id"] for _ in range(60)}
    player.import_board(SMALL_BOARD, "dig/0/0")
    player.post("/save")
    data = player.get("/player/data")
    assert (data["name"], {game["id"] for game in data["games"]}) == ("home", game_ids)
    assert (data["games"][0]["layout"], data["games"][0]["log"]) == (
        SMALL_BOARD.split(),
        [["dig", 0, 3, 0]],
    )
    assert data["saved_games"][0]["log"] == [["dig", 0, 0, 0]]
    assert "layout" not in data["saved_games"][0]


def test_deleting_a_player_removes_all_their_rows(player, database):
    player.post("/player", name="home")
    player.create_recovery_key()
    player.post("/daily")
    player.win_game()
    player.start_game()
    player.post("/save")
    player.import_board(SMALL_BOARD, ["flag/0/0"] * 300)
    player.post("/player/delete", 400)
    player.post("/player/delete", confirm="yes")
    with database.read() as connection:
        nonempty_tables = [
            table.name
            for table in metadata.sorted_tables
            if connection.scalar(select(func.count()).select_from(table))
        ]
    assert set(nonempty_tables) - {"event_batches"} == {"challenges", "site"}  # It has only topics.


def test_an_invisible_nickname_is_rejected(player):
    assert "invisible" in player.post("/player", 400, name="\U0001d159\u3164")["error"]
