"""Record the current schema's fixture in `releases/`: python -m tests.storage.record_release

It plays through the routes until every table has a row. Then it writes a dump of the database,
and the responses that later releases must still return for it.
"""

import io
import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from sqlalchemy import func, select

from app import create_app
from app.clock import now_ms
from app.storage import maintenance
from app.storage.tables import metadata
from app.web.core.request_params import generate_form_token
from tests.game_client import SMALL_BOARD, GameClient, list_winning_moves
from tests.storage.test_releases import RELEASES
from tests.web.admin.helpers import set_admin, undo_action
from tests.web.campaign.helpers import win_by_deduction, win_stage
from tests.web.learning.test_lessons import COURSE, play_lesson, solve_lesson
from tests.web.learning.test_puzzles import answer_puzzles
from tests.web.matches.helpers import pair_players, pair_with_computer, start_match
from tests.web.races.helpers import create_race, start_race
from tests.web.rooms.helpers import load_game, send_moves, win_board
from tests.web.rush.test_rush import play_run

START_SECONDS = 1_800_446_400
MODES = ("classic", "no-guess", "tournament", "original")
PLAYER_PATHS = ("/", "/player", "/history", "/learn", "/challenges", "/rooms", "/rush")
# These depend on the solver and on the request's host, and not only on the database.
UNSTORED_FIELDS = {"review", "share"}
# Enough flag moves for a log to be offloaded to `session_moves`.
FLAG_TOGGLE_COUNT = 260


