"""The console's actions on players, results and races, and their undo."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from tests.game_client import JSON_HEADERS, GameClient
from tests.web.admin.helpers import finish_game, get_player_id, list_log_kinds, undo_action
from tests.web.races.helpers import create_race, get_standings_column, start_race


def list_leaders(viewer, **query):
    rows = viewer.get("/leaderboard", preset="intermediate", mode="classic", **query)["all_time"]
    return [row["name"] for row in rows]


def list_game_requests(app, game_id):
    """Return the method and path of every public route that takes only a game's id."""
    adapter, values = app.url_map.bind("localhost"), {"game_id": game_id, "kind": "evf"}
    return [("GET", f"/analyze?game={game_id}")] + [
        (method, adapter.build(rule.endpoint, {name: values[name] for name in rule.arguments}))
        for rule in app.url_map.iter_rules()
        if "game_id" in rule.arguments and rule.rule.startswith("/games/")
        if not rule.endpoint.startswith("home.")  # the routes of a player's own saved games
        for method in rule.methods & {"GET", "POST"}
    ]


@pytest.mark.parametrize("target", ["/admin/players/Ann", "/admin/games/{game_id}"])
def test_hiding_covers_every_route_of_a_game(app, admin, player, other, clock, target):
    player.post("/player", name="Ann")
    game_id = player.win_timed_game(30, clock)["id"]
    requests = list_game_requests(app, game_id)
    assert len(requests) >= 6

    # These give everyone the same response, since they are for sharing.
    invitation_url = player.get(f"/games/{game_id}/beat")["url"]
    shared_paths = {f"/games/{game_id}.png", f"/games/{game_id}/beat", invitation_url}
    requests.append(("GET", invitation_url))

    def list_statuses(viewer, excluded_paths=()):
        return {
            viewer.client.open(path, method=method, headers=JSON_HEADERS).status_code
            for method, path in requests
            if path not in excluded_paths
        }

    hiding = admin.post(f"{target.format(game_id=game_id)}/hide")
    assert (list_statuses(other), list_leaders(other)) == ({404}, [])
    assert list_statuses(admin, shared_paths) == list_statuses(player, shared_paths) == {200}
    undo_action(admin, hiding)
    assert (list_statuses(other), list_leaders(other)) == ({200}, ["Ann"])


def test_a_hidden_player_is_on_no_page_of_a_race(admin, player, other, clock):
    player.post("/player", name="Zebedee")
    link = create_race(other)
    player.post(f"{link}/join", name="Zebedee")
    start_race(link, other, clock, player)
    player.win_game()
    rematch = "/c/" + other.post(f"{link}/rematch")["code"]
    paths = [f"{race}{suffix}" for race in (link, rematch) for suffix in ("", ".csv", "/report")]
    paths += [f"{rematch}/projector", f"{rematch}/events?view=page"]
    assert all("Zebedee" in other.get_page(path) for path in paths)
    admin.post("/admin/players/Zebedee/hide")
    clock.seconds += 1
    assert [path for path in paths if "Zebedee" in other.get_page(path)] == []
    other.get("/players/Zebedee", 404)
    other.post("/players/Zebedee/report", 404)
    assert admin.get(link.replace("/c/", "/admin/races/"))["participants"][0]["hidden"]


def test_an_admin_finds_and_hides_a_result_without_seeing_the_open_board(admin, player):
    player.post("/daily")
    game_id = player.win_game()["id"]
    admin.get(f"/games/{game_id}", 404)
    matches = admin.get("/admin/players", q=f"https://example.com/mines/games/{game_id}?move=3")
    assert [(row["id"], row["name"]) for row in matches["players"]] == [
        (get_player_id(player), None)
    ]
    admin.post(f"/admin/games/{matches['result']['id']}/hide")
    assert admin.get("/daily")["standings"] == []


def test_a_bot_label_moves_a_player_to_the_other_leaderboard(admin, player, clock):
    player.post("/player", name="Ann")
    player.win_timed_game(30, clock)
    labelling = admin.post("/admin/players/Ann/bot")
    assert (list_leaders(admin), list_leaders(admin, bots="yes")) == ([], ["Ann"])
    undo_action(admin, labelling)
    assert (list_leaders(admin), list_leaders(admin, bots="yes")) == (["Ann"], [])


