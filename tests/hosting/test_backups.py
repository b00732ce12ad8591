"""Daily backups, and restoring one."""

import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from app import create_app
from app.cli import main
from app.clock import DAY_MS, now_ms
from app.config import ConfigurationError
from app.storage import backup, migrate, scheduled_backups, sessions
from app.storage.database import build_default_url, build_sqlite_url
from app.storage.errors import UnusableDatabaseError, WriteConflictError
from app.storage.migrate import open_database
from app.storage.restore import restore_database
from app.storage.scheduled_backups import back_up_if_due, find_latest_backup, list_backups
from app.storage.site import get_or_create_signing_key, get_or_create_site_id
from app.storage.tokens import hash_secret
from tests.game_client import SMALL_BOARD, GameClient
from tests.servers import ROOT, HttpClient, ServerProcess, start_server_command, wait_until

DAY_SECONDS = DAY_MS // 1000
RELEASES = ROOT / "tests/storage/releases"


@pytest.fixture
def database_url(tmp_path):
    return build_default_url(tmp_path)


@pytest.fixture
def backup_directory(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups"


@pytest.fixture
def backup_path(player, database_url, backup_directory):
    """A backup in which `player` is named Before, and has made one move."""
    player.post("/player", name="Before")
    player.import_board(SMALL_BOARD, "dig/0/0")
    backup.back_up_database(database_url, backup_directory / "a backup?.db")
    player.post("/player", name="After")
    return backup_directory / "a backup?.db"


def run_restore(path, url, exit_code=0):
    result = CliRunner().invoke(main, ["restore", str(path)], env={"MINESWEEPER_DATABASE_URL": url})
    assert result.exit_code == exit_code, result.output
    return result.output


def list_ages_in_days(directory):
    return [(now_ms() - item.created_at) // DAY_MS for item in list_backups(directory)]


def corrupt_last_page(path):
    with path.open("r+b") as file:
        file.seek(-4096, 2)
        file.write(b"\xff" * 4096)


def test_one_backup_is_made_each_day_and_the_oldest_are_deleted(database, backup_directory, clock):
    (backup_directory / "minesweeper-2020-01-01.db").touch()  # the host's own
    site_id = get_or_create_site_id(database)
    assert find_latest_backup(backup_directory, site_id) is None
    for _ in range(10):
        clock.seconds += DAY_SECONDS // 2
        back_up_if_due(database, backup_directory, 3)
    assert list_ages_in_days(backup_directory) == [0, 1, 2]
    assert (backup_directory / "minesweeper-2020-01-01.db").exists()
    latest = find_latest_backup(str(backup_directory), site_id)  # as the setting holds it
    assert (latest.size_bytes, latest.path.stat().st_mode & 0o777) == (
        latest.path.stat().st_size,
        0o600,
    )


def test_a_backup_dated_in_the_future_does_not_displace_others(database, backup_directory, clock):
    for day_count in (1000, -1000, 1, 1):
        clock.seconds += day_count * DAY_SECONDS
        back_up_if_due(database, backup_directory, 3)
    assert list_ages_in_days(backup_directory) == [0, 1, 2]


def test_a_new_database_keeps_the_backups_of_a_lost_one(database, backup_directory, tmp_path):
    back_up_if_due(database, backup_directory, 1)
    back_up_if_due(open_database(build_default_url(tmp_path / "new")), backup_directory, 1)
    assert len(list_backups(backup_directory)) == 2


def test_a_corrupt_database_does_not_replace_a_good_backup(
    database, backup_directory, tmp_path, clock
):
    back_up_if_due(database, backup_directory, 1)
    files = set(backup_directory.iterdir())
    database.close()
    corrupt_last_page(tmp_path / "minesweeper.db")
    clock.seconds += DAY_SECONDS
    with pytest.raises(UnusableDatabaseError):
        back_up_if_due(database, backup_directory, 1)
    assert set(backup_directory.iterdir()) == files


def test_a_worker_skips_the_backup_that_another_is_making(database, backup_directory, monkeypatch):
    def verify_and_start_another(path):
        monkeypatch.undo()
        back_up_if_due(database, backup_directory, 7)
        assert path.exists()
        assert not list_backups(backup_directory)

    monkeypatch.setattr(scheduled_backups, "verify_backup", verify_and_start_another)
    back_up_if_due(database, backup_directory, 7)
    assert len(list_backups(backup_directory)) == 1


def test_a_quiet_site_keeps_backing_up_after_a_failure(
    make_app, backup_directory, clock, monkeypatch, caplog
):
    for name in ("CHECK_INTERVAL_SECONDS", "RETRY_INTERVAL_SECONDS"):
        monkeypatch.setattr(f"app.web.system.daily_backups.{name}", 0.01)
    app = make_app(BACKUP_DIR=backup_directory)
    backup_directory.rmdir()
    backup_directory.touch()
    app.test_client().get("/healthz")
    wait_until(lambda: "The daily backup to" in caplog.text)
    backup_directory.unlink()
    wait_until(lambda: list_ages_in_days(backup_directory) == [0])
    clock.seconds += DAY_SECONDS
    wait_until(lambda: list_ages_in_days(backup_directory) == [0, 1])


def test_unusable_backup_settings_stop_the_start(make_app, tmp_path):
    with pytest.raises(ConfigurationError, match="BACKUP_COUNT"):
        make_app(BACKUP_COUNT=0)
    with pytest.raises(ConfigurationError, match="BACKUP_DIR needs to write to"):
        make_app(BACKUP_DIR=tmp_path / "minesweeper.db")
    with pytest.raises(ConfigurationError, match="BACKUP_DIR=~no-such-user/backups"):
        make_app(BACKUP_DIR="~no-such-user/backups")


def test_postgresql_is_referred_to_its_own_tools(postgres, backup_path, tmp_path):
    with postgres.create_database() as url:
        with pytest.raises(ConfigurationError, match="pg_dump"):
            create_app({"DATABASE_URL": url, "BACKUP_DIR": tmp_path})
        assert "pg_restore" in run_restore(backup_path, url, exit_code=1)


def test_a_restore_is_seen_at_once_and_can_be_undone(player, backup_path, database_url, tmp_path):
    content = backup_path.read_bytes()
    output = run_restore(backup_path, database_url)
    assert player.get("/player")["name"] == "Before"
    assert backup_path.read_bytes() == content

    [replaced_path] = tmp_path.glob("minesweeper-replaced-*")
    assert str(replaced_path) in output
    assert "restart" not in output
    run_restore(replaced_path, database_url)
    assert player.get("/player")["name"] == "After"


def test_a_request_that_spans_a_restore_gets_a_write_conflict(
    player, database, database_url, tmp_path
):
    player.import_board(SMALL_BOARD, "dig/0/0")
    backup.back_up_database(database_url, tmp_path / "backup.db")
    session_id = hash_secret(player.cookie)
    record = sessions.load_session(database, session_id)
    restore_database(tmp_path / "backup.db", database_url)
    context = sessions.SessionContext(database, session_id, record.player_id, record.state)
    with pytest.raises(WriteConflictError):
        sessions.commit_session(context, record, sessions.SessionUpdate(record.state), {})


def test_a_page_that_is_ahead_of_the_backup_is_told_so(player, backup_path, database_url):
    game = player.play_moves("flag/0/3 flag/2/3")
    run_restore(backup_path, database_url)
    player.post("/dig/1/3", 409, game=game["id"], move=game["moves"])
    assert player.post("/dig/1/3")["moves"] == 2


def test_each_restore_raises_the_version_of_a_room(player, database_url, tmp_path, clock):
    path = f"/rooms/{player.post('/rooms', preset='expert')['code']}"
    backup.back_up_database(database_url, tmp_path / "backup.db")
    for _ in range(2):
        shown = player.post(f"{path}/next", game=player.get(path)["id"])
        clock.seconds += 1
        run_restore(tmp_path / "backup.db", database_url)
        restored = player.get(path)
        assert (shown["round"], restored["round"]) == (2, 1)
        assert restored["version"] > shown["version"]


def test_a_private_site_stays_unlocked_after_an_older_backup(make_app, backup_path, database_url):
    with closing(sqlite3.connect(backup_path)) as connection, connection:
        connection.execute("UPDATE site SET signing_key = NULL")  # as the migration leaves it
    member = GameClient(make_app(SITE_PASSWORD="secret"))
    member.post("/unlock", password="secret")
    assert "restart" not in run_restore(backup_path, database_url)
    member.client.application = make_app(SITE_PASSWORD="secret")
    member.get("/about")


def set_revision(path, revision):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = ?", [revision])


@pytest.mark.parametrize(
    ("damage_file", "reason"),
    [
        (lambda path: path.write_text("a note" * 100), "not a database"),
        (lambda path: path.write_bytes(b""), "no Minesweeper tables"),
        (lambda path: path.write_bytes(path.read_bytes()[:50_000]), "malformed"),
        (corrupt_last_page, "not a usable backup"),
        (lambda path: set_revision(path, "9999"), "newer release"),
        (Path.unlink, "does not exist"),
    ],
)
def test_an_unusable_file_changes_nothing(player, backup_path, database_url, damage_file, reason):
    damage_file(backup_path)
    exit_code = 1 if backup_path.exists() else 2
    assert reason in run_restore(backup_path, database_url, exit_code)
    assert player.get("/player")["name"] == "After"


def test_nothing_changes_unless_the_replaced_database_is_kept(
    player, backup_path, database_url, monkeypatch
):
    def fail_for_replaced(source, target):
        if "replaced" in target.name:
            raise OSError("No space left on device")
        source.rename(target)

    monkeypatch.setattr(backup, "rename_durably", fail_for_replaced)
    assert "No space" in run_restore(backup_path, database_url, exit_code=1)
    assert player.post("/dig/1/3")["moves"] == 2
    assert player.get("/player")["name"] == "After"


def test_a_locked_database_is_reported(player, backup_path, database, database_url, monkeypatch):
    monkeypatch.setattr("app.storage.backends.sqlite.TIMEOUT_SECONDS", 0)
    monkeypatch.setattr("app.storage.restore._MAX_LOCK_ATTEMPTS", 2)
    with database.write():
        assert "locked" in run_restore(backup_path, database_url, exit_code=1)
    assert player.get("/player")["name"] == "After"


@pytest.mark.parametrize("content", [None, b"not a database" * 100], ids=["missing", "corrupt"])
def test_a_lost_database_is_restored(player, backup_path, tmp_path, content):
    path = tmp_path / "lost/minesweeper.db"
    if content:
        path.parent.mkdir()
        path.write_bytes(content)
    assert "restart" in run_restore(backup_path, build_sqlite_url(path))
    kept_files = path.parent.glob("minesweeper-replaced-*.db")
    assert [file.read_bytes() for file in kept_files] == ([content] if content else [])
    player.client.application = create_app({"DATA_DIR": path.parent})
    assert player.get("/player")["name"] == "Before"


def test_a_database_with_a_corrupt_page_is_restored(player, backup_path, database, tmp_path):
    database.close()
    corrupt_last_page(tmp_path / "minesweeper.db")
    run_restore(backup_path, build_default_url(tmp_path))
    backup.verify_backup(tmp_path / "minesweeper.db")
    assert player.get("/player")["name"] == "Before"


def test_the_backup_of_another_site_needs_a_restart(backup_path, tmp_path):
    url = create_app({"DATA_DIR": tmp_path / "new"}).config["DATABASE_URL"]
    assert "restart" in run_restore(backup_path, url)


@pytest.mark.parametrize("release", ["0001", "0005"])
def test_a_backup_of_an_earlier_release_is_migrated(player, database_url, tmp_path, release):
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript((RELEASES / f"{release}.sql").read_text("utf-8"))
        query = "SELECT id FROM games WHERE outcome = 'won' ORDER BY finished_at LIMIT 1"
        [(game_id,)] = connection.execute(query)
    assert "restart" not in run_restore(tmp_path / "old.db", database_url)
    player.get(f"/games/{game_id}")
    player.start_game()


@pytest.mark.parametrize("revision", ["0006", "9999"])
def test_the_database_of_another_release_is_replaced(tmp_path, revision):
    """Neither backup nor database has the current columns of the `site` table."""
    url = build_default_url(tmp_path)
    with migrate.lock_schema(url) as connection:
        migrate.upgrade_schema(connection, "0006")
        connection.exec_driver_sql("INSERT INTO site VALUES (1, 'abcd1234')")
    backup.back_up_database(url, tmp_path / "old.db")
    if revision == "9999":
        get_or_create_signing_key(open_database(url))
        set_revision(tmp_path / "minesweeper.db", revision)
    assert ("restart" in run_restore(tmp_path / "old.db", url)) == (revision == "9999")
    assert get_or_create_site_id(open_database(url)) == "abcd1234"


@pytest.mark.slow
def test_a_server_backs_up_before_any_request(database_url, backup_directory):
    command = [sys.executable, "-c", "from app.cli import main; main()", "serve", "--port=0"]
    server = ServerProcess(command, 0, DATABASE_URL=database_url, BACKUP_DIR=backup_directory)
    try:
        wait_until(lambda: list_backups(backup_directory))
    finally:
        server.__exit__()


@pytest.mark.slow
def test_a_restore_under_load_loses_no_acknowledged_move(database_url, backup_directory, tmp_path):
    """Each move is in the kept database if it came before the restore, or else in the live one."""
    with start_server_command(database_url, BACKUP_DIR=backup_directory) as server:
        clients = [HttpClient(server.port) for _ in range(4)]
        board = "\n".join(["." * 49 + "*"] * 50)  # A slow restore must not reach its move limit.
        for client in clients:
            client.send_ok("POST", "/import", board=board)
        backup.back_up_database(database_url, tmp_path / "backup.db")
        move_counts = {client: [] for client in clients}

        def play_until_restored(client):
            counts = move_counts[client]
            while counts.count(1) < 2:
                status, game = client.send("POST", "/flag/0/0")
                assert status in (200, 503), game
                counts += [game["moves"]] if status == 200 else []

        with ThreadPoolExecutor(len(clients)) as executor:
            futures = [executor.submit(play_until_restored, client) for client in clients]
            wait_until(lambda: all(move_counts.values()))
            result = restore_database(tmp_path / "backup.db", database_url)
            for future in futures:
                future.result()

        assert [client.send_ok("GET", "/game")["moves"] for client in clients] == [1] * 4
        restore_database(result.replaced_path, database_url)
        for client, counts in move_counts.items():
            assert client.send_ok("GET", "/game")["moves"] == counts[-2]
        assert len(wait_until(lambda: list_backups(backup_directory))) == 1
        assert "Traceback" not in server.read_output()
    backup.verify_backup(tmp_path / "minesweeper.db")
