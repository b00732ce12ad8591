"""The site's name, its About page and its crawling rules."""

import re

import pytest

from app.clock import DAY_MS, now_ms
from app.config import ConfigurationError
from app.storage import maintenance
from tests.game_client import SMALL_BOARD, GameClient

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def test_the_site_name_is_in_the_header_the_title_and_the_manifest(make_app):
    player = GameClient(make_app(SITE_NAME="Mines & <Co> 100%"))
    assert player.get_page("/").count("Mines &amp; &lt;Co&gt; 100%") >= 2
    assert "<h1>About Mines &amp; &lt;Co&gt; 100%</h1>" in player.get_page("/about")
    assert player.get("/manifest.webmanifest")["name"] == "Mines & <Co> 100%"


def test_only_the_default_name_is_translated(make_app):
    headers = {"Accept-Language": "zh-CN"}
    assert "· 扫雷</title>" in make_app().test_client().get("/", headers=headers).text
    assert (
        "· Play</title>" in make_app(SITE_NAME="Play").test_client().get("/", headers=headers).text
    )


def test_the_page_follows_the_settings(make_app, tmp_path):
    page = GameClient(make_app()).get_page("/about")
    assert "makes none by itself" in page
    assert "gave the site" not in page

    app = make_app(BACKUP_DIR=tmp_path / "backups", BACKUP_COUNT=3, SITE_PASSWORD="secret")
    page = app.test_client().get("/about", headers={"Authorization": "Bearer secret"}).text
    assert "the latest 3 backups are kept" in page
    assert "Only people who have" in page
    assert "gave the site" in page


def test_reading_the_site_stores_nothing(player):
    for path in ("/", "/about", "/daily", "/learn", "/leaderboard", "/analyze"):
        assert "Set-Cookie" not in player.client.get(path).headers


def test_a_deleted_save_is_kept_for_as_long_as_the_page_says(player, database, clock):
    retention_seconds = player.get("/about")["retention"]["deleted_save_days"] * DAY_MS // 1000
    game_id = player.import_board(SMALL_BOARD, "dig/0/0")["id"]
    player.post("/save")
    maintenance.run_cleanup(database, now_ms())
    for seconds, expected_status in ((retention_seconds, 200), (retention_seconds + 1, 404)):
        player.post(f"/games/{game_id}/delete")
        clock.seconds += seconds
        maintenance.run_cleanup(database, now_ms())
        player.post(f"/games/{game_id}/restore", expected_status)


def test_the_hosts_text_is_shown_as_paragraphs_with_links(make_app, tmp_path):
    path = tmp_path / "about.txt"
    path.write_bytes(
        "\ufeff扫雷 <b>club</b>\r\nRoom 4\r\n \r\n\r\nSee https://example.org.\r\n".encode()
    )
    player = GameClient(make_app(ABOUT_FILE=path))
    assert re.findall(r'<p dir="auto">(.*?)</p>', player.get_page("/about"), re.DOTALL) == [
        "扫雷 &lt;b&gt;club&lt;/b&gt;\nRoom 4",
        'See <a href="https://example.org" rel="noopener">https://example.org</a>.',
    ]
    assert player.get("/about")["text"].startswith("扫雷 <b>club</b>\nRoom 4\n\n")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "No such file"),
        ("café".encode("cp1252"), "UTF-8"),
        ("club".encode("utf-16"), "UTF-8"),
        ("club".encode("utf-16-le"), "UTF-8"),
        (b"x" * 100_001, "exceeds 100,000 bytes"),
    ],
    ids=["missing", "cp1252", "utf-16", "utf-16-le", "large"],
)
def test_an_unusable_file_stops_the_start(make_app, tmp_path, content, reason):
    path = tmp_path / "about.txt"
    if content:
        path.write_bytes(content)
    with pytest.raises(ConfigurationError, match=f"ABOUT_FILE.*{reason}"):
        make_app(ABOUT_FILE=path)


def is_crawlable(robots_txt, url):
    """Match as RFC 9309 does. `urllib.robotparser` has no wildcards before Python 3.14."""
    rules = re.findall("Disallow: (.*)", robots_txt)
    return not any(re.match(re.escape(rule).replace(r"\*", ".*"), url) for rule in rules)


def test_crawlers_may_fetch_what_is_shared_and_not_what_is_endless(player):
    response = player.client.get("/robots.txt", "http://localhost/mines")
    assert (response.mimetype, response.text[:14]) == ("text/plain", "User-agent: *\n")
    shared = ["/", "/about", "/daily", "/c/abc", "/games/abc", "/players/Ada", "/leaderboard"]
    endless = ["/games/abc?move=3", "/games/abc/frame", "/analyze?position=1", "/recover?key=a"]
    crawlable = [path for path in shared + endless if is_crawlable(response.text, f"/mines{path}")]
    assert crawlable == shared
