"""Comparing participant names, and updating them when a nickname changes."""

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import update

from app.storage.accounts.names import get_name_key
from app.storage.tables import entrants, games
from tests.game_client import GameClient
from tests.web.races.helpers import create_race, get_standings_column, start_race


@pytest.mark.parametrize(
    ("name", "lookalike"),
    [
        *(("Ann", f"Ann{suffix}") for suffix in "\u3164\u2800\ufe0f\u034f\uffa0\u3000\U000e0100"),
        ("Zoé", "Zoe\u034f\u0301"),
        ("Strauß", "STRAUSS"),
    ],
)
def test_lookalikes_have_one_key(name, lookalike):
    assert get_name_key(name) == get_name_key(lookalike)


def test_visibly_different_names_have_different_keys():
    names = ["Zoe", "Zoé", "Zoe 2", "王", "玉", "कम", "काम", "👍", "👍🏽"]
    assert len({get_name_key(name) for name in names}) == len(names)


def test_a_lookalike_cannot_join(app, lobby, owner):
    for suffix in "\u3164\u2800\ufe0f\u034f":
        GameClient(app).client.post(f"{lobby}/join", data={"name": f"Ann{suffix}"})
    assert get_standings_column(owner, lobby, "name") == ["Ann", "Bo"]


@pytest.mark.parametrize("fields", [{}, {"name": "Zelda"}, {"name": "Zelda B"}])
def test_becoming_anonymous_erases_the_name_everywhere(owner, player, clock, fields):
    link = create_race(owner)
    player.post("/player", name="Zelda")
    player.post(f"{link}/join", **fields)
    start_race(link, owner, clock, player)
    replay_link = f"/games/{player.win_game()['id']}"
    rematch_link = "/c/" + owner.post(f"{link}/rematch")["code"]
    paths = (
        link,
        f"{link}.csv",
        f"{link}/projector",
        rematch_link,
        replay_link,
        f"{replay_link}.evf",
    )
    assert all(b"Zelda" in owner.client.get(path).data for path in paths)
    player.post("/player", anonymous="yes")
    assert not any(b"Zelda" in owner.client.get(path).data for path in paths)
    assert b"Zelda" not in player.client.get("/player/data").data


def test_a_new_nickname_replaces_the_old_one_but_not_a_chosen_name(app, lobby, owner):
    participant, other_lobby = GameClient(app), create_race(owner, title="Another")
    participant.post("/player", name="Ann")
    assert participant.post(f"{lobby}/join")["standings"][-1]["name"] == "Ann 2"
    participant.post(f"{other_lobby}/join", name="Team Red")
    participant.post("/player", name="Cy")
    assert get_standings_column(owner, lobby, "name") == ["Ann", "Bo", "Cy"]
    assert get_standings_column(owner, other_lobby, "name") == ["Team Red"]
    GameClient(app).post(f"{lobby}/join", 409, name="cy")


def test_a_nickname_cannot_duplicate_another_participants_name(lobby, owner, player):
    player.post("/player", anonymous="yes")
    player.post("/player", name="Bo")
    assert get_standings_column(owner, lobby, "name") == ["Bo 2", "Bo"]


def test_a_replay_has_the_name_that_the_standings_show(lobby, owner, player, clock):
    player.post("/player", anonymous="yes")
    player.post("/player", name="Bo")
    start_race(lobby, owner, clock, player)
    assert "<bdi>Bo 2</bdi>" in player.get_page(f"/games/{player.win_game()['id']}")


def test_a_merge_replaces_the_nickname_in_races(app, lobby, owner):
    source, target = GameClient(app), GameClient(app)
    source.post("/player", name="Source")
    source.post(f"{lobby}/join")
    target.post("/player", name="Target")
    source.post("/recover", key=target.create_recovery_key())
    assert get_standings_column(owner, lobby, "name") == ["Ann", "Bo", "Target"]


def test_a_player_with_only_a_race_name_can_become_anonymous(lobby, player):
    assert "Become anonymous" in player.get_page("/player")
    player.post("/player", anonymous="yes")
    assert "Become anonymous" not in player.get_page("/player")


def rerun_migration(database):
    with database.write() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "app.storage:migrations")
        command.stamp(config, "0007")
        command.upgrade(config, "0008")


def test_the_migration_adds_a_suffix_to_colliding_names(app, lobby, owner, database, clock):
    for index, name in enumerate(["Ann\u3164", "Ann 2", "C y"]):
        clock.seconds += 1
        GameClient(app).post(f"{lobby}/join", name=f"Guest {index}")
        with database.write() as connection:
            statement = update(entrants).filter_by(name=f"Guest {index}")
            connection.execute(statement.values(name=name, name_key=name.lower()))
    rerun_migration(database)
    assert get_standings_column(owner, lobby, "name") == [
        "Ann",
        "Bo",
        "Ann\u3164 3",
        "Ann 2",
        "C y",
    ]
    GameClient(app).post(f"{lobby}/join", 409, name="Cy")


def test_the_migration_marks_earlier_wins_in_the_archive(player, database, clock):
    player.post("/c/daily-2027-01-19/practice")
    player.win_game()
    with database.write() as connection:
        connection.execute(update(games).values(challenge=None))
    rerun_migration(database)
    assert player.get("/daily/archive")["days"][1]["outcome"] == "won"
