from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import func, select

from app.storage.tables.puzzle_results import rated_puzzles
from tests.game_client import GameClient
from tests.web.learning.test_puzzles import answer_puzzle, answer_puzzles, compute_risks


def get_rating(player):
    return player.get("/learn")["puzzle_rating"]


def count_rows(player):
    with player.database.read() as connection:
        return connection.scalar(select(func.count()).select_from(rated_puzzles))


def test_the_rating_and_the_difficulty_follow_the_answers(player, other):
    assert get_rating(player) == 1000
    answer_puzzles(player, "rated", *[True] * 12)
    answer_puzzles(other, "rated", *[False] * 12)
    assert get_rating(other) < 800 < 1500 < get_rating(player)
    hard, easy = (client.post("/puzzles", kind="rated") for client in (player, other))
    assert hard["difficulty"] > easy["difficulty"]
    assert player.get(f"/puzzles/{hard['id']}") == hard


def test_only_the_first_answer_is_rated(player):
    puzzle = player.post("/puzzles", kind="rated")
    change = answer_puzzle(player, puzzle, is_correct=False)["rating"]
    assert change["after"] < change["before"] == 1000
    player.post("/puzzles", kind="rated")
    assert answer_puzzle(player, puzzle, is_correct=True)["rating"] == change
    assert get_rating(player) == change["after"]
    assert player.get("/learn")["puzzles"]["rated"]["tried"] == 1


def test_concurrent_requests_open_one_puzzle_and_rate_it_once(app, player):
    player.create_account("Ann")
    devices = [GameClient(app) for _ in range(3)]
    for device in devices:
        device.sign_in("Ann")
    with ThreadPoolExecutor() as pool:
        puzzles = list(pool.map(lambda device: device.post("/puzzles", kind="rated"), devices))
        assert puzzles == [puzzles[0]] * 3
        list(pool.map(lambda device: answer_puzzle(device, puzzles[0], is_correct=True), devices))
    assert len(player.get("/stats")["puzzles"]["rating_history"]) == 2
    assert player.get("/learn")["puzzles"]["rated"]["tried"] == 1


def test_a_puzzle_cannot_be_skipped(player):
    puzzle = player.post("/puzzles", kind="rated")
    answer_puzzles(player, "1-1", True)
    assert player.post("/puzzles", kind="rated", puzzle=puzzle["id"]) == puzzle
    assert get_rating(player) == 1000


def test_revealing_the_solution_is_a_wrong_answer(player):
    puzzle = player.post("/puzzles", kind="rated")
    solution = player.post(f"/puzzles/{puzzle['id']}/solution")
    x, y = solution["proof"]["steps"][-1]["safe"][0]
    assert player.post(f"/puzzles/{puzzle['id']}", x=x, y=y)["right"]
    assert get_rating(player) == solution["rating"]["after"] < 1000
    assert 'id="coach"' in player.get_page(f"/puzzles/{puzzle['id']}?help=yes")


def test_an_open_puzzle_discloses_nothing(player, other):
    puzzle = player.post("/puzzles", kind="rated")
    path, (x, y) = f"/puzzles/{puzzle['id']}", next(iter(compute_risks(puzzle)))
    for query in f"x={x}&y={y}", "help=yes":
        assert 'id="coach"' not in player.get_page(f"{path}?{query}")
    other.get(path, 404)
    other.post(path, 404, x=x, y=y)
    other.post(f"{path}/solution", 404)
    player.post(path, x=x, y=y)
    assert "rating" not in other.post(path, x=x, y=y)
    assert 'id="rating-change"' not in other.get_page(path)
    assert 'id="rating-change"' in player.get_page(path)


def test_a_crafted_id_is_not_rated(player):
    player.post("/puzzles", kind="rated")
    cells = player.post("/puzzles", kind="1-1")["id"].partition("_")[2]
    assert "no such puzzle" in player.post(f"/puzzles/rated_{cells}", 404, x=0, y=0)["error"]
    assert get_rating(player) == 1000


def test_the_history_is_bounded_and_keeps_the_rating(player, monkeypatch):
    monkeypatch.setattr("app.storage.puzzles.rated.MAX_STORED_PUZZLES", 3)
    answer_puzzles(player, "rated", *[True] * 5)
    assert count_rows(player) == 3
    statistics = player.get("/stats")["puzzles"]
    assert statistics["rating_history"][-1] == {"games": 5, "rating": get_rating(player)}


def test_a_merge_keeps_both_histories_and_the_open_puzzle_of_the_longer(player, other):
    answer_puzzles(player, "rated", False)
    player.post("/puzzles", kind="rated")
    answer_puzzles(other, "rated", True, True, True)
    open_puzzle, rating = other.post("/puzzles", kind="rated"), get_rating(other)
    other.post("/recover", key=player.create_recovery_key())
    assert get_rating(player) < rating
    assert player.post("/puzzles", kind="rated") == open_puzzle
    answer_puzzle(player, open_puzzle, is_correct=True)
    data = player.get("/player/data")
    assert [entry["right"] for entry in data["puzzles"]["rated"]] == [True] * 3 + [False, True]
    assert data["learning"]["puzzles"]["rated"]["tried"] == 5
    player.post("/player/delete", confirm="yes")
    assert count_rows(player) == 0


def test_the_statistics_show_puzzle_results(player):
    assert 'id="puzzle-summary"' not in player.get_page("/stats")
    answer_puzzles(player, "rated", True, False)
    answer_puzzles(player, "1-1", True)
    statistics = player.get("/stats")["puzzles"]
    assert (statistics["solved"], statistics["tried"]) == (2, 3)
    assert statistics["rating"] == get_rating(player)
    page = player.get_page("/stats")
    assert "after puzzle 2" in page
    assert "No games here yet" not in page
    assert "No games here yet" in player.get_page("/stats?preset=expert")
