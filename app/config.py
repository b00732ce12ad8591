"""Settings, in increasing precedence: defaults, MINESWEEPER_* variables, `create_app(config)`."""

import json
import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import click
import msgspec
from platformdirs import user_data_path

from app import flask_settings
from app.storage.database import build_default_url

_PACKAGE_DIRECTORY = Path(__file__).parent
# Templates and static files are inside the package in a wheel, and next to it in a checkout.
_IS_INSTALLED = (_PACKAGE_DIRECTORY / "templates").is_dir()
ASSETS_DIRECTORY = _PACKAGE_DIRECTORY if _IS_INSTALLED else _PACKAGE_DIRECTORY.parent
DEFAULT_SITE_NAME = "Minesweeper"
MAX_SECRET_LENGTH = 1000
_ENV_PREFIX = "MINESWEEPER_"
_PATH_SETTING_NAMES = ("ABOUT_FILE", "BACKUP_DIR", "DATA_DIR")
_TEXT_SETTING_NAMES = ("METRICS_TOKEN", "SITE_NAME", "SITE_PASSWORD")


class ConfigurationError(click.ClickException, RuntimeError):
    """`flask run` prints the first base class without a traceback, and gunicorn the second."""


# It must not be blank, and must fit in an HTTP header.
_Secret = Annotated[str, msgspec.Meta(max_length=MAX_SECRET_LENGTH, pattern=r"^$|^.*\S.*$")]


class _Settings(msgspec.Struct, rename="upper"):
    about_file: str | None = None
    backup_count: Annotated[int, msgspec.Meta(ge=1)] = 7
    backup_dir: str | None = None
    data_dir: str = str(
        user_data_path("minesweeper-web") if _IS_INSTALLED else ASSETS_DIRECTORY / "instance"
    )
    database_url: str = ""
    metrics_token: _Secret | None = None
    prefetch_enabled: bool = True
    proxy_count: Annotated[int, msgspec.Meta(ge=0)] = 0
    ratelimit_enabled: bool = True
    ratelimit_storage_uri: str = "memory://"
    site_name: Annotated[str, msgspec.Meta(max_length=60, pattern=r"\S")] = DEFAULT_SITE_NAME
    site_password: _Secret | None = None
    # These are Flask's own settings, with other defaults.
    session_cookie_name: str | None = None  # None means a name that is unique to the site.
    session_cookie_samesite: str | None = "Lax"
    session_cookie_secure: bool | None = None  # None means True for requests over HTTPS.


_APP_SETTING_NAMES = _Settings.__struct_encode_fields__
_ALL_SETTING_NAMES = {
    *_APP_SETTING_NAMES,
    *flask_settings.SETTING_TYPES,
    *flask_settings.REJECTION_REASONS,
}


def load_config(overrides: Mapping[str, Any] | None = None) -> dict[str, Any]:
    values = _read_environment() | dict(overrides or {})
    values = {name: _validate_flask_setting(name, value) for name, value in values.items()}
    for name in _PATH_SETTING_NAMES:
        if isinstance(path := values.get(name), str | os.PathLike) and path:
            values[name] = _expand_path(name, Path(path))
    try:
        settings = msgspec.convert(values, _Settings, strict=False)
    except msgspec.ValidationError as error:
        raise ConfigurationError(f"A {_ENV_PREFIX}* setting is wrong: {error}") from error
    if not settings.database_url:
        settings.database_url = build_default_url(Path(settings.data_dir).absolute())
    return {**values, **msgspec.to_builtins(settings)}


def has_database_location(overrides: Mapping[str, Any]) -> bool:
    """Return whether `overrides` or the environment sets DATA_DIR or DATABASE_URL."""
    values = _read_environment() | dict(overrides)
    return bool(values.get("DATA_DIR") or values.get("DATABASE_URL"))


def create_setting_directory(directory: Path, setting_name: str) -> None:
    """Create a private `directory` that `setting_name` needs, or raise `ConfigurationError`."""
    message = f"{setting_name} needs to write to {directory}"
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ConfigurationError(f"{message}: {error.strerror}") from error
    if not os.access(directory, os.W_OK):
        raise ConfigurationError(f"{message}: the directory is not writable")


def _expand_path(name: str, path: Path) -> str:
    try:
        return str(path.expanduser().absolute())
    except RuntimeError as error:
        raise ConfigurationError(f"{name}={path} is invalid: {error}") from error


def _validate_flask_setting(name: str, value: Any) -> Any:
    """Return `value` as the type that Flask expects. Other settings pass through unchanged."""
    reason = flask_settings.REJECTION_REASONS.get(name)
    if reason and value is not None and value is not False:
        raise ConfigurationError(f"{name} is not supported, so remove that setting. {reason}")
    try:
        return msgspec.convert(value, flask_settings.SETTING_TYPES.get(name, Any), strict=False)
    except msgspec.ValidationError as error:
        raise ConfigurationError(f"{name}={value!r} is invalid: {error}") from error


def _read_environment() -> dict[str, Any]:
    return {
        (name := variable.removeprefix(_ENV_PREFIX)): _parse_variable(name, text)
        for variable, text in os.environ.items()
        if variable.startswith(_ENV_PREFIX) and text
    }


def _parse_variable(name: str, text: str) -> Any:
    # `os.environ` decodes an invalid byte as a lone surrogate, which cannot be encoded again.
    if name in _TEXT_SETTING_NAMES and re.search(r"[\udc80-\udcff]", text):
        raise ConfigurationError(f"{_ENV_PREFIX}{name} is not valid UTF-8.")
    if name in _APP_SETTING_NAMES:
        return text
    if name not in _ALL_SETTING_NAMES:
        (closest_name,) = get_close_matches(name, _ALL_SETTING_NAMES, n=1, cutoff=0)
        raise ConfigurationError(
            f"{_ENV_PREFIX}{name} is not a setting. Did you mean {_ENV_PREFIX}{closest_name}?"
        )
    # Parse as JSON if possible, as Flask's `from_prefixed_env` does. Also accept True and False.
    try:
        return json.loads(text.lower() if text in ("True", "False") else text)
    except ValueError:
        return text
