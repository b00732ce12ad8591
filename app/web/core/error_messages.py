"""Translated messages for domain errors and HTTP errors."""

import math

from flask import request
from werkzeug.exceptions import HTTPException

from app.engine import Level
from app.engine.errors import DomainError, Plural
from app.web.core import formatting
from app.web.core.attempt_limits import TooManyAttemptsError
from app.web.core.i18n import _, ngettext
from app.web.core.quotas.bodies import TemporaryStorageUnavailableError
from app.web.core.quotas.request_usage import CpuQueueFullError, StorageQuotaError


def format_error(error: DomainError) -> str:
    """Return `error.message` in the request's language, with its placeholders filled."""
    values = {name: _format_value(value) for name, value in error.get_message_values().items()}
    return _translate_message(error.message, values)


def _translate_message(message: str | Plural, values: dict[str, object]) -> str:
    if isinstance(message, str):
        return _(message, **values)
    values.pop("num", None)  # `ngettext` fills it.
    return ngettext(message.singular, message.plural, message.count, **values)


def _format_value(value: object) -> object:
    match value:
        case Level():
            return formatting.format_level(value)
        case Plural():
            return _translate_message(value, {})
        case list():
            return _(", ").join(str(_format_value(item)) for item in value)
        case (int(row), int(column)):
            return formatting.format_cell((row, column))
        case _:
            return value


def format_http_error(error: HTTPException) -> str:
    match error:
        case CpuQueueFullError():
            return _("The server is busy with other long calculations. Try again in a few seconds.")
        case StorageQuotaError():
            return ngettext(
                "Too much has been stored from your network lately. Try again in %(num)d minute.",
                "Too much has been stored from your network lately. Try again in %(num)d minutes.",
                math.ceil(error.wait_s / 60),
            )
        case TooManyAttemptsError():
            return ngettext(
                "Too many wrong tries. Try again in %(num)d minute.",
                "Too many wrong tries. Try again in %(num)d minutes.",
                math.ceil(error.wait_s / 60),
            )
        case TemporaryStorageUnavailableError():
            return _(
                "The server cannot take uploads just now: its temporary folder is full or cannot "
                "be written. Try again later, and tell its host if it keeps happening."
            )
        case _:
            return format_http_status(error.code or 500)


def format_http_status(status: int) -> str:
    limit_mb = f"{(request.max_content_length or 0) / 2**20:.2g}"
    messages = {
        401: _("This address needs a bearer token, which is missing or wrong."),
        403: _("That request came from another site, so it was not carried out."),
        404: _("There is no page at this address."),
        405: _("This address cannot be opened that way. Your game is unchanged."),
        413: _("That is too large. The limit here is %(size)s MB.", size=limit_mb),
        429: _("Too many requests. Wait a minute, then try again."),
        500: _(
            "Something went wrong on the server. Try again, and tell its host if it keeps "
            "happening."
        ),
        503: _("The database is unavailable just now. Try again in a moment."),
    }
    return messages.get(status) or _("The server could not understand that request.")
