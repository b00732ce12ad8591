"""Request fields are parsed from the types that /openapi.json is built from."""

from typing import Annotated, TypedDict

import pytest
from flask import Flask
from msgspec import Meta

from app.engine import Level
from app.web.core.errors import InvalidChoiceError, OutOfRangeError
from app.web.core.openapi import YesNo, build_enum_meta
from app.web.core.request_params import read_fields


class ExampleFields(TypedDict, total=False):
    count: Annotated[int, Meta(ge=1, le=20, description="Has a maximum.")]
    index: Annotated[int, Meta(ge=0, lt=5)]
    move: Annotated[int, Meta(ge=0)]
    level: Level
    side: Annotated[str, build_enum_meta("right", "left")]
    live: YesNo
    title: str


def parse_query(**query):
    with Flask(__name__).test_request_context(query_string=query):
        return dict(read_fields(ExampleFields, max_value=7))


@pytest.mark.parametrize(
    ("name", "raw_value", "expected"),
    [
        ("count", " ２０ ", 20),
        ("index", "+4", 4),
        ("move", "7", 7),
        ("level", "EVIL", Level.EVIL),
        ("side", "Left", "left"),
        ("live", "On", True),
        ("live", "0", False),
        ("title", " Friday ", "Friday"),
    ],
)
def test_a_field_is_converted_to_its_declared_type(name, raw_value, expected):
    value = parse_query(**{name: raw_value})[name]
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("name", "raw_value", "expected"),
    [
        ("count", "0", OutOfRangeError("count", 1, 20)),
        ("count", "21", OutOfRangeError("count", 1, 20)),
        ("count", "1.5", OutOfRangeError("count", 1, 20)),
        ("index", "5", OutOfRangeError("index", 0, 4)),
        ("move", "8", OutOfRangeError("move", 0, 7)),
        ("level", "x", InvalidChoiceError("level", ["easy", "medium", "hard", "evil"])),
        ("side", "up", InvalidChoiceError("side", ["right", "left"])),
        ("live", "maybe", InvalidChoiceError("live", ("yes", "no"))),
    ],
)
def test_an_invalid_value_is_rejected_with_the_declared_limits(name, raw_value, expected):
    with pytest.raises(type(expected)) as raised:
        parse_query(**{name: raw_value})
    assert vars(raised.value) == vars(expected)


def test_blank_and_undeclared_fields_are_absent():
    assert parse_query(count=" ", unknown="1") == {}


def test_an_invalid_field_is_ignored_unless_it_is_accessed():
    with Flask(__name__).test_request_context(query_string={"count": "x", "index": "1"}):
        assert read_fields(ExampleFields)["index"] == 1
