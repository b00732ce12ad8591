"""A client's preferences. They are plain cookies, so they store nothing on the server."""

import re
from collections.abc import Mapping

from flask import request

from app.web.core.errors import DuplicateShortcutError, InvalidShortcutError
from app.web.core.i18n import LANGUAGES

# The first choice of each is its default.
CHOICES = {
    "theme": ("system", "light", "dark"),
    "skin": ("modern", "classic"),
    "cell_size": ("fit", "small", "medium", "large"),
    "focus": ("off", "on"),
    "speed_figures": ("auto", "on", "off"),
    "sound": ("off", "on"),
    "dig_on": ("release", "press", "drag"),
    "long_press": ("350", "200", "500", "800"),
    "shortcuts": ("anywhere", "board"),
    "language": ("auto", *LANGUAGES),
}
DEFAULT_SHORTCUTS = {
    "dig": "Space",
    "flag": "F",
    "chord": "C",
    "neighbours": "N",
    "hint": "H",
    "odds": "O",
    "pause": "P",
    "restart": "F2",
}
# The keys for zoom and for the list of controls are fixed, and so cannot be chosen.
_SHORTCUT_PATTERN = re.compile(r"Space|F[1-9]|F1[0-2]|[^\s?+=-]")


def get_preference(name: str) -> str:
    value = request.cookies.get(name, "")
    return value if value in CHOICES[name] else CHOICES[name][0]


def get_shortcuts() -> dict[str, str]:
    """Return the key for each action."""
    cookies = request.cookies
    return {
        action: key
        if _SHORTCUT_PATTERN.fullmatch(key := cookies.get(f"key_{action}", ""))
        else default
        for action, default in DEFAULT_SHORTCUTS.items()
    }


def merge_shortcuts(submitted: Mapping[str, str]) -> dict[str, str]:
    """Apply `submitted` to the current shortcuts, and validate them. Blank means the default."""
    shortcuts = get_shortcuts() | {
        action: text.title() or DEFAULT_SHORTCUTS[action] for action, text in submitted.items()
    }
    for key in shortcuts.values():
        if not (_SHORTCUT_PATTERN.fullmatch(key) and key.isprintable()):
            raise InvalidShortcutError(key[:12])
        if list(shortcuts.values()).count(key) > 1:
            raise DuplicateShortcutError(key)
    return shortcuts
