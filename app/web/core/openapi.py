"""Declarations of a route's request and response types, the source of /openapi.json."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, NotRequired, TypedDict, TypeVar

from msgspec import Meta

from app.engine import Cell
from app.engine.grid import MAX_SIDE

View = TypeVar("View", bound=Callable[..., Any])


class Operation(NamedTuple):
    id: str
    response_types: tuple[type, ...]
    request_type: type | None


def api(
    operation_id: str, *response_types: type, request_type: type | None = None
) -> Callable[[View], View]:
    """Add a route to the documented API. The view's docstring becomes its description.

    `operation_id` is its public name in OpenAPI, and must not change once released.
    `response_types` are the TypedDicts that it may return, or `bytes` for a file.
    `request_type` is the TypedDict of its fields, which `request_params.read_fields` parses.
    """

    def decorate(view: View) -> View:
        vars(view)["operation"] = Operation(operation_id, response_types, request_type)
        return view

    return decorate


def build_enum_meta(*choices: str) -> Meta:
    return Meta(extra_json_schema={"enum": list(choices)})


Index = Annotated[int, Meta(ge=0, lt=MAX_SIDE, description="Counts from 0.")]
Upload = Annotated[str, Meta(extra_json_schema={"format": "binary"})]
PageNumber = Annotated[int, Meta(ge=1, le=1_000_000)]
YesNo = Annotated[bool, build_enum_meta("no", "yes")]


class PageFields(TypedDict, total=False):
    page: PageNumber


class ErrorJson(TypedDict):
    """What is wrong and how to mend it.

    A tangled position comes with its certain cells, and an impossible one with its wrong numbers.
    A screenshot that failed comes with what was read.
    """

    error: str
    safe: NotRequired[list[Cell]]
    mines: NotRequired[list[Cell]]
    disagreeing: NotRequired[list[Cell]]
    grid: NotRequired[list[str]]
    unsure: NotRequired[list[Cell]]
