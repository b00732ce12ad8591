"""Select the request's language, and translate messages into it."""

from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.messages import Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations
from flask import g, request
from werkzeug import Request
from werkzeug.http import parse_accept_header

from app.engine.errors import N_ as N_

SOURCE_LANGUAGE = "en"
# By language tag, such as "zh-Hans". Adding a catalog adds the language.
CATALOG_PATHS = {
    path.parents[1].name.replace("_", "-"): path
    for path in sorted(Path(__file__).parents[2].glob("translations/*/LC_MESSAGES/messages.po"))
}
# Browsers usually send a region instead of the script.
_TAG_ALIASES = {"zh-tw": "zh-hant", "zh-hk": "zh-hant", "zh-mo": "zh-hant"}
_MAX_ACCEPT_LANGUAGE_LENGTH = 200


def _get_native_name(language: str) -> str:
    locale = Locale.parse(language, sep="-")
    return str(locale.languages.get(str(locale), locale.display_name))


LANGUAGES = {language: _get_native_name(language) for language in (SOURCE_LANGUAGE, *CATALOG_PATHS)}


def _(message: str, **values: object) -> str:
    text = get_translations().gettext(message)
    return text % values if values else text


def ngettext(singular: str, plural: str, num: int, **values: object) -> str:
    return get_translations().ngettext(singular, plural, num) % {"num": num, **values}


def get_translations() -> NullTranslations:
    # Cached for the request, since a page translates about a hundred messages.
    translations: NullTranslations | None = g.get("translations")
    if translations is None:
        translations = g.translations = load_translations(get_language())
    return translations


def load_translations(language: str) -> NullTranslations:
    path = CATALOG_PATHS.get(language)
    return load_catalog(path) if path else NullTranslations()


def get_language() -> str:
    return select_language(request)


def select_language(http_request: Request) -> str:
    """Return the language in the cookie, or else the best match for Accept-Language."""
    language = http_request.cookies.get("language")
    if language in LANGUAGES:
        return language
    header = http_request.headers.get("Accept-Language", "")
    return _negotiate_language(header[:_MAX_ACCEPT_LANGUAGE_LENGTH])


@lru_cache(maxsize=256)
def _negotiate_language(accept_language: str) -> str:
    entries = sorted(parse_accept_header(accept_language), key=lambda entry: -entry[1])
    matches = (_find_language(tag) for tag, quality in entries if quality)
    return next(filter(None, matches), SOURCE_LANGUAGE)


def _find_language(tag: str) -> str | None:
    """Match the first two subtags of `tag` if possible, and otherwise only the first."""
    subtags = tag.lower().replace("_", "-").split("-")
    prefix = "-".join(subtags[:2])
    prefix = _TAG_ALIASES.get(prefix, prefix)
    candidates = [language for language in LANGUAGES if language.split("-")[0] == subtags[0]]
    exact_matches = [language for language in candidates if language.lower() == prefix]
    return next(iter(exact_matches or candidates), None)


@cache
def load_catalog(path: Path) -> Translations:
    """Compile a .po file in memory, so that no build step is needed.

    Messages that are not translated fall back to English.
    """
    with path.open("rb") as source:
        catalog = read_po(source)
    # Babel would fill a missing plural form with English, but select it by this language's rule.
    for message in list(catalog):
        if message.id and not is_translated(message):
            catalog.delete(message.id, message.context)
    compiled = BytesIO()
    write_mo(compiled, catalog)
    compiled.seek(0)
    return Translations(compiled)


def is_translated(message: Message) -> bool:
    forms = message.string if isinstance(message.string, list | tuple) else [message.string]
    return all(forms) and not message.fuzzy
