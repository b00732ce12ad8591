import os
import re
import runpy
import shutil
import subprocess
import sys

import pytest
from babel.messages.pofile import read_po

from app.web.core.i18n import CATALOG_PATHS, LANGUAGES, is_translated, load_catalog
from tests.game_client import SMALL_BOARD
from tests.servers import ROOT

UPDATE_CATALOGS = ROOT / "scripts" / "update-catalogs"
CHINESE = ["zh-Hans", "zh-Hant"]
# Names of keys, formats and measures, which Chinese players write this way too.
UNTRANSLATED_TERMS = (
    r"English|Home|End|PgUp|PgDn|Enter|Space|ZiNi|UTC|MBF|EVF|CSV|HTTP|Cookie|3BV|https?://\S+"
    r"|AVF|RMV|RAWVF|LlamaSweeper|Simon Tatham|Mines"
)

only_in_ci = pytest.mark.skipif(
    os.environ.get("CI") != "true", reason="Complete catalogs are required only under CI=true."
)


def read_catalog(path):
    with path.open("rb") as source:
        return read_po(source)


def list_forms(text):
    return [text] if isinstance(text, str) else list(text)


def find_placeholders(text):
    return set(re.findall(r"%\(\w+\)[.\d]*\w", text))


@pytest.fixture
def polish_catalog_path(tmp_path):
    """A catalog that `update-catalogs` has created, in a project with three messages."""
    for directory in ("app", "scripts", "templates"):
        (tmp_path / directory).mkdir()
    shutil.copy(UPDATE_CATALOGS, tmp_path / "scripts")
    (tmp_path / "app" / "messages.py").write_text(
        'ngettext("%(num)d mine", "%(num)d mines", 1)\nPlural("%(num)d flag", "%(num)d flags", 1)'
    )
    (tmp_path / "templates" / "page.html").write_text('{{ _("Dig") }}')
    run_update_catalogs(tmp_path, "pl")
    return tmp_path / "app" / "translations" / "pl" / "LC_MESSAGES" / "messages.po"


def run_update_catalogs(root, *locales):
    subprocess.run([sys.executable, root / "scripts" / "update-catalogs", *locales], check=True)


def translate_mines(path):
    untranslated = 'mines"\nmsgstr[0] ""\nmsgstr[1] ""\nmsgstr[2] ""'
    translated = 'mines"\nmsgstr[0] "mina"\nmsgstr[1] "miny"\nmsgstr[2] "min"'
    path.write_bytes(path.read_bytes().replace(untranslated.encode(), translated.encode()))


@only_in_ci
@pytest.mark.parametrize("language", CHINESE)
def test_every_message_is_translated_and_none_is_obsolete(language):
    source_messages = set(runpy.run_path(str(UPDATE_CATALOGS))["extract_messages"]())
    catalog = read_catalog(CATALOG_PATHS[language])
    assert {message.id for message in catalog if message.id} == source_messages
    assert [message.id for message in catalog if not is_translated(message)] == []


@pytest.mark.parametrize("language", CATALOG_PATHS)
def test_translations_keep_their_placeholders(language):
    for message in filter(is_translated, read_catalog(CATALOG_PATHS[language])):
        expected = find_placeholders(list_forms(message.id)[0])
        for translation in list_forms(message.string):
            assert find_placeholders(translation) == expected


def test_a_catalog_selects_forms_by_its_own_plural_rule(polish_catalog_path):
    translate_mines(polish_catalog_path)
    translations = load_catalog(polish_catalog_path)
    forms = [translations.ngettext("%(num)d mine", "", count) for count in (1, 2, 5, 12, 22)]
    assert forms == ["mina", "miny", "min", "min", "miny"]


def test_untranslated_messages_fall_back_to_english(polish_catalog_path):
    # With a single plural form, the catalog's rule would always select the English singular.
    run_update_catalogs(polish_catalog_path.parents[4], "ja")
    translations = load_catalog(polish_catalog_path.parents[2] / "ja/LC_MESSAGES/messages.po")
    assert translations.gettext("Dig") == "Dig"
    assert translations.ngettext("%(num)d flag", "%(num)d flags", 1) == "%(num)d flag"
    assert translations.ngettext("%(num)d flag", "%(num)d flags", 2) == "%(num)d flags"


def test_an_update_keeps_translations_and_follows_the_source(polish_catalog_path, tmp_path):
    translate_mines(polish_catalog_path)
    previous_content = polish_catalog_path.read_bytes()
    (tmp_path / "templates" / "page.html").write_text('\n\n{{ _("Chord") }}')
    run_update_catalogs(tmp_path)
    assert polish_catalog_path.read_bytes() == previous_content.replace(b"Dig", b"Chord")


def test_languages_are_listed_by_their_native_names():
    assert {
        "en": "English",
        "zh-Hans": "简体中文",
        "zh-Hant": "繁體中文",
    }.items() <= LANGUAGES.items()


@only_in_ci
@pytest.mark.parametrize("language", CHINESE)
def test_no_english_is_left_on_any_page(player, language):
    player.client.set_cookie("language", language)
    player.import_board(SMALL_BOARD, "dig/0/0")
    pages = [player.client.post("/hint?step=3").text, player.get_page("/")]
    game_id = player.post("/dig/0/3")["id"]
    paths = "/game /daily /challenges /history /stats /leaderboard /analyze /player /settings /none"
    paths += " /daily/archive /learn /learn/counting?help=1"
    pages += [player.client.get(path).text for path in (*paths.split(), f"/games/{game_id}")]
    for page in pages:
        labels = re.findall(r'(?:aria-label|title)="([^"]*)"', page)
        text = " ".join([re.sub(r"<[^>]*>", " ", page), *labels])
        assert re.findall(r"[A-Za-z]{3,}", re.sub(UNTRANSLATED_TERMS, "", text)) == []


@pytest.mark.parametrize(
    ("accept", "name"),
    [
        *((tag, "扫雷") for tag in ("zh", "zh-CN", "zh-SG", "zh-Hans-HK", "fr, zh;q=0.5")),
        *((tag, "踩地雷") for tag in ("zh-TW", "zh-hk", "zh-MO", "zh-Hant-CN", "en;q=0.1, zh-TW")),
        *((tag, "Minesweeper") for tag in ("", "fr", "en-GB, zh;q=0.9", "zh;q=0", ";;q=x")),
    ],
)
def test_accept_language_selects_the_language(player, accept, name):
    assert f"· {name}</title>" in player.client.get("/", headers={"Accept-Language": accept}).text


def test_the_language_setting_overrides_accept_language_and_redirects_back(player):
    response = player.client.post("/settings", data={"language": "zh-Hant", "next": "/history"})
    assert response.location == "/history"
    assert "初級" in player.client.get("/", headers={"Accept-Language": "en"}).text
