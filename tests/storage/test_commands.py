import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from sqlalchemy import select

from app import create_app
from app.cli import main
from app.clock import now_ms
from app.storage import backup, maintenance
from app.storage.database import Database, build_default_url
from app.storage.events import batches
from app.storage.migrate import REVISIONS, open_database
from app.storage.tables import metadata
from tests.game_client import SMALL_BOARD, GameClient

RELEASES = Path(__file__).parent / "releases"


def run_command(*arguments, url="", exit_code=0):
    result = CliRunner().invoke(main, arguments, env={"MINESWEEPER_DATABASE_URL": url})
    assert result.exit_code == exit_code, result.output
    return result.output


def read_all_rows(url):
    database = Database(url)
    with database.read() as connection:
        rows = {
            table.name: set(connection.execute(select(table))) for table in metadata.sorted_tables
        }
    database.close()
    return rows


@pytest.fixture
def populated_url(tmp_path, clock):
    """A SQLite database with rows in every table."""
    url = build_default_url(tmp_path / "populated")
    player = GameClient(create_app({"DATABASE_URL": url}))
    player.create_account("扫雷")
    player.sign_in("扫雷")
    run_command("grant-admin", "扫雷", url=url)
    GameClient(player.client.application).post("/players/扫雷/report", reason="A reason")
    player.post("/matchmaking")
    clock.seconds += 10
    code = player.get("/matchmaking")["code"]
    clock.seconds += 5
    player.post(f"/c/{code}")
    player.win_game()
    player.post("/matchmaking")  # It rates the match, and leaves a ticket.
    room = player.post("/rooms", preset="beginner", name="Ann")
    player.post(f"/rooms/{room['code']}/next", game=room["id"])
    player.post("/campaign/1")
    player.win_game()
    player.post("/daily")
    player.win_game()
    player.win_timed_game(30, clock)
    maintenance.run_cleanup(player.database, now_ms())
    player.post("/player/recovery", token="a" * 32)  # The cleanup would delete its salt.
    player.start_game()
    player.post("/save")
    player.import_board(SMALL_BOARD, ["flag/0/0"] * 700)
    player.post("/puzzles")
    player.post("/puzzles", kind="rated")
    player.post("/rush")
    player.client.post("/learn/dig/0/1", data={"lesson": "where-to-guess"})
    batches.try_append_batch(player.database, 10**9, [])
    assert all(read_all_rows(url).values())
    return url


def test_a_backup_of_a_live_database_is_complete_and_overwrites_nothing(populated_url, tmp_path):
    target = tmp_path / "backup.db"
    run_command("backup", str(target), url=populated_url)
    assert "exists" in run_command("backup", str(target), url=populated_url, exit_code=1)
    assert "no directory" in run_command(
        "backup", str(tmp_path / "missing/backup.db"), url=populated_url, exit_code=1
    )
    assert read_all_rows(f"sqlite:///{target}") == read_all_rows(populated_url)


def test_a_copy_is_complete_and_requires_an_empty_target(populated_url, database_url, monkeypatch):
    monkeypatch.setattr("app.storage.backup._BATCH_SIZE", 1)
    create_app({"DATABASE_URL": database_url})  # A target on which a server has started is empty.
    assert "session_moves: 2 of 2" in run_command("copy", populated_url, database_url)
    assert read_all_rows(database_url) == read_all_rows(populated_url)
    assert "already holds data" in run_command("copy", populated_url, database_url, exit_code=1)


def create_old_database(path, release="0004", journal_mode="WAL"):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((RELEASES / f"{release}.sql").read_text("utf-8"))
        connection.execute(f"PRAGMA journal_mode={journal_mode}")
    return f"sqlite:///{path}"


