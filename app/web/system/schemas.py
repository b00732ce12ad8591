"""Request and response types of the system routes."""

from typing import Literal, TypedDict


class HealthJson(TypedDict):
    status: Literal["ok"]
