"""Median wall-clock ms of every feature through every interface, with a million games stored."""

from collections import defaultdict
from statistics import median

from app import create_app
from app.clock import now_ms
from app.engine import Mode, Position
from app.engine.layout import generate_random_layout
from app.solver import no_guess_layout, probabilities
from app.solver.no_guess import MAX_NO_GUESS_CELLS
from app.storage import maintenance
from benchmarks.common import (
    BOARDS,
    create_temporary_database,
    measure_wall_ms,
    print_table,
    record_game,
    rng,
)
from benchmarks.seed_database import seed_database
from tests.game_client import JSON_HEADERS, GameClient
from tests.servers import PostgresCluster

INTERFACES = {"HTML": {}, "JSON": JSON_HEADERS, "Script": JSON_HEADERS | {"X-Seen": ""}}
PAGES = (
    "/",
    "/history",
    "/history?page=190",
    "/stats",
    "/leaderboard",
    "/daily",
    "/daily/archive",
    "/challenges",
    "/learn",
)
ROUND_COUNT = 3


class RequestTimer:
    """Times one player's requests, sent with the headers of `interface`."""

    def __init__(self, player, interface, times):
        self.player, self.interface, self.times = player, interface, times

    def __call__(self, feature, method, path, *, has_js_client=False, **fields):
        headers = dict(INTERFACES[self.interface])
        if self.interface == "Script" and has_js_client:
            state = self.player.client.get("/game", headers=headers).json["state"]
            headers["X-Seen"] = state["seen"]
        headers["Accept-Encoding"] = "gzip, br, zstd"

        def send_request():
            response = self.player.client.open(
                path, method=method, data=fields, headers=headers, follow_redirects=True
            )
            assert response.status_code == 200, (feature, response.status_code)
            response.get_data()

        ms = measure_wall_ms(send_request)
        if has_js_client or self.interface != "Script":
            self.times[feature, self.interface].append(ms)


def measure_game_requests(time_request, player, setup, board, moves):
    size, middle = vars(setup), len(moves) // 2
    for mode in (Mode.CLASSIC, Mode.NO_GUESS)[: 1 + (setup.grid.size <= MAX_NO_GUESS_CELLS)]:
        time_request("New game", "POST", "/new", mode=mode.value, **size)
        time_request(f"First dig, {mode}", "POST", "/dig/4/4", has_js_client=True)
    time_request("Restart", "POST", "/restart", has_js_client=True)
    time_request("Make a challenge", "POST", "/challenges", **size)
    code = player.post("/challenges", **size)["code"]
    time_request("Start an attempt", "POST", f"/c/{code}", name="benchmark")
    time_request("Standings", "GET", f"/c/{code}")
    time_request("Import", "POST", "/import", board=board)
    game = player.play_moves(moves[:middle])
    for move in moves[middle : middle + 2]:
        time_request("Move", "POST", f"/{move}", has_js_client=True)
    time_request("Hint with proof", "POST", "/hint", step=3, has_js_client=True)
    time_request("Show odds", "POST", "/odds", has_js_client=True)
    player.post("/odds", odds="off")
    time_request("Pause", "POST", "/pause", has_js_client=True)
    time_request("Save", "POST", "/save")
    time_request("Resume a saved game", "POST", f"/games/{game['id']}/resume")
    time_request("Analyze", "POST", "/analyze", position="\n".join(game["grid"]), mines=setup.mines)
    player.play_moves(moves[middle + 2 : -1])
    time_request("Winning move", "POST", f"/{moves[-1]}", has_js_client=True)
    game_path = f"/games/{game['id']}"
    time_request("Review", "GET", game_path)
    time_request(
        "Replay frame",
        "GET",
        f"{game_path}/frame?move={middle + 1}&shown={middle}",
        has_js_client=True,
    )
    time_request("Export MBF", "GET", f"{game_path}.mbf")
    time_request("Export EVF", "GET", f"{game_path}.evf")
    time_request("Race a ghost", "POST", f"{game_path}/ghost")
    time_request("Retry", "POST", f"{game_path}/retry", at=middle, has_js_client=True)
    retried_game = player.load_stored_game()
    x, y = retried_game.grid.list_cells(retried_game.required_layout.mines & ~retried_game.flags)[0]
    time_request("Losing move, explained", "POST", f"/dig/{x}/{y}", has_js_client=True)
    return game["grid"]


