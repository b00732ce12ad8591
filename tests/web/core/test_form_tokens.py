"""A form's token identifies a double click, and reveals no session id or recovery key."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from app import create_app
from app.clock import now_ms
from app.storage import maintenance
from app.storage.form_tokens import DOUBLE_CLICK_MS
from app.storage.tables import form_tokens
from tests.game_client import GameClient

TOKEN, OTHER_TOKEN = "a" * 32, "b" * 32
EXPIRY_SECONDS = DOUBLE_CLICK_MS / 1000 + 1

pytestmark = pytest.mark.usefixtures("clock")


def test_two_first_requests_from_one_form_create_one_player(player, other):
    games = [client.post("/daily", token=TOKEN) for client in (player, other)]
    assert (games[0]["id"], player.cookie) == (games[1]["id"], other.cookie)
    assert len(player.get("/daily")["standings"]) == 1


def test_concurrent_first_requests_get_one_session_and_one_recovery_key(app):
    clients = [GameClient(app) for _ in range(6)]
    with ThreadPoolExecutor(len(clients)) as pool:
        keys = set(pool.map(lambda client: client.create_recovery_key(token=TOKEN), clients))
    assert len(keys) == len({client.cookie for client in clients}) == 1
    GameClient(app).post("/recover", key=keys.pop())


def test_secrets_are_not_derived_from_the_token(player, tmp_path):
    second_site = GameClient(create_app({"DATA_DIR": tmp_path / "second"}))
    assert player.create_recovery_key(token=TOKEN) != second_site.create_recovery_key(token=TOKEN)
    assert player.cookie != second_site.cookie


def test_a_token_opens_no_session_after_the_double_click(player, other, clock):
    player.post("/player", name="Ann", token=TOKEN)
    clock.seconds += EXPIRY_SECONDS
    other.post("/new", preset="beginner", token=TOKEN)
    assert other.get("/player")["name"] is None


def test_a_token_opens_no_session_from_another_address(player, other):
    player.post("/player", name="Ann", token=TOKEN)
    other.client.environ_base["REMOTE_ADDR"] = "192.0.2.1"
    other.post("/new", preset="beginner", token=TOKEN)
    assert other.get("/player")["name"] is None


def test_a_token_does_not_restore_a_deleted_session_id(player, other):
    player.post("/player", name="Ann", token=TOKEN)
    deleted_id = player.cookie
    player.post("/player/delete", confirm="yes")
    other.post("/player", name="Bob", token=TOKEN)
    assert other.cookie != deleted_id


def test_a_repeated_form_gives_the_same_key_only_during_the_double_click(app, player, clock):
    first_key = player.create_recovery_key(token=TOKEN)
    assert player.create_recovery_key(token=TOKEN) == first_key
    clock.seconds += EXPIRY_SECONDS
    assert player.create_recovery_key(token=TOKEN) != first_key
    GameClient(app).post("/recover", 404, key=first_key)


def test_a_repeated_form_does_not_restore_a_replaced_key(app, player):
    keys = [player.create_recovery_key(token=token) for token in (TOKEN, OTHER_TOKEN, TOKEN)]
    for key, expected_status in zip(keys, (404, 404, 200), strict=True):
        GameClient(app).post("/recover", expected_status, key=key)


def test_expired_salts_are_deleted(app, database, clock):
    for token in (TOKEN, OTHER_TOKEN):
        clock.seconds += EXPIRY_SECONDS
        GameClient(app).post("/new", preset="beginner", token=token)
    with database.read() as connection:
        assert connection.scalar(select(func.count()).select_from(form_tokens)) == 1
    maintenance.run_cleanup(database, now_ms() + DOUBLE_CLICK_MS + 1)
    with database.read() as connection:
        assert connection.execute(select(form_tokens)).all() == []
