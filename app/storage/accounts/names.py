"""Comparing players' names."""

from collections.abc import Container
from itertools import chain, count
from unicodedata import normalize

import regex

# The blank Braille pattern and the null notehead are invisible, but Unicode lists them as symbols.
_INVISIBLE = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{White_Space}\u2800\U0001d159]"
)


def get_name_key(name: str) -> str:
    """Return `name` in NFKC and case-folded, without spaces and invisible characters.

    `players.name_key` and `entrants.name_key` store the result, so a change here needs a migration.
    """
    folded = normalize("NFKC", name).casefold()
    # Removing a character can bring a letter next to a mark that composes with it.
    return normalize("NFKC", _INVISIBLE.sub("", folded))


def find_free_name(name: str, taken_keys: Container[str]) -> str:
    """Return `name`, followed by the lowest number from 2 if its key is already taken."""
    candidates = chain([name], (f"{name} {number}" for number in count(2)))
    return next(candidate for candidate in candidates if get_name_key(candidate) not in taken_keys)


def is_derived_from(name: str, nickname: str) -> bool:
    """Return whether `name` is `nickname`, with or without a suffix from `find_free_name`."""
    stem, _, suffix = name.rpartition(" ")
    nickname_key = get_name_key(nickname)
    return get_name_key(name) == nickname_key or (
        suffix.isdecimal() and get_name_key(stem) == nickname_key
    )
