"""The types of the document in which a player downloads their data."""

from typing import TypedDict

from app.storage.campaign.player_data import CampaignRecord
from app.storage.games import saved_games
from app.storage.matches.player_data import MatchesRecord
from app.storage.moderation import action_log, reports
from app.storage.puzzles.player_data import PuzzlesRecord
from app.storage.races import challenges, participants
from app.storage.records import game_history
from app.storage.rooms.player_data import RoomsRecord
from app.web.game.schemas import GameJson, RecordJson
from app.web.learning.schemas import LearningJson


class AccountRecord(TypedDict):
    """`sign_ins` has the latest sign-in of each known browser."""

    created_at: int | None
    has_password: bool
    has_recovery_link: bool
    admin: bool
    bot: bool
    hidden: bool
    show_games: bool
    sign_ins: list[int]


class DataHeader(TypedDict):
    name: str | None
    account: AccountRecord
    current_game: GameJson | None
    challenge_attempts: list[challenges.OwnAttempt]
    challenges_joined: list[participants.OwnEntry]
    challenges_made: list[challenges.OwnChallenge]
    learning: LearningJson
    campaign: CampaignRecord
    puzzles: PuzzlesRecord
    rooms: RoomsRecord
    matches: MatchesRecord
    reports_made: list[reports.ReportMade]
    reports_received: list[reports.ReportReceived]
    moderation_received: list[action_log.ActionReceived]
    moderation_taken: list[action_log.ActionTaken]


class SavedRecord(saved_games.SavedGame, RecordJson):
    pass


class EndedRecord(game_history.EndedGame, RecordJson):
    pass


class DataJson(DataHeader):
    saved_games: list[SavedRecord]
    games: list[EndedRecord]
