"""A database saved by each release still opens, with every game intact.

`releases/` holds dumps made by released code, and the responses that it returned for them.
Never regenerate one. `record_release.py` makes the next.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, create_engine, insert, select

from app.storage.database import Database
from app.storage.errors import UnusableDatabaseError
from app.storage.migrate import open_database
from app.storage.tables import metadata
from app.web.core.background import count_pending_mistakes
from app.web.core.quotas.cpu_scheduler import CpuScheduler
from tests.game_client import SMALL_BOARD, GameClient
from tests.web.admin.helpers import list_reported_texts
from tests.web.campaign.helpers import win_stage
from tests.web.learning.test_puzzles import answer_puzzles
from tests.web.matches.helpers import get_rating, play_match
from tests.web.races.helpers import get_standings_column, start_race
from tests.web.rooms.helpers import win_board

RELEASES = Path(__file__).parent / "releases"
# The changelog lists these fields as recomputed under newer rules. They are tested separately.
RECOMPUTED_FIELDS = {"mistakes"}


def is_subset(expected, actual):
    """Return whether the response `actual` matches `expected`, ignoring added fields."""
    if isinstance(expected, dict):
        compared_fields = expected.keys() - RECOMPUTED_FIELDS
        return all(
            name in actual and is_subset(expected[name], actual[name]) for name in compared_fields
        )
    if isinstance(expected, list):
        return len(expected) == len(actual) and all(map(is_subset, expected, actual))
    return expected == actual


@pytest.fixture
def upgrade(make_app, database_url, tmp_path, clock):
    """Load a release's dump into the database, then start the current app on it."""

    def start_app(name):
        dump = tmp_path / "dump.db"
        with closing(sqlite3.connect(dump)) as connection:
            connection.executescript((RELEASES / f"{name}.sql").read_text("utf-8"))
        source, tables, target = (
            create_engine(f"sqlite:///{dump}"),
            MetaData(),
            Database(database_url),
        )
        tables.reflect(source, only=lambda table, _: table != "alembic_version")
        with source.connect() as reader, target.write() as writer:
            config = Config(attributes={"connection": writer})
            config.set_main_option("script_location", "app.storage:migrations")
            command.upgrade(config, name[:4])
            for table in tables.sorted_tables:
                for row in reader.execute(select(table)):
                    writer.execute(insert(table), row._asdict())
        source.dispose()
        target.close()
        return make_app(), json.loads((RELEASES / f"{name}.json").read_text("utf-8"))

    return start_app


def create_returning_player(app, cookie):
    """Return a player whose browser still has the cookie of the first release."""
    player = GameClient(app)
    player.client.set_cookie("session", cookie)
    return player


def test_the_first_release_opens_intact(upgrade):
    app, expected = upgrade("0001")
    player = create_returning_player(app, expected["cookie"])
    for path, response in expected["answers"].items():
        assert is_subset(response, player.get(path)), path
    player.post("/resume")
    record = player.get(f"/games/{player.lose_game()['id']}")
    assert (record["layout"], len(record["log"])) == (SMALL_BOARD.split(), record["moves"])
    GameClient(app).post("/recover", key=expected["recovery_key"])


def test_every_type_of_game_opens_intact(upgrade):
    app, expected = upgrade("0001-every-kind")
    players = {
        name: create_returning_player(app, browser["cookie"])
        for name, browser in expected["browsers"].items()
    }
    for name, browser in expected["browsers"].items():
        for path, response in browser["answers"].items():
            assert is_subset(response, players[name].get(path)), (name, path)
    player = players["every kind"]
    for label, game_id in expected["games"].items():
        viewer = players["unlisted"] if label == "unlisted win" else player
        assert "Export" in viewer.get_page(f"/games/{game_id}")
    player.get(f"/games/{expected['games']['unlisted win']}", 404)
    long_game = player.get(f"/games/{expected['games']['long loss']}")
    assert len(long_game["log"]) == long_game["moves"] == 10_012
    assert player.win_game()["ranked"]
    for save in player.get("/")["saved"]:
        player.post(f"/games/{save['id']}/resume")
        assert player.win_game()["status"] == "won"
    assert players["unlisted"].win_game()["status"] == "won"
    assert players["not yet started"].post("/dig/4/4")["grid"][0][0] == "F"
    assert GameClient(app).post("/recover", key=expected["recovery_key"])["name"] == "Every kind"


