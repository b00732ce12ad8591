"""The request and response types of the site's own routes."""

from typing import NotRequired, TypedDict


class UnlockFields(TypedDict):
    password: str
    next: NotRequired[str]


class UnlockJson(TypedDict):
    unlocked: bool


class RetentionJson(TypedDict):
    """How long things are kept. `daily_backups` is 0 if the server makes none."""

    session_days: int
    deleted_save_days: int
    unplayed_challenge_days: int
    closed_room_days: int
    report_days: int
    moderation_log_days: int
    known_devices: int
    daily_backups: int


class AboutJson(TypedDict):
    """`text` is the host's own, and may be empty."""

    name: str
    version: str
    private: bool
    text: str
    retention: RetentionJson
