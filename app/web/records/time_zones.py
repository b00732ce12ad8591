"""The time zone in which a player's day and week begin."""

from dataclasses import dataclass
from datetime import UTC, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from flask import request

from app.engine.errors import N_, DomainError

_COOKIE_NAME = "time_zone"  # set by static/js/records/time-zone.js
_get_zone_names = cache(available_timezones)


@dataclass
class UnknownTimeZoneError(DomainError):
    field: str

    message = N_("“%(field)s” must name a time zone, such as Asia/Shanghai or UTC.")


def resolve_time_zone(requested_name: str | None) -> tzinfo:
    """Return the zone `requested_name` if it is given, else the browser's if known, else UTC."""
    name = requested_name or request.cookies.get(_COOKIE_NAME, "UTC")
    if name == "UTC":
        return UTC
    if name in _get_zone_names():
        return ZoneInfo(name)
    if requested_name:
        raise UnknownTimeZoneError("time_zone")
    return UTC
