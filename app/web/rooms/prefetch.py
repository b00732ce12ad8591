"""A room's prefetched numbers. Every member asks for them after a guess, so they are cached."""

from string import digits
from threading import Lock
from typing import Any, NamedTuple

from cachetools import LRUCache
from flask import request

from app.engine import CellMask, Game
from app.web.core.i18n import get_language
from app.web.game.prefetch import build_prefetch, is_prefetch_requested
from app.web.rooms.presenters import RoomView


class _CachedPrefetch(NamedTuple):
    game: Game
    reachable: CellMask  # the open cells of `game`, and those in `prefetch`
    prefetch: dict[str, Any]

    def is_valid_for(self, game: Game) -> bool:
        """Return whether `game` follows from `self.game` by provably safe digs alone."""
        has_followed = not self.game.opened & ~game.opened and game.revealed == self.game.revealed
        return has_followed and not game.opened & ~self.reachable


_cache: LRUCache[tuple[str, str, str], _CachedPrefetch] = LRUCache(128)
_cache_lock = Lock()


def load_prefetch(view: RoomView) -> dict[str, Any] | None:
    """Return the numbers that safe digs can reach, if a member's request asks for them."""
    game = view.state.game
    if not (is_prefetch_requested() and view.can_play) or game.over:
        return None
    key = view.state.id, get_language(), request.script_root
    with _cache_lock:
        cached = _cache.get(key)
    if cached and cached.is_valid_for(game):
        return cached.prefetch
    prefetch = build_prefetch(view.state, view.build_renderer())
    if prefetch and prefetch["isComplete"]:
        reachable = game.opened
        for x, first_y, numbers in prefetch["runs"]:
            reachable |= game.grid.parse_mask([numbers], digits) * game.grid.get_mask(x, first_y)
        with _cache_lock:
            _cache[key] = _CachedPrefetch(game, reachable, prefetch)
    return prefetch
