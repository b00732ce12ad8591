"""A page that is open while the site's database is restored."""

import pytest

from app.storage.backup import back_up_database
from app.storage.database import Database, build_default_url
from app.storage.restore import restore_database
from tests.browser.test_rooms import expect_open, list_numbered_cells, open_room
from tests.servers import start_gunicorn


@pytest.fixture
def database_url(tmp_path):
    return build_default_url(tmp_path)


@pytest.fixture
def site(database_url):
    with start_gunicorn(database_url, workers=1) as server:
        yield server.port, Database(database_url)


def test_a_room_shows_the_restored_board_and_plays_on(desktop, database_url, tmp_path):
    path, game = open_room(desktop)
    cell = list_numbered_cells(game)[0]
    back_up_database(database_url, tmp_path / "backup.db")
    desktop.post(f"{path}/dig/{{}}/{{}}".format(*cell))
    expect_open(desktop, game, cell)
    restore_database(tmp_path / "backup.db", database_url)
    desktop.expect_cell_class(*cell, "covered")
    desktop.get_cell(*cell).click()
    desktop.wait_until(lambda: desktop.get(path)["moves"] == 2)
    expect_open(desktop, game, cell)
