"""Lenient parsing of the fields of a query, a form or a JSON body."""

import re
import secrets
import sys
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import TypeVar, cast

import msgspec
from flask import Flask, Response, g, request, session
from msgspec.inspect import (
    BoolType,
    EnumType,
    IntType,
    Metadata,
    StrType,
    Type,
    TypedDictType,
    type_info,
)
from werkzeug.routing import BaseConverter

from app.engine import Action, Move
from app.storage.accounts.names import get_name_key
from app.web.core.errors import (
    InvalidCellError,
    InvalidChoiceError,
    InvalidJsonError,
    InvalidNameError,
    InvalidTitleError,
    OutOfRangeError,
)
from app.web.core.openapi import PageFields

MAX_NAME_LENGTH = 32
MAX_TITLE_LENGTH = 60
TOKEN_BYTES = 24

Fields = TypeVar("Fields", bound=Mapping[str, object])

NUMBER_PATTERN = r"[+-]?\d{1,30}"  # \d and int() both take full-width digits
# A name cannot consist only of these invisible characters, but Persian, Korean and emoji use them.
_INVISIBLE = re.compile("[\u200c\u200d\U000e0020-\U000e007f\u115f\u1160\u2800\u3164\uffa0]")
_BOOLEANS = dict.fromkeys(("yes", "true", "on", "1"), True)
_BOOLEANS |= dict.fromkeys(("no", "false", "off", "0"), False)
_json_decoder = msgspec.json.Decoder(dict[str, str | int | None])


class IdConverter(BaseConverter):
    regex = r"[A-Za-z0-9_-]{1,64}"


class NicknameConverter(BaseConverter):
    """A nickname as one path segment. A lookup must compare names by `get_name_key`."""

    def to_url(self, value: str) -> str:
        # Proxies decode %2F, and browsers resolve "..". The full-width forms have the same key.
        segment = value.replace("/", "／").replace("\\", "＼")
        return super().to_url(segment.replace(".", "．") if segment in (".", "..") else segment)


def init_app(app: Flask) -> None:
    app.url_map.converters["nickname"] = NicknameConverter
    app.url_map.converters["id"] = IdConverter
    app.before_request(_reject_invalid_json)
    app.after_request(_allow_back_navigation)


def _reject_invalid_json() -> None:
    """Parse a JSON body before the view runs, so that parsing never fails in an error handler."""
    if "json" in request.environ.get("CONTENT_TYPE", "").lower():
        get_fields()


def _allow_back_navigation(response: Response) -> Response:
    """Let the browser cache the HTML response to a POST, or Back would show a browser error.

    A session that has signed in may be on a shared computer, so its pages are never stored.
    """
    if request.method == "POST" and response.mimetype == "text/html" and "sign_in" not in session:
        response.headers.setdefault("Cache-Control", "private, no-cache")
    return response


def get_fields() -> Mapping[str, str]:
    """Return the fields of the query, and of a form or JSON body."""
    submitted: dict[str, str] | None = g.get("fields")
    if submitted is None:
        submitted = g.fields = (
            request.values.to_dict()
        )  # An error page gets these if JSON is invalid.
        if request.is_json:
            submitted |= _parse_json_fields()
    return submitted


def _parse_json_fields() -> dict[str, str]:
    try:
        body = _json_decoder.decode(request.get_data() or b"{}")
    except ValueError as error:
        raise InvalidJsonError from error
    return {name: str(value) for name, value in body.items() if value is not None}


def get_text(field: str) -> str:
    return get_fields().get(field, "").strip()


def is_id(raw_value: str) -> bool:
    """Return whether `raw_value` has an id's syntax. PostgreSQL rejects some strings in queries."""
    return re.fullmatch(IdConverter.regex, raw_value) is not None


def parse_int(raw_value: str) -> int | None:
    return int(raw_value) if re.fullmatch(NUMBER_PATTERN, raw_value) else None


def read_fields(fields_type: type[Fields], *, max_value: int = sys.maxsize) -> Fields:
    """Return the request's fields with the types, bounds and choices that `fields_type` declares.

    A blank field counts as absent. Each field is parsed on access, so one that the view does not
    use cannot fail the request. `max_value` bounds the integers that declare no maximum, for
    limits that depend on the request, such as a game's move count.

    Integers, booleans and choices are checked, and string lengths are not. Declare a choice with
    an enum or `build_enum_meta`, since `Literal` is not supported.
    """
    return cast(Fields, _ParsedFields(_get_field_types(fields_type), max_value))


