"""What merging and exporting a player do to the campaign. Deletion cascades from `players`."""

from typing import TypedDict

from sqlalchemy import Connection

from app.storage.campaign.stage_results import get_stars_by_stage, record_stars


class StageRecord(TypedDict):
    number: int
    stars: int


class CampaignRecord(TypedDict):
    stages: list[StageRecord]


def merge_players(connection: Connection, source_id: str, target_id: str) -> None:
    """Give `target_id` the higher star count of the two players on each stage."""
    for stage, stars in get_stars_by_stage(connection, source_id).items():
        record_stars(connection, target_id, stage, stars)


def export_player(connection: Connection, player_id: str) -> CampaignRecord:
    stars_by_stage = get_stars_by_stage(connection, player_id)
    return CampaignRecord(
        stages=[StageRecord(number=number, stars=stars) for number, stars in stars_by_stage.items()]
    )