def test_the_current_rules_apply_to_migrated_games(upgrade):
    app, expected = upgrade("0001-every-kind")
    player, games = (
        create_returning_player(app, expected["browsers"]["every kind"]["cookie"]),
        expected["games"],
    )

    def list_leaderboard_game_ids(**filters):
        board = player.get("/leaderboard", **filters)
        assert board["this_week"] == board["all_time"]
        return [entry["game_id"] for entry in board["all_time"]]

    assert list_leaderboard_game_ids(preset="intermediate", mode="no-guess") == [
        games["no-guess win"]
    ]
    assert games["instant win"] not in list_leaderboard_game_ids(preset="beginner")
    count_pending_mistakes(player.database, CpuScheduler())
    history = {game["id"]: game for game in player.get("/history")["games"]}
    assert history[games["imported loss by a chord"]]["mistakes"] == 1
    assert history[games["hinted win"]]["unranked_because"] == "unrecorded"
    assert history[games["daily loss"]]["challenge"] == "daily-2027-01-20"
    assert history[games["classic win"]]["no_flags"]
    assert not history[games["imported loss by a chord"]]["no_flags"]
    player.post(f"/games/{games['retry of an imported board']}/retry")
    assert player.post("/restart")["unranked_because"] == "imported"


@pytest.mark.parametrize("schema", ["0004", "0005"])
def test_levels_lessons_races_and_imported_replays_open_intact(upgrade, schema):
    app, expected = upgrade(schema)
    players = {name: GameClient(app) for name in expected["browsers"]}
    for name, browser in expected["browsers"].items():
        players[name].client.set_cookie("minesweeper_session", browser["cookie"])
        for path, response in browser["answers"].items():
            assert is_subset(response, players[name].get(path)), (name, path)
    player = players["player"]
    for game_id in expected["games"].values():
        assert "Export" in player.get_page(f"/games/{game_id}")
    assert player.win_game()["status"] == "won"
    (save,) = player.get("/")["saved"]
    assert player.post(f"/games/{save['id']}/resume")["level"] == "medium"
    assert (
        GameClient(app).post("/recover", key=expected["recovery_key"])["name"] == "Second release"
    )


@pytest.fixture
def third_release(upgrade, clock):
    """Release 0.3.0's database, at the time of its recording, with its signed-in players."""
    app, expected = upgrade("0019")
    clock.seconds = expected["recorded_at_seconds"]
    players = {name: GameClient(app) for name in expected["browsers"]}
    for name, browser in expected["browsers"].items():
        players[name].client.set_cookie(expected["cookie_name"], browser["cookie"])
    return app, expected, players


def test_accounts_matches_rooms_stages_and_puzzles_open_intact(third_release):
    _, expected, players = third_release
    for name, browser in expected["browsers"].items():
        for path, response in browser["answers"].items():
            assert is_subset(response, players[name].get(path)), (name, path)
    for path in expected["paths"].values():
        assert players["player"].client.get(path, follow_redirects=True).status_code == 200, path


def test_migrated_accounts_sign_in(third_release):
    app, expected, _ = third_release
    admin = GameClient(app)
    admin.sign_in("Host", "wrong password", 403)
    admin.sign_in("Host")
    assert list_reported_texts(admin) == ["Polite"]
    rename = next(
        entry for entry in admin.get("/admin/log")["entries"] if entry["kind"] == "rename-player"
    )
    admin.post(f"/admin/log/{rename['id']}/undo")
    assert list_reported_texts(admin) == ["Rude"]
    assert GameClient(app).post("/recover", key=expected["recovery_key"])["name"] == "玩家 One"


def test_migrated_games_races_and_ratings_continue(third_release, clock):
    _, expected, players = third_release
    admin, player, guest = players["admin"], players["player"], players["guest"]
    game = player.win_game()
    assert (game["status"], game["lives"]) == ("won", 2)
    (save,) = player.get("/")["saved"]
    assert player.post(f"/games/{save['id']}/resume")["mode"] == "tournament"
    assert player.win_game()["status"] == "won"
    long_game = guest.get(f"/games/{guest.win_game()['id']}")
    assert len(long_game["log"]) == long_game["moves"] > 256

    room = win_board(guest, expected["paths"]["room"])
    assert (room["status"], room["lives"], room["round"]) == ("won", 2, 2)

    rematch = start_race(expected["paths"]["rematch"], admin, clock, guest)
    guest.win_game()
    assert get_standings_column(admin, rematch, "name")[0] == "Polite"

    guest.post("/matchmaking/cancel")
    play_match(player, guest, clock)
    assert get_rating(player)["games"] == 3

    win_stage(player, 3)
    assert [stage["stars"] for stage in player.get("/campaign")["stages"][:4]] == [3, 2, 3, 0]
    puzzle_rating = player.get("/learn")["puzzle_rating"]
    answer_puzzles(player, "rated", True)
    assert player.get("/learn")["puzzle_rating"] > puzzle_rating


def test_the_migrations_build_the_tables_that_the_code_uses(database):
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_database_from_a_newer_release_is_rejected(database, database_url):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UnusableDatabaseError, match="newer release"):
        open_database(database_url)
