"""No kind of player gets past the site's password or the metrics token by being that player."""

import pytest

from app.storage.accounts import credentials, players
from app.storage.records import leaderboard
from tests.game_client import GameClient

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def create_client(app, role):
    client = GameClient(app)
    if role == "stranger":
        return client
    client.create_account("Zelda")
    with client.database.write() as connection:
        player_id = players.find_name_owner(connection, "Zelda")
        leaderboard.set_listed(connection, player_id, None, role != "hidden player")
        credentials.set_admin(connection, player_id, role in ("admin", "former admin"))
        if role == "former admin":
            credentials.set_admin(connection, player_id, False)
    if role == "signed out":
        old_cookie = client.cookie
        client.post("/logout")
        client.client.set_cookie(app.config["SESSION_COOKIE_NAME"], old_cookie)
    return client


@pytest.mark.parametrize(
    "role", ["stranger", "player", "hidden player", "admin", "former admin", "signed out"]
)
def test_access_depends_only_on_the_password_and_the_token(make_app, tmp_path, role):
    def get_statuses():
        paths = ("/about", "/robots.txt", "/unlock", "/metrics")
        return [client.client.get(path).status_code for path in paths]

    client = create_client(make_app(), role)
    assert get_statuses() == [200, 200, 303, 404]
    client.client.application = make_app(
        SITE_PASSWORD="secret", METRICS_TOKEN="token", DATA_DIR=tmp_path
    )
    assert get_statuses() == [401, 401, 200, 401]
    client.post("/unlock", password="secret")
    assert get_statuses() == [200, 200, 303, 401]


def test_signing_in_and_out_leaves_the_site_unlocked(make_app):
    client = GameClient(make_app(SITE_PASSWORD="secret"))
    client.sign_in("Zelda", expected_status=401)
    client.post("/unlock", password="secret")
    client.create_account("Zelda")
    client.post("/logout")
    assert client.sign_in("Zelda")["name"] == "Zelda"