class _ParsedFields(Mapping[str, object]):
    def __init__(self, field_types: Mapping[str, Type], max_value: int) -> None:
        self._field_types = field_types
        self._max_value = max_value

    def __getitem__(self, name: str) -> object:
        if not (raw_value := get_text(name)):
            raise KeyError(name)
        return _parse_value(name, raw_value, self._field_types[name], self._max_value)

    def __iter__(self) -> Iterator[str]:
        return filter(get_text, self._field_types)

    def __len__(self) -> int:
        return sum(1 for _name in self)


@cache
def _get_field_types(fields_type: type) -> dict[str, Type]:
    return {field.name: field.type for field in cast(TypedDictType, type_info(fields_type)).fields}


def _parse_value(name: str, raw_value: str, field_type: Type, max_value: int) -> object:
    match field_type:
        case IntType(ge=int(minimum), le=int(maximum)):
            return _parse_integer(name, raw_value, minimum, maximum)
        case IntType(ge=int(minimum), lt=int(limit)):
            return _parse_integer(name, raw_value, minimum, limit - 1)
        case IntType(ge=int(minimum)):
            return _parse_integer(name, raw_value, minimum, max_value)
        case StrType():
            return raw_value
        case BoolType():
            return _parse_boolean(name, raw_value)
        case EnumType(cls=enum_type):
            return enum_type(_parse_choice(name, raw_value, [item.value for item in enum_type]))
        case Metadata(type=StrType(), extra_json_schema={"enum": choices}):
            return _parse_choice(name, raw_value, choices)
        case Metadata(type=inner_type):
            return _parse_value(name, raw_value, inner_type, max_value)
    raise TypeError(f"field {name!r} has the unsupported type {field_type}")


def _parse_integer(name: str, raw_value: str, minimum: int, maximum: int) -> int:
    value = parse_int(raw_value)
    if value is None or not minimum <= value <= maximum:
        raise OutOfRangeError(name, minimum, maximum)
    return value


def _parse_boolean(name: str, raw_value: str) -> bool:
    if (value := _BOOLEANS.get(raw_value.lower())) is None:
        raise InvalidChoiceError(name, ("yes", "no"))
    return value


def _parse_choice(name: str, raw_value: str, choices: Collection[str]) -> str:
    if (value := raw_value.lower()) not in choices:
        raise InvalidChoiceError(name, choices)
    return value


def get_page_number() -> int:
    return read_fields(PageFields).get("page", 1)


def get_form_token() -> str:
    """Return the random token that deduplicates a double submit, or "" if it is too short."""
    submitted = get_text("token")
    return submitted if len(submitted) >= TOKEN_BYTES else ""


def generate_form_token() -> str:
    return secrets.token_urlsafe(TOKEN_BYTES)


def get_input_mode() -> Action:
    """Read the dig/flag switch, which every form of the game page submits."""
    return Action.FLAG if get_text("tool") == Action.FLAG else Action.DIG


def parse_move(action: Action, x: str, y: str) -> Move:
    row, column = parse_int(x), parse_int(y)
    if row is None or column is None:
        raise InvalidCellError
    return Move(action, row, column)


def read_nickname() -> str:
    return _read_display_text("name", InvalidNameError(MAX_NAME_LENGTH))


def read_title() -> str | None:
    return (
        _read_display_text("title", InvalidTitleError(MAX_TITLE_LENGTH))
        if get_text("title")
        else None
    )


def _read_display_text(field: str, invalid_error: InvalidNameError | InvalidTitleError) -> str:
    """Read a short text that other people will see."""
    raw_value = " ".join(get_text(field).split())
    line = unicodedata.normalize("NFC", raw_value[: 4 * invalid_error.max_length])
    categories = {unicodedata.category(character) for character in _INVISIBLE.sub("", line)}
    # Control and direction marks could garble the text around it.
    if (
        len(line) > invalid_error.max_length
        or categories & {"Cc", "Cf"}
        or categories <= {"Zs", "Mn"}
    ):
        raise invalid_error
    if not get_name_key(line):  # It would render as blank.
        raise invalid_error
    return line
