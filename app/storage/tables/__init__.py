"""The schema. Times are milliseconds since 1970 in UTC. A change here needs a migration."""

from app.storage.tables import coop, matchmaking, puzzle_results, stages
from app.storage.tables.base import metadata
from app.storage.tables.gameplay import bests, games, recounts, replays, saved_games
from app.storage.tables.identity import (
    accounts,
    known_devices,
    players,
    recovery_keys,
    session_moves,
    sessions,
)
from app.storage.tables.learning import completions, practice
from app.storage.tables.moderation import moderation_actions, reports
from app.storage.tables.racing import attempts, challenges, entrants
from app.storage.tables.system import event_batches, form_tokens, site, sweeps

__all__ = [
    "accounts",
    "attempts",
    "bests",
    "challenges",
    "completions",
    "coop",
    "entrants",
    "event_batches",
    "form_tokens",
    "games",
    "known_devices",
    "matchmaking",
    "metadata",
    "moderation_actions",
    "players",
    "practice",
    "puzzle_results",
    "recounts",
    "recovery_keys",
    "replays",
    "reports",
    "saved_games",
    "session_moves",
    "sessions",
    "site",
    "stages",
    "sweeps",
]
