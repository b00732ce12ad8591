import threading

import msgspec
import pytest
from sqlalchemy import event, select, update

from app.clock import now_ms
from app.storage import maintenance
from app.storage.serialization import codec
from app.storage.tables import challenges, games, players, saved_games, sessions
from tests.game_client import SMALL_BOARD, GameClient

DAY_SECONDS = 24 * 3600


def read_column(database, column):
    with database.read() as connection:
        return list(connection.scalars(select(column)))


def advance_days(database, clock, days):
    """Advance `clock` by `days`, running the cleanup every three days as a live site would."""
    maintenance.run_cleanup(database, now_ms())
    for _ in range(days // 3):
        clock.seconds += 3 * DAY_SECONDS
        maintenance.run_cleanup(database, now_ms())
    clock.seconds += days % 3 * DAY_SECONDS
    maintenance.run_cleanup(database, now_ms())


def test_the_session_holds_the_serialized_game(player):
    game = player.import_board(SMALL_BOARD, "dig/0/0")
    with player.client.session_transaction() as session:
        assert codec.decode_game(session["game"]).to_lines() == game["grid"]
        session["note"] = "kept"
    player.post("/flag/0/3")
    with player.client.session_transaction() as session:
        assert session["note"] == "kept"


def test_get_requests_write_nothing_and_create_no_session(player, other, database):
    game_id = player.import_board(SMALL_BOARD, "dig/0/3")["id"]
    player.get("/history")  # This counts the mistakes, as a real server does after the move.
    statements = []
    event.listen(database.engine, "before_cursor_execute", lambda *args: statements.append(args[2]))
    for path in f"/ /game /daily /history /stats /leaderboard /player /games/{game_id}".split():
        for client in (player, other):
            assert "Set-Cookie" not in client.client.get(path).headers
    assert {statement.split()[0] for statement in statements} == {"SELECT"}


def test_a_client_cannot_choose_its_session_id(app, player):
    player.client.set_cookie(app.config["SESSION_COOKIE_NAME"], "chosen")
    player.start_game()
    assert player.cookie != "chosen"


@pytest.mark.parametrize(
    "junk",
    [
        b"",
        b"\x80\x04junk",
        msgspec.msgpack.encode({"game": b"\x91\x02"}),
        msgspec.msgpack.encode({"game": 7}),
    ],
)
def test_an_unreadable_session_is_replaced_and_its_row_is_kept(player, database, caplog, junk):
    earlier = player.import_board(SMALL_BOARD, "dig/0/3")["id"]
    with database.write() as connection:
        connection.execute(update(sessions).values(data=junk))
    assert "could not be read" in player.get_page("/game", 409)
    assert "could not be read" in player.get_page("/")
    assert "unreadable" in caplog.text
    assert player.cookie not in caplog.text
    player.start_game()
    assert junk in read_column(database, sessions.c.data)
    assert player.get("/history")["games"][0]["id"] == earlier


@pytest.mark.slow
def test_a_session_lasts_400_days_from_its_last_write(player, clock):
    player.import_board(SMALL_BOARD)
    advance_days(player.database, clock, days=399)
    assert "Max-Age=34560000" in player.client.post("/flag/0/0").headers["Set-Cookie"]
    advance_days(player.database, clock, days=399)
    player.get("/game")
    advance_days(player.database, clock, days=2)
    player.get("/game", 404)


def test_the_cleanup_deletes_only_unreachable_rows(app, database, clock):
    finisher, quitter, linked = (GameClient(app) for _ in range(3))
    finished = finisher.import_board(SMALL_BOARD, "dig/0/3")["id"]
    for client in (finisher, quitter, linked):
        client.start_game()
        saved_id = client.start_game()["id"]
        client.post("/save")
    linked.post("/player/recovery")
    linked.post("/challenges", preset="expert")
    maintenance.run_cleanup(database, now_ms())
    assert len(read_column(database, saved_games.c.id)) == 3

    advance_days(database, clock, days=399)
    clock.seconds += 2 * DAY_SECONDS
    GameClient(app).client.post("/new?preset=beginner").close()
    for thread in threading.enumerate():
        if thread.name == "upkeep":
            thread.join()
    assert len(read_column(database, sessions.c.id)) == 1
    assert len(read_column(database, players.c.id)) == 3
    assert read_column(database, saved_games.c.id) == [saved_id]
    assert read_column(database, challenges.c.code) == []
    assert len(read_column(database, games.c.id)) == 2
    assert GameClient(app).get(f"/games/{finished}")["status"] == "lost"
