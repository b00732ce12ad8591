import dataclasses
from collections.abc import Collection
from importlib import import_module
from itertools import product
from typing import Literal

import pytest
from flask import Flask

from app.engine import Cell, GameState, Level
from app.engine.errors import (
    ConflictError,
    DomainError,
    ForbiddenError,
    NotFoundError,
    OutsideBoardError,
)
from app.formats.errors import WrongMineCountError
from app.web.core.error_messages import format_error
from app.web.core.i18n import LANGUAGES
from tests.servers import ROOT

SAMPLES_BY_TYPE = {
    int: [0, 1, 2],
    bool: [False, True],
    str: ["text"],
    Cell: [(0, 1)],
    Collection[str]: [("yes", "no")],
    GameState: [None],
    Level: [Level.EASY],
    Literal["rows", "cols"]: ["rows", "cols"],
    tuple[Level, ...]: [(Level.EASY, Level.HARD)],
}


def find_subclasses(base):
    children = base.__subclasses__()
    return set(children).union(*map(find_subclasses, children))


def build_sample_errors():
    for path in ROOT.glob("app/**/errors.py"):  # The application imports some of them lazily.
        import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    categories = {ConflictError, ForbiddenError, NotFoundError}
    for error_type in find_subclasses(DomainError) - categories:
        fields = dataclasses.fields(error_type) if dataclasses.is_dataclass(error_type) else []
        for arguments in product(*(SAMPLES_BY_TYPE[field.type] for field in fields)):
            yield error_type(*arguments)


def translate_error(error, language):
    with Flask(__name__).test_request_context(headers={"Accept-Language": language}):
        return format_error(error)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_error_has_a_message_with_its_placeholders_filled(language):
    with Flask(__name__).test_request_context(headers={"Accept-Language": language}):
        for error in build_sample_errors():
            message = format_error(error)
            assert message != type(error).__name__
            assert "%(" not in message


def test_cells_count_from_0_in_python_and_from_1_for_players():
    error = OutsideBoardError(9, 0, rows=9, cols=9)
    assert str(error).startswith("The cell at (9, 0) is outside the board.")
    assert translate_error(error, "en").startswith("The cell at row 10, column 1 is outside")


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (WrongMineCountError(1, 2), "The header promises 1 mine and 2 follow."),
        (WrongMineCountError(2, 1), "The header promises 2 mines and 1 follows."),
    ],
)
def test_each_count_selects_its_own_plural_form(error, expected):
    assert str(error) == translate_error(error, "en") == expected