class Scenario:
    """Three players use every feature. `paths` collects the resources that they create."""

    def __init__(self, app, clock):
        self.app, self.clock = app, clock
        self.players = {name: GameClient(app) for name in ("admin", "player", "guest")}
        self.admin, self.player, self.guest = self.players.values()
        self.paths = {}

    def play(self):
        self.create_accounts()
        self.play_solo_games()
        self.import_games()
        self.play_races()
        self.play_matches()
        self.play_room()
        self.solve_stages_and_puzzles()
        self.moderate_names()
        self.leave_games_unfinished()

    def create_accounts(self):
        self.admin.create_account("Host")
        set_admin(self.admin, True)
        self.player.create_account("玩家 One")
        self.recovery_key = self.player.create_recovery_key()
        self.player.post("/player/visibility", show_games="yes")
        self.guest.post("/player", name="Rude")

    def play_solo_games(self):
        for mode in MODES:
            self.player.start_game("beginner", mode)
            self._win_game(f"{mode} win")
        self.player.post("/new", preset="portrait", mode="no-guess", level="hard")
        self.player.post("/dig/4/4")
        self.player.post("/hint", step=3)
        self._add_game("hinted loss", self.player.lose_game())
        self.player.post(f"{self.paths['hinted loss']}/retry", at=1)
        self._win_game("retry")
        self.player.post("/new", preset="portrait", lives=3, auto_flag="yes")
        self.player.post("/dig/4/4")
        self.player.lose_game()
        self._win_game("win with a lost life")

    def import_games(self):
        self._add_game("imported board", self.player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3"))
        replay = io.BytesIO(self.player.client.get(f"{self.paths['tournament win']}.evf").data)
        self._add_game("imported replay", self.player.post("/import", file=(replay, "win.evf")))

    def play_races(self):
        self.player.post("/daily")
        self._add_game("daily loss", self.player.lose_game())
        race = create_race(self.admin, preset="portrait", penalty=10, public="yes")
        self.player.post(f"{race}/join")
        self.guest.post(f"{race}/join", name="Racer")
        start_race(race, self.admin, self.clock, self.player, self.guest)
        self.player.lose_game()
        self._win_game("race win with a penalty")
        self.guest.win_game()
        rematch = self.admin.post(f"{race}/rematch")
        challenge = self.player.post("/challenges", board=SMALL_BOARD, title="Own board")
        self.paths |= {
            "race": race,
            "rematch": f"/c/{rematch['code']}",
            "challenge": f"/c/{challenge['code']}",
        }

    def play_matches(self):
        code = pair_players(self.player, self.guest)
        start_match(code, self.clock, self.player, self.guest)
        self.guest.lose_game()
        self._win_game("match win")
        self.paths["match"] = f"/matches/{code}"
        code = start_match(pair_with_computer(self.player, self.clock), self.clock, self.player)
        self.player.post("/quit")
        self.paths["match with the computer"] = f"/matches/{code}"
        self.paths["race with the computer"] = f"/c/{code}"

    def play_room(self):
        room = "/rooms/" + self.player.post("/rooms", preset="portrait", title="Family")["code"]
        self.guest.post(f"{room}/join", name="Teammate")
        win_board(self.guest, room)
        self.player.post(f"{room}/next")
        game = load_game(self.player.database, room)
        x, y = game.grid.list_cells(game.required_layout.mines)[0]
        send_moves(self.guest, room, [f"dig/{x}/{y}"])
        send_moves(self.player, room, list_winning_moves(game)[:1])
        self.paths |= {"room": room, "room replay": f"{room}/replays/1"}

    def solve_stages_and_puzzles(self):
        play_lesson(self.player, COURSE[0].name, solve_lesson(COURSE[0]))
        win_stage(self.player, 1)
        self.player.post("/campaign/2")
        self.clock.seconds += 200  # Over par, for two stars.
        self._add_game("stage", win_by_deduction(self.player))
        answer_puzzles(self.player, "1-1", True, False)
        answer_puzzles(self.player, "rated", True, True, False)
        self.player.post("/puzzles", kind="rated")
        self.paths["rush"] = f"/rush/{play_run(self.player, score=3)['id']}"

    def moderate_names(self):
        self.player.post("/players/Rude/report", reason="It insults me")
        self.admin.post("/admin/players/Rude/rename", name="Polite")
        undo_action(self.admin, self.admin.post("/admin/players/Polite/hide"))
        self.player.post("/players/Polite/report", reason="Still open")

    def leave_games_unfinished(self):
        self.player.start_game("intermediate", "tournament")
        self.player.post("/save")
        self.player.post("/new", preset="intermediate", lives=3)
        self.player.post("/dig/4/4")
        self.player.lose_game()
        self.guest.import_board(SMALL_BOARD, ["dig/0/0"] + ["flag/0/3"] * FLAG_TOGGLE_COUNT)
        self.guest.post("/matchmaking", preset="expert")

    def record_responses(self):
        shared_paths = ["/stats", "/campaign", "/daily", "/leaderboards", "/leaderboard/ratings"]
        paths = {
            "admin": ["/admin/log", "/admin/reports", "/admin/players"],
            "player": [*shared_paths, "/rush/leaderboard", *self.paths.values()],
            "guest": ["/players/玩家 One", self.paths["match"]],
        }
        return {
            name: {
                "cookie": client.cookie,
                "answers": {
                    path: get_stored_fields(client, path) for path in (*PLAYER_PATHS, *paths[name])
                },
            }
            for name, client in self.players.items()
        }

    def fill_transient_tables(self):
        """Leave a form token, a game that awaits its review, and the time of a cleanup."""
        visitor = GameClient(self.app)
        visitor.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")
        visitor.create_recovery_key(token=generate_form_token())
        maintenance.run_cleanup(visitor.database, now_ms())

    def _win_game(self, label):
        self.clock.seconds += 30
        self._add_game(label, self.player.win_game())

    def _add_game(self, label, game):
        self.clock.seconds += 1
        self.paths[label] = f"/games/{game['id']}"


def get_stored_fields(client, path):
    response = client.get(path)
    return {name: value for name, value in response.items() if name not in UNSTORED_FIELDS}


def list_empty_tables(database):
    with database.read() as connection:
        return [
            table.name
            for table in metadata.sorted_tables
            if not connection.scalar(select(func.count()).select_from(table))
        ]


def write_fixture(database_path, expected):
    with closing(sqlite3.connect(database_path)) as connection:
        (schema,) = connection.execute("SELECT version_num FROM alembic_version").fetchone()
        dump = "\n".join(connection.iterdump())
    for suffix, text in (("sql", dump), ("json", json.dumps(expected, ensure_ascii=False))):
        # Mode "x" raises FileExistsError, which protects a released fixture.
        with (RELEASES / f"{schema}.{suffix}").open("x", encoding="utf-8") as file:
            print(text, file=file)


def main():
    clock = SimpleNamespace(seconds=START_SECONDS)
    frozen_time = SimpleNamespace(time=lambda: clock.seconds)
    with tempfile.TemporaryDirectory() as directory, mock.patch("app.clock.time", frozen_time):
        database_path = Path(directory) / "release.db"
        app = create_app({"DATABASE_URL": f"sqlite:///{database_path}"})
        scenario = Scenario(app, clock)
        scenario.play()
        expected = {
            "recorded_at_seconds": clock.seconds,
            "cookie_name": app.config["SESSION_COOKIE_NAME"],
            "recovery_key": scenario.recovery_key,
            "paths": scenario.paths,
            "browsers": scenario.record_responses(),
        }
        scenario.fill_transient_tables()
        if empty_tables := list_empty_tables(app.session_interface.database):
            raise SystemExit(f"Extend Scenario to write to these tables: {', '.join(empty_tables)}")
        write_fixture(database_path, expected)


if __name__ == "__main__":
    main()