def dump_database(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


@pytest.mark.parametrize("journal_mode", ["WAL", "DELETE"])
@pytest.mark.parametrize(
    ("command", "exit_code", "message"),
    [
        ("backup backup.db", 0, "Backed up"),
        ("copy sqlite:///old.db sqlite:///copy.db", 0, "Copied everything"),
        ("unlist result abc", 1, f"schema 0004, and this command needs {REVISIONS[-1]}"),
        ("relist player abc", 1, "Make a backup, then start"),
        ("delete-player abc --yes", 1, "Make a backup, then start"),
    ],
)
def test_no_command_changes_a_database_of_an_older_release(
    tmp_path, monkeypatch, journal_mode, command, exit_code, message
):
    monkeypatch.chdir(tmp_path)
    source = tmp_path / "old.db"
    url = create_old_database(source, journal_mode=journal_mode)
    expected = source.read_bytes(), source.stat().st_mtime_ns, dump_database(source)
    assert message in run_command(*command.split(), url=url, exit_code=exit_code)
    assert (source.read_bytes(), source.stat().st_mtime_ns, dump_database(source)) == expected


@pytest.mark.parametrize("revision", ["0004", "9999"])
def test_a_backup_keeps_the_revision_and_includes_the_wal(tmp_path, revision):
    source, target = tmp_path / "live #1.db", tmp_path / "backups/backup.db"
    target.parent.mkdir()
    url = create_old_database(source)
    with closing(sqlite3.connect(source)) as server:
        server.execute("UPDATE alembic_version SET version_num = ?", [revision])
        server.execute("UPDATE players SET name = 'only in the WAL'")
        server.commit()
        run_command("backup", str(target), url=url)
    assert list(target.parent.iterdir()) == [target]
    assert target.stat().st_mode & 0o777 == 0o600
    assert dump_database(target) == dump_database(source)


def test_a_backup_is_synced_before_it_is_renamed_and_its_directory_after(tmp_path, monkeypatch):
    url, target = create_old_database(tmp_path / "old.db"), tmp_path / "backup.db"
    syncs = []
    monkeypatch.setattr(
        backup, "sync_file", lambda path: syncs.append((path.stat().st_ino, target.exists()))
    )
    run_command("backup", str(target), url=url)
    assert syncs == [(target.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


def test_a_failed_backup_leaves_no_file(tmp_path, monkeypatch):
    def fail_sync(_path):
        raise OSError("No space left on device")

    url, output_directory = create_old_database(tmp_path / "old.db"), tmp_path / "backups"
    output_directory.mkdir()
    monkeypatch.setattr(backup, "sync_file", fail_sync)
    assert "No space" in run_command(
        "backup", str(output_directory / "backup.db"), url=url, exit_code=1
    )
    assert list(output_directory.iterdir()) == []


@pytest.mark.parametrize("release", ["0001-every-kind", "0005"])
def test_a_copy_of_an_older_release_equals_its_migration(tmp_path, database_url, release):
    source_url = create_old_database(tmp_path / "old.db", release)
    run_command("copy", source_url, database_url)
    run_command("copy", database_url, return_url := build_default_url(tmp_path / "returned"))
    open_database(source_url)
    assert read_all_rows(database_url) == read_all_rows(return_url) == read_all_rows(source_url)


def test_a_rejected_target_is_not_migrated(populated_url, tmp_path):
    old_url = create_old_database(tmp_path / "old.db")
    expected = dump_database(tmp_path / "old.db")
    for source_url in (populated_url, old_url):
        assert "already holds data" in run_command("copy", source_url, old_url, exit_code=1)
    assert dump_database(tmp_path / "old.db") == expected
    open_database(new_url := build_default_url(tmp_path / "new"))
    assert "newer than the source's 0004" in run_command("copy", old_url, new_url, exit_code=1)


@pytest.mark.parametrize(
    ("text", "message"), [("", "no Minesweeper tables"), ("notes\n" * 100, "not a database")]
)
def test_a_file_without_the_games_tables_is_not_backed_up(tmp_path, text, message):
    (tmp_path / "minesweeper.db").write_text(text)
    assert message in run_command(
        "backup", str(tmp_path / "backup.db"), url=build_default_url(tmp_path), exit_code=1
    )
    assert not (tmp_path / "backup.db").exists()


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("sqlite:////no/such/file.db", "no database at"),
        ("mysql://localhost/games", "must start with"),
        ("games.db", "not of the form"),
        ("sqlite://", "needs a file"),
    ],
)
def test_an_invalid_url_is_reported_with_the_reason(url, reason):
    assert reason in run_command("unlist", "result", "abc", url=url, exit_code=1)


def test_an_unsupported_sqlite_version_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 26, 0))
    monkeypatch.setattr("sqlite3.sqlite_version", "3.26.0")
    assert "3.26.0, and the game needs 3.27" in run_command(
        "serve", url=build_default_url(tmp_path), exit_code=1
    )


