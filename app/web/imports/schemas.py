"""Request and response types of the import route."""

from typing import Annotated, TypedDict

from msgspec import Meta

from app.web.core.openapi import Upload, YesNo

MAX_FILES = 100  # per request


class OpenFields(TypedDict, total=False):
    board: Annotated[str, Meta(examples=["*..\n..."])]
    file: Annotated[list[Upload], Meta(max_length=MAX_FILES)]
    report: YesNo


class KeptFile(TypedDict):
    file: str | None
    id: str


class FailedFile(TypedDict):
    file: str | None
    error: str


class ReportJson(TypedDict):
    games: list[KeptFile]
    failed: list[FailedFile]
