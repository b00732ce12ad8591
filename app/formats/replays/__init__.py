"""Read other programs' replays as finished games, detecting the format from the content.

Each format's module reads a `Recording`. `mouse` converts its events to clicks, `clicks` converts
those to moves, and `playback` plays them.
"""

import re

from app.engine import GameState
from app.formats.mbf import is_mbf
from app.formats.replays.avf import is_avf, read_avf
from app.formats.replays.errors import MvfReplayError, ReplayTooLargeError
from app.formats.replays.evf import is_evf, read_evf
from app.formats.replays.playback import play_recording
from app.formats.replays.rawvf import is_rawvf, read_rawvf
from app.formats.replays.recording import Recording
from app.formats.replays.rmv import is_rmv, read_rmv

__all__ = ["MAX_BYTES", "is_rawvf", "is_replay", "read_recording", "read_replay"]

# slightly more than the export of the longest game that the move limit allows
MAX_BYTES = 3_000_000
# From Clone 0.97, a signature. Before that, a standard board exactly as in MBF, and then at least
# the settings, one event, the time and a checksum, which make 23 bytes.
_MVF = re.compile(
    rb"\x11\x4d|(?:\x08\x08\0\x0a.{20}|\x10\x10\0\x28.{80}|\x1e\x10\0\x63.{198}).{23}", re.DOTALL
)


def is_replay(data: bytes) -> bool:
    """Detect a replay. Most formats have no signature, so a valid MBF board takes priority."""
    detectors = is_rmv, is_avf, is_evf, _MVF.match, is_rawvf
    return any(detect(data) for detect in detectors) and not is_mbf(data)


def read_replay(data: bytes) -> GameState:
    """Parse and play `data`, for which `is_replay` must hold. The state has an empty `id`."""
    return play_recording(read_recording(data))


def read_recording(data: bytes) -> Recording:
    if len(data) > MAX_BYTES:
        raise ReplayTooLargeError(MAX_BYTES)
    if _MVF.match(data):
        raise MvfReplayError
    if is_rmv(data):
        return read_rmv(data)
    if is_evf(data):
        return read_evf(data)
    return read_avf(data) if is_avf(data) else read_rawvf(data)
