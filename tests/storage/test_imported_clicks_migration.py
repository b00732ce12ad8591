"""Migration 0007 corrects the clicks of replays that earlier releases imported."""

from functools import reduce
from random import Random

import pytest
from alembic import command
from alembic.config import Config
from msgspec.structs import replace
from sqlalchemy import MetaData, insert, select

from app.engine import Action, BoardSource, Game, GameOptions, GameState, Mode, Move
from app.engine.game_state import CHECKPOINT_INTERVAL
from app.storage.database import Database
from app.storage.serialization import codec
from tests.boards import parse_layout, parse_moves

BOARD = parse_layout(".....*. ....... ..*...*")
LOSING_DIG = "dig/0/5"


def create_state(moves, layout=BOARD, source=BoardSource.IMPORTED_REPLAY, interval_ms=100):
    state = GameState("game", GameOptions(Mode.CLASSIC, source=source), Game.from_layout(layout))
    for index, move in enumerate(moves):
        state = state.play(move, now=index * interval_ms)
    return state


@pytest.fixture
def migrate(database_url):
    """Store `states` under schema 0006, upgrade to 0007, and return the rows of each table."""

    def store_and_upgrade(*states, completed_items=(), data=None):
        with database.write() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "app.storage:migrations")
            command.upgrade(config, "0006")
            metadata = MetaData()
            metadata.reflect(connection)
            tables = metadata.tables
            connection.execute(insert(tables["players"]), {"id": "ann", "unlisted": False})
            for index, state in enumerate(states):
                game_id = f"game{index:03}"
                row = codec.summarize_game(state) | {
                    "id": game_id,
                    "player_id": "ann",
                    "finished_at": 0,
                }
                row |= {"outcome": "lost", "origin": state.options.history_category.value}
                connection.execute(
                    insert(tables["games"]), row | {"ranked": False, "unlisted": False}
                )
                replay = {"game_id": game_id, "data": data or codec.encode_game(state)}
                connection.execute(insert(tables["replays"]), replay)
            for item in completed_items:
                connection.execute(
                    insert(tables["completions"]), {"player_id": "ann", "item": item}
                )
            command.upgrade(config, "0007")
            return {
                name: connection.execute(select(table).order_by(*table.primary_key)).all()
                for name, table in tables.items()
            }

    database = Database(database_url)
    yield store_and_upgrade
    database.close()


def test_only_uncounted_clicks_are_removed(migrate):
    expected_by_stored = {
        "dig/0/0 flag/2/2 flag/1/3 chord/1/3": "dig/0/0 flag/2/2 chord/1/3",
        "dig/0/0 flag/2/2 chord/1/3": "dig/0/0 flag/2/2 chord/1/3",
        "dig/0/0 flag/1/3 dig/1/3": "dig/0/0 flag/1/3 dig/1/3",
        "dig/0/0 flag/1/3 flag/1/3 chord/1/3": "dig/0/0 flag/1/3 chord/1/3",
        "chord/0/0 flag/2/2 flag/2/2 flag/2/6 dig/0/0": "flag/2/6 dig/0/0",
        "flag/2/2 flag/2/2": "",
    }
    states = [create_state(parse_moves(f"{script} {LOSING_DIG}")) for script in expected_by_stored]
    rows = migrate(*states)
    cases = zip(expected_by_stored.values(), states, rows["replays"], rows["games"], strict=True)
    for script, stored, replay, game in cases:
        expected_moves, corrected = (
            parse_moves(f"{script} {LOSING_DIG}"),
            codec.decode_game(replay.data),
        )
        assert list(corrected.history) == expected_moves
        assert corrected.history.get_elapsed_ms_after(corrected.moves) == stored.elapsed_ms
        assert replace(corrected, log=stored.log, moves=stored.moves) == stored
        assert (game.clicks, game.no_flags) == (len(expected_moves), "flag" not in script)


def test_slow_chords_and_games_played_here_are_unchanged(migrate):
    moves = parse_moves(f"dig/0/0 flag/1/3 chord/1/3 {LOSING_DIG}")
    states = [
        create_state(moves, interval_ms=501),
        create_state(moves, source=BoardSource.GENERATED),
    ]
    rows = migrate(*states)
    assert [codec.decode_game(row.data) for row in rows["replays"]] == states
    assert [row.clicks for row in rows["games"]] == [4, 4]


def test_every_batch_is_corrected(migrate):
    state = create_state(parse_moves(f"dig/0/0 flag/1/3 chord/1/3 {LOSING_DIG}"))
    assert [row.clicks for row in migrate(*[state] * 101)["games"]] == [3] * 101


def test_checkpoints_match_the_corrected_log(migrate):
    rng = Random(7)
    lines = ["".join(rng.choices("*.", (1, 7), k=100)) for _ in range(100)]
    layout = parse_layout(" ".join(lines))
    mines, safe_cells = layout.grid.list_cells(layout.mines), layout.grid.list_cells(layout.safe)
    first_cell = safe_cells[0]
    moves = [Move(Action.DIG, *first_cell)]
    for _ in range(2600):
        moves += [Move(Action.FLAG, *rng.choice(mines)), Move(Action.DIG, *rng.choice(safe_cells))]
        moves += [Move(Action.CHORD, *rng.choice(safe_cells))]
        moves += [Move(Action.FLAG, *first_cell), Move(Action.CHORD, *first_cell)]
    corrected = codec.decode_game(migrate(create_state(moves, layout))["replays"][0].data)
    expected = reduce(Game.play, corrected.history[:CHECKPOINT_INTERVAL], Game.from_layout(layout))
    assert corrected.moves == len(moves) - 2600
    assert corrected.checkpoints == ((expected.opened, expected.flags),)


def test_solved_mistakes_keep_their_moves(migrate):
    state = create_state(parse_moves(f"dig/0/0 flag/1/3 chord/1/3 dig/0/6 {LOSING_DIG}"))
    items = ["mistakes_game000-3", "mistakes_game000-4", "mistakes_other-4", "chords"]
    rows = migrate(state, completed_items=items)
    expected = {"mistakes_game000-2", "mistakes_game000-3", "mistakes_other-4", "chords"}
    assert {row.item for row in rows["completions"]} == expected


def test_a_damaged_game_is_skipped(migrate):
    rows = migrate(create_state(parse_moves(LOSING_DIG)), data=b"\x92\x02\x80")
    assert rows["replays"][0].data == b"\x92\x02\x80"