def test_unlisting_removes_a_result_and_then_a_player(player, other, database_url, clock):
    def get_rankings():
        entries = other.get("/leaderboard", preset="intermediate", mode="no-guess")["all_time"]
        return [entry["game_id"] for entry in entries], len(other.get("/daily")["standings"])

    player.post("/player", name="bot")
    fast, slow = (
        player.win_timed_game(seconds, clock, mode="no-guess")["id"] for seconds in (20, 30)
    )
    player.post("/daily")
    player.win_game()
    run_command("unlist", "result", f"https://example.com/games/{fast}?move=3", url=database_url)
    assert get_rankings() == ([slow], 1)
    run_command("unlist", "player", slow, url=database_url)
    player.post("/player", name="renamed")
    assert get_rankings() == ([], 0)
    assert len(player.get("/history")["games"]) == 3
    assert "no game" in run_command("unlist", "player", "nothing", url=database_url, exit_code=1)
    run_command("relist", "player", slow, url=database_url)
    assert get_rankings() == ([slow], 1)


def test_a_host_deletes_one_player_after_confirming(player, other, database_url):
    player.post("/player", name="Ada")
    deleted_id, kept_id = (
        client.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")["id"] for client in (player, other)
    )
    assert "Delete 'Ada'" in run_command("delete-player", deleted_id, url=database_url, exit_code=1)
    other.get(f"/games/{deleted_id}")
    run_command(
        "delete-player", f"https://example.com/games/{deleted_id}#review", "--yes", url=database_url
    )
    other.get(f"/games/{deleted_id}", 404)
    other.get(f"/games/{kept_id}")
    assert player.get("/player")["name"] is None


def test_commands_take_a_nickname_and_are_logged(app, player, other, database_url):
    player.create_account("Head Teacher")
    other.post("/player", name="Ann")
    assert "needs a password" in run_command("grant-admin", "Ann", url=database_url, exit_code=1)
    assert "No player" in run_command("grant-admin", "Nobody", url=database_url, exit_code=1)
    run_command("grant-admin", "headteacher", url=database_url)
    run_command("unlist", "player", "ann", url=database_url)
    run_command("label-bot", "ann", url=database_url)
    labelling, hiding, _grant = player.get("/admin/log")["entries"]
    assert (labelling["kind"], hiding["from_shell"]) == ("label-bot", True)
    player.post(f"/admin/log/{hiding['id']}/undo")
    GameClient(app).get("/players/Ann")
    run_command("delete-player", "Ann", "--yes", url=database_url)
    assert other.get("/player")["name"] is None
    run_command("revoke-admin", "Head Teacher", url=database_url)
    player.get("/admin", 404)


def test_a_locked_out_admin_gets_a_recovery_link_from_the_shell(player, other, database_url):
    player.create_account("Host")
    run_command("grant-admin", "Host", url=database_url)
    other.post(run_command("recovery-link", "Host", url=database_url).split()[-1])
    other.get("/admin")
    player.get("/admin", 404)


def test_a_nickname_that_is_another_players_game_id_is_ambiguous(player, other, database_url):
    game_id = player.import_board(SMALL_BOARD, "dig/0/3")["id"]
    other.post("/player", name=game_id)
    output = run_command("delete-player", game_id, "--yes", url=database_url, exit_code=1)
    assert "whole link" in output
    player.get(f"/games/{game_id}")
