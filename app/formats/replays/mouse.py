"""Convert mouse button events to clicks, with the state machine of the classic programs."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from app.engine import Action
from app.formats.replays.recording import Recording

_LEFT_PRESSES = ("lmb_down", "lmb", "chord", "shift_lmb_down")


class Click(Struct, gc=False):
    action: Action
    x: int  # `x` and `y` may be outside the board.
    y: int
    ms: int
    begins_chord: bool  # True for a right press that a left press follows before its release
    inverts_question_marks: bool  # True if the initial setting was toggled an odd number of times


class _MouseState(NamedTuple):
    pressed: frozenset[str] = frozenset()
    chord_armed: bool = False
    ignores_left_release: bool = False  # set while the left button is held after a chord


def iter_clicks(recording: Recording) -> Iterator[Click]:
    mouse, cell_pixels, events = _MouseState(), recording.cell_pixels, recording.events
    inverts_question_marks = False
    for next_index, event in enumerate(events, start=1):
        if event.event_type == "toggle_question_marks":
            inverts_question_marks = not inverts_question_marks
            continue
        mouse, action = _handle_event(mouse, event.event_type)
        if action:
            next_type = events[next_index].event_type if next_index < len(events) else None
            begins_chord = next_type in _LEFT_PRESSES and action is Action.FLAG
            x, y = event.top // cell_pixels, event.left // cell_pixels
            yield Click(action, x, y, event.ms, begins_chord, inverts_question_marks)


@cache  # There are 32 states and 12 event types.
def _handle_event(mouse: _MouseState, event_type: str) -> tuple[_MouseState, Action | None]:
    """Return the next state, and the action that the event completes."""
    if event_type in ("lmb", "rmb", "mmb"):  # These toggle their button.
        event_type += "_up" if event_type in mouse.pressed else "_down"
    if event_type == "preflag":
        return mouse, Action.FLAG
    if event_type in ("chord", "shift_lmb_down"):
        buttons = {"lmb", "rmb"} if event_type == "chord" else {"lmb"}
        return mouse._replace(pressed=mouse.pressed | buttons, chord_armed=True), None
    button, _, direction = event_type.partition("_")
    return _press_button(mouse, button) if direction == "down" else _release_button(mouse, button)


def _press_button(mouse: _MouseState, button: str) -> tuple[_MouseState, Action | None]:
    mouse = mouse._replace(pressed=mouse.pressed | {button})
    if button != "mmb" and mouse.pressed >= {"lmb", "rmb"}:
        return mouse._replace(chord_armed=True), None
    return mouse, Action.FLAG if button == "rmb" else None


def _release_button(mouse: _MouseState, button: str) -> tuple[_MouseState, Action | None]:
    mouse = mouse._replace(pressed=mouse.pressed - {button})
    if button == "mmb":
        return mouse, Action.CHORD
    if mouse.chord_armed:
        return _MouseState(mouse.pressed, ignores_left_release="lmb" in mouse.pressed), Action.CHORD
    if button == "rmb":
        return mouse, None
    return _MouseState(mouse.pressed), None if mouse.ignores_left_release else Action.DIG
