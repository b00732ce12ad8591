"""Everything that is stored about a player, as one JSON document."""

from collections.abc import Iterator, Mapping

import msgspec

from app.engine import GameState
from app.storage import Connection
from app.storage.accounts import credentials, players
from app.storage.campaign import player_data as campaign_data
from app.storage.database import Database
from app.storage.games import review_queue
from app.storage.games import saved_games as game_saved_games
from app.storage.matches import player_data as match_data
from app.storage.moderation import action_log, reports, search
from app.storage.puzzles import player_data as puzzle_data
from app.storage.races import challenges, participants
from app.storage.records import game_history
from app.storage.rooms import player_data as room_data
from app.web.account.export_schemas import AccountRecord, DataHeader
from app.web.game.schemas import build_game_json, build_record_json
from app.web.learning.presenters import Progress


def stream_player_data(
    database: Database, player_id: str, current_state: GameState | None
) -> Iterator[bytes]:
    """Return the document in chunks, so that memory does not grow with the player's history."""
    review_queue.count_player_mistakes(database, player_id)
    learning = Progress(database, player_id).to_json()
    with database.read() as connection:
        saved_summaries = game_saved_games.list_saved_games(connection, player_id)
        header: DataHeader = {
            "name": players.get_player(connection, player_id).name,
            "account": _build_account_record(connection, player_id),
            "current_game": build_game_json(current_state) if current_state else None,
            "challenge_attempts": challenges.list_attempts(connection, player_id),
            "learning": learning,
            "challenges_joined": participants.list_participations(connection, player_id),
            "challenges_made": challenges.list_owned_challenges(connection, player_id),
            "campaign": campaign_data.export_player(connection, player_id),
            "puzzles": puzzle_data.export_player(connection, player_id),
            "rooms": room_data.export_player(connection, player_id),
            "matches": match_data.export_player(connection, player_id),
            "reports_made": reports.list_reports_made(connection, player_id),
            "reports_received": reports.list_reports_received(connection, player_id),
            "moderation_received": action_log.list_actions_received(connection, player_id),
            "moderation_taken": action_log.list_actions_taken(connection, player_id),
        }
    return _iter_chunks(header, saved_summaries, database, player_id)


def _build_account_record(connection: Connection, player_id: str) -> AccountRecord:
    player = players.get_player(connection, player_id)
    summary = search.find_player(connection, player_id)
    return AccountRecord(
        created_at=summary["created_at"] if summary else None,
        has_password=player.has_password,
        has_recovery_link=player.has_recovery_link,
        admin=player.is_admin,
        bot=player.is_bot,
        hidden=player.unlisted,
        show_games=player.shows_games,
        sign_ins=credentials.list_sign_in_times(connection, player_id),
    )


def _iter_chunks(
    header: DataHeader,
    saved_summaries: list[game_saved_games.SavedGame],
    database: Database,
    player_id: str,
) -> Iterator[bytes]:
    def iter_saved_games() -> Iterator[tuple[Mapping[str, object], GameState | None]]:
        for summary in saved_summaries:
            with database.read() as connection:
                state = game_saved_games.find_saved_game(connection, player_id, summary["id"])
            yield summary, state

    sections = {
        "saved_games": iter_saved_games(),
        "games": game_history.iter_all_games(database, player_id),
    }
    yield msgspec.json.encode(header).removesuffix(b"}")
    for name, games in sections.items():
        yield f',\n"{name}":['.encode()
        for index, (summary, state) in enumerate(games):
            yield (b",\n" if index else b"\n") + _encode_game(summary, state)
        yield b"]"
    yield b"}\n"


def _encode_game(summary: Mapping[str, object], state: GameState | None) -> bytes:
    return msgspec.json.encode({**summary, **(build_record_json(state) if state else {})})
