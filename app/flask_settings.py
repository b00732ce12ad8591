"""Every key of `Flask.default_config`: the type of its value, or why the game rejects it."""

from typing import Annotated, Any

from msgspec import Meta

_Size = Annotated[int, Meta(ge=0)]
_HostName = Annotated[str, Meta(pattern=r"^[^\s,/*\"']+$")]
_Path = Annotated[str, Meta(pattern="^/")]
_MAX_UPLOAD_BYTES = 10 * 2**20  # MAX_CONTENT_LENGTH can only lower the routes' own limits.

SETTING_TYPES: dict[str, Any] = {
    "APPLICATION_ROOT": _Path,
    "DEBUG": bool | None,
    "EXPLAIN_TEMPLATE_LOADING": bool,
    "MAX_CONTENT_LENGTH": Annotated[int, Meta(gt=0, le=_MAX_UPLOAD_BYTES)] | None,
    "MAX_COOKIE_SIZE": _Size,
    "MAX_FORM_MEMORY_SIZE": _Size | None,
    "MAX_FORM_PARTS": _Size | None,
    "PREFERRED_URL_SCHEME": Annotated[str, Meta(pattern="^https?$")],
    "PROPAGATE_EXCEPTIONS": bool | None,
    "PROVIDE_AUTOMATIC_OPTIONS": bool,
    "SECRET_KEY": Any,  # The game does not use it, but Flask extensions may.
    "SERVER_NAME": _HostName | None,
    "SESSION_COOKIE_DOMAIN": _HostName | None,
    "SESSION_COOKIE_HTTPONLY": bool,
    "SESSION_COOKIE_PARTITIONED": bool,
    "SESSION_COOKIE_PATH": _Path | None,
    "SESSION_COOKIE_SAMESITE": Annotated[str, Meta(pattern="(?i)^(lax|strict|none)$")] | None,
    "TEMPLATES_AUTO_RELOAD": bool | None,
    "TESTING": bool,
    "TRUSTED_HOSTS": list[_HostName] | _HostName | None,
    "USE_X_SENDFILE": bool,
}

_HANDLED_ERRORS = "The game has its own handler for every HTTP error."
REJECTION_REASONS = {
    "PERMANENT_SESSION_LIFETIME": (
        "A session lasts 400 days from its last change. It is a player's only key to their "
        "history unless they keep a recovery link, and browsers cap cookies at 400 days."
    ),
    "SECRET_KEY_FALLBACKS": "Sessions are stored on the server, and no cookie is signed.",
    "SEND_FILE_MAX_AGE_DEFAULT": (
        "Static URLs change with their content and are cached for a year, unless DEBUG is true."
    ),
    "SESSION_REFRESH_EACH_REQUEST": "The session cookie is renewed once a day, by a change.",
    "TRAP_BAD_REQUEST_ERRORS": _HANDLED_ERRORS,
    "TRAP_HTTP_EXCEPTIONS": _HANDLED_ERRORS,
}
