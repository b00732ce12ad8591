"""Read EVF files with ms_toollib, in a child process because malformed input can abort it."""

import json
import subprocess
import sys

FIELDS = (
    *("row", "column", "mine_num", "mode", "board", "game_board", "game_board_state"),
    *("is_completed", "is_official", "is_fair", "player_identifier", "start_time", "end_time"),
    *("bbbv", "bbbv_solved", "rtime_ms", "left", "right", "double"),
)


def read_with_toollib(files):
    """Return, for each file's bytes, the `FIELDS` that ms_toollib reports at the game's end."""
    child = subprocess.run(
        [sys.executable, __file__],
        input="\n".join(data.hex() for data in files),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return [json.loads(line) for line in child.stdout.splitlines()]


if __name__ == "__main__":
    import ms_toollib

    for line in sys.stdin:
        video = ms_toollib.EvfVideo("game.evf", list(bytes.fromhex(line)))
        video.parse()
        video.analyse()
        video.current_time = 1e9
        print(json.dumps({field: getattr(video, field) for field in FIELDS}))