def measure_python_api(times, setup, grid):
    times["First dig, classic", "Python"].append(
        measure_wall_ms(generate_random_layout, setup, rng, (4, 4))
    )
    if setup.grid.size <= MAX_NO_GUESS_CELLS:
        times["First dig, no-guess", "Python"].append(
            measure_wall_ms(no_guess_layout, setup, (4, 4), rng)
        )
    analyze_ms = measure_wall_ms(
        lambda: probabilities(Position.parse("\n".join(grid), setup.mines))
    )
    times["Analyze", "Python"].append(analyze_ms)


def measure_board_features(player):
    times = {name: defaultdict(list) for name in BOARDS}
    for name, setup in BOARDS.items():
        for _ in range(ROUND_COUNT):
            board, moves = record_game(setup)
            while len(moves) < 8:
                board, moves = record_game(setup)
            for interface in INTERFACES:
                timer = RequestTimer(player, interface, times[name])
                grid = measure_game_requests(timer, player, setup, board, moves)
            measure_python_api(times[name], setup, grid)
    return times


def build_rows(interface, times):
    for feature in (
        feature for feature, timed_interface in times["Beginner"] if timed_interface == interface
    ):
        samples = (board_times.get((feature, interface)) for board_times in times.values())
        yield (
            feature,
            *(median(board_samples) if board_samples else "" for board_samples in samples),
        )


def measure_list_pages(player):
    times = defaultdict(list)
    for interface in ("HTML", "JSON") * 9:
        time_request = RequestTimer(player, interface, times)
        for path in PAGES:
            time_request(f"`GET {path}`", "GET", path)
        time_request("`POST /player`", "POST", "/player", name="benchmark")
        time_request("`POST /puzzles`", "POST", "/puzzles")
    for feature in dict.fromkeys(feature for feature, _ in times):
        yield feature, median(times[feature, "HTML"]), median(times[feature, "JSON"])


def measure_full_reveal(player):
    def time_reveal():
        player.post("/new", rows=255, cols=255, mines=1)
        return measure_wall_ms(lambda: player.client.post("/dig/128/128").get_data())

    median_ms = median(time_reveal() for _ in range(5))
    print(f"255x255 with one mine, flooded and rendered: {median_ms:.0f} ms\n")


def create_seeded_player(url):
    player = GameClient(create_app({"DATABASE_URL": url, "RATELIMIT_ENABLED": False}))
    player.post("/player", name="benchmark")
    with player.client.session_transaction() as session:
        seed_database(player.database, session.player_id)
    return player


def main():
    with create_temporary_database() as url:
        player = create_seeded_player(url)
        print_table(("SQLite", "HTML", "JSON"), measure_list_pages(player))
        times = measure_board_features(player)
        for interface in (*INTERFACES, "Python"):
            print_table((interface, *BOARDS), build_rows(interface, times))
        measure_full_reveal(player)
        for backlog in ("a year's backlog", "nothing to do"):
            ms = measure_wall_ms(maintenance.run_cleanup, player.database, now_ms())
            print(f"The sweep, with {backlog}: {ms:.0f} ms\n")
    with PostgresCluster() as server, server.create_database() as url:
        player = create_seeded_player(url)
        with player.database.read() as connection:
            connection.exec_driver_sql("ANALYZE")  # as autovacuum would have by now
        print_table(("PostgreSQL", "HTML", "JSON"), measure_list_pages(player))