def test_a_rename_covers_races_and_its_undo_restores_them(admin, player, other):
    player.post("/player", name="Rude")
    links = [create_race(other, title=title) for title in ("First", "Second")]
    for link, name in zip(links, ("Rude", "Ruder"), strict=True):
        player.post(f"{link}/join", name=name)
    renaming = admin.post("/admin/players/rude/rename", name="Ann")
    assert [get_standings_column(other, link, "name") for link in links] == [["Ann"], ["Ann"]]
    undo_action(admin, renaming)
    assert [get_standings_column(other, link, "name") for link in links] == [["Rude"], ["Ruder"]]
    assert player.get("/player")["name"] == "Rude"


def test_a_rejected_rename_keeps_the_input_and_logs_nothing(admin, player, other):
    player.post("/player", name="Ann")
    response = admin.client.post("/admin/players/Ann/rename", data={"name": "h o s t"})
    assert (response.status_code, 'value="h o s t"' in response.text) == (409, True)
    admin.post("/admin/players/Ann/rename", 400, name="x" * 33)
    admin.post("/admin/players/Nobody/rename", 404, name="Bo")
    finish_game(other)
    admin.post(f"/admin/players/{get_player_id(other)}/rename", 409, name="Bo")
    assert list_log_kinds(admin) == []


def test_a_nickname_cannot_shadow_another_players_id(admin, player, other):
    player.post("/player", name="Ann")
    other.post("/player", name=get_player_id(player))
    assert admin.get(f"/admin/players/{get_player_id(player)}")["player"]["name"] == "Ann"


def test_undo_is_rejected_once_the_state_has_changed(admin, player, other):
    player.post("/player", name="Ann")
    first = admin.post("/admin/players/Ann/rename", name="Bo")
    second = admin.post("/admin/players/Bo/rename", name="Cy")
    undo_action(admin, first, 409)
    other.post("/player", name="Bo")
    assert "Another player" in undo_action(admin, second, 409)["error"]
    other.post("/player", name="Di")
    undo_action(admin, second)
    player.post("/player", name="Own choice")
    undo_action(admin, first, 409)
    player.post("/player", name="Bo")
    undo_action(admin, first)
    assert player.get("/player")["name"] == "Ann"


def test_undo_is_rejected_if_the_erased_race_name_is_taken(app, admin, player, other):
    link = create_race(GameClient(app))
    player.post(f"{link}/join", name="Guest")
    erasure = admin.post(f"/admin/players/{get_player_id(player)}/erase-race-name", name="Guest")
    other.post(f"{link}/join", name="guest")
    assert not admin.get("/admin/log")["entries"][0]["can_undo"]
    undo_action(admin, erasure, 409)
    other.post(f"{link}/join", name="Bob")
    undo_action(admin, erasure)
    assert sorted(get_standings_column(other, link, "name")) == ["Bob", "Guest"]


def test_an_old_undo_does_not_revert_a_newer_action(admin, player):
    player.post("/player", name="Ann")
    first, *_later = (
        admin.post(f"/admin/players/Ann/{action}") for action in ("hide", "unhide", "hide")
    )
    undo_action(admin, first, 409)
    entries = admin.get("/admin/log")["entries"]
    assert [entry["can_undo"] for entry in entries] == [True, False, False]


def send_twice(app, client, path, **fields):
    """Send two concurrent requests with the cookie of `client`, and return their bodies."""
    tabs = [GameClient(app), GameClient(app)]
    for tab in tabs:
        tab.client.set_cookie(app.config["SESSION_COOKIE_NAME"], client.cookie)
    with ThreadPoolExecutor() as executor:
        return list(executor.map(lambda tab: tab.post(path, **fields), tabs))


