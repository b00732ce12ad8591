"""Signals that the web core sends to features, which it may not import."""

from blinker import Namespace

# Sent before a request updates a session whose game is in a live race. The sender is that game.
before_live_game_update = Namespace().signal("before-live-game-update")
