"""Helpers shared by the tests of moderation."""

from app.services.moderation import player_actions
from app.services.moderation.moderator import Moderator
from app.storage.accounts import credentials
from tests.game_client import SMALL_BOARD, GameClient


def get_player_id(client):
    with client.client.session_transaction() as session:
        return session.player_id


def create_admin(app, name):
    """Store a placeholder for the password's hash, since real hashing is deliberately slow."""
    client = GameClient(app)
    client.post("/player", name=name)
    player_id = get_player_id(client)
    with client.database.write() as connection:
        credentials.set_password_hash(connection, player_id, "placeholder")
        credentials.set_admin(connection, player_id, True)
    return client


def set_admin(client, is_admin):
    player_actions.set_admin(Moderator(client.database), get_player_id(client), is_admin)


def finish_game(client):
    return client.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")["id"]


def list_log_kinds(admin):
    return [entry["kind"] for entry in admin.get("/admin/log")["entries"]]


def list_reported_texts(admin):
    return [report["text"] for report in admin.get("/admin/reports")["reports"]]


def undo_action(admin, response, expected_status=200):
    return admin.post(f"/admin/log/{response['entry']['id']}/undo", expected_status)