def test_a_double_click_takes_effect_once(app, admin, player, clock):
    player.post("/player", name="Ann")
    responses = send_twice(app, admin, "/admin/players/Ann/hide")
    [entry] = [response["entry"] for response in responses if response["entry"]]
    send_twice(app, admin, f"/admin/log/{entry['id']}/undo")
    first, second = send_twice(app, admin, "/admin/players/Ann/recovery", token="t" * 32)
    assert first == second
    assert list_log_kinds(admin) == ["create-recovery-link", "hide-player", "hide-player"]
    assert not admin.get("/admin/players/Ann")["player"]["hidden"]


def test_a_recovery_link_lets_a_locked_out_player_set_a_password(app, admin, player, other):
    old_key = player.create_recovery_key()
    player.create_account("Ann")
    game_id = player.start_game()["id"]
    key = admin.post("/admin/players/Ann/recovery")["link"].partition("key=")[2]
    assert player.get("/player")["name"] is None
    assert key not in admin.get_page("/admin/players/Ann")
    other.post("/recover", 404, key=old_key)
    other.post("/recover", key=key)
    assert "Set a new one now" in other.get_page("/player?done=recovered")
    other.post("/player/password", password="a new password")
    assert [game["id"] for game in other.get("/player/data")["saved_games"]] == [game_id]
    GameClient(app).sign_in("Ann", "a new password")


def test_a_deletion_needs_confirmation_and_cannot_be_undone(admin, player):
    player.post("/player", name="Ann")
    game_id, path = finish_game(player), f"/admin/players/{get_player_id(player)}/delete"
    admin.post(path, 400)
    deletion = admin.post(path, confirm="yes")
    admin.get(f"/games/{game_id}", 404)
    assert "cannot be undone" in undo_action(admin, deletion, 409)["error"]
    admin.post(path, 404, confirm="yes")
    fields = {"confirm": "yes", "next": "/admin/players"}
    assert "already" in admin.client.post(path, data=fields, follow_redirects=True).text


def test_a_title_changes_in_every_round_and_closing_is_final(admin, player, clock):
    link = start_race(create_race(player, title="Rude"), player, clock)
    rematch = "/c/" + player.post(f"{link}/rematch")["code"]
    path = rematch.replace("/c/", "/admin/races/")
    retitling = admin.post(f"{path}/retitle", title="Polite")
    assert [player.get(race)["title"] for race in (link, rematch)] == ["Polite", "Polite"]
    admin.post(f"{path}/retitle", 400, title="x" * 61)
    undo_action(admin, retitling)
    assert player.get(link)["title"] == "Rude"
    assert [race["round"] for race in admin.get("/admin/races")["races"]] == [2]
    undo_action(admin, admin.post(f"{path}/close"), 409)
    assert admin.post(f"{path}/close") == {"entry": None}
    assert (player.get(rematch)["phase"], admin.get("/admin/races")["races"]) == ("closed", [])


@pytest.mark.parametrize("action", ["close", "retitle"])
def test_a_daily_board_is_not_changed(admin, action):
    path = f"/admin/races/{admin.get('/daily')['code']}"
    assert "Nobody has played" in admin.get_page(path)
    admin.post(f"{path}/{action}", 409, title="Mine")


@pytest.mark.parametrize(
    ("next_path", "expected"),
    [
        ("/admin/players?q=a+b", "/admin/players?q=a+b&done="),
        ("//example.com/admin", "/admin/log?done="),
        ("/admin\r\nX: y", "/admin/log?done="),
    ],
)
def test_a_form_returns_only_to_the_console(admin, next_path, expected):
    response = admin.client.post("/admin/players/Host/bot", data={"next": next_path})
    assert response.location.startswith(expected)


def test_names_stay_text_on_every_page(admin, player, other):
    name = "<i>\"'&%s"
    player.post("/player", name=name)
    path = create_race(player, title=name).replace("/c/", "/admin/races/")
    other.post(f"/players/{quote(name)}/report", reason=name)
    admin.post(f"/admin/players/{quote(name)}/bot")
    paths = [path, f"/admin/players/{quote(name)}", f"/admin/players?q={quote(name)}"]
    for page in map(admin.get_page, [*paths, "/admin/races", "/admin/reports", "/admin/log"]):
        assert ("<i>" in page, "&lt;i&gt;" in page) == (False, True)
