"""The cost of parsing positions, replays and screenshots, compared with ms_toollib.

AVF, RMV and EVF files in the directory that `REPLAY_DIRECTORY` names are timed as well.
"""

import os
import resource
from pathlib import Path
from random import Random
from statistics import median

from app.engine import Game, GameOptions, GameState, Mode, Position, Setup
from app.engine.errors import DomainError
from app.formats.evf_writer import write_evf
from app.formats.replays import read_replay
from app.formats.screenshots.pipeline import read_screenshot
from app.services.replay_import import review_imported_game
from benchmarks.common import BOARDS, print_table, rng, run_in_subprocess, time_call
from tests.formats.images import (
    SKINS,
    encode_downscaled_jpeg,
    encode_image,
    generate_position,
    render_screenshot,
)
from tests.solver.positions import generate_won_game

READ_REPEATS = 3
SCREENSHOT_BOARDS = (BOARDS["Beginner"], Setup(16, 16, 40), BOARDS["Expert"], Setup(12, 20, 60))


def main():
    header = ("Board", "Position from text, ms", "Replay, ms", "With its review", "ms_toollib")
    print_table(header, (measure_parsing(name) for name in ("Beginner", "Expert", "100x100")))
    if directory := os.environ.get("REPLAY_DIRECTORY"):
        paths = sorted(Path(directory).glob("*.[aer][vm][fv]"))
        print_table(("File", "Replay, ms", "ms_toollib"), map(measure_replay_file, paths))
    header = (
        "Screenshots",
        "Exact",
        "Wrong, with doubts",
        "Wrong and sure",
        "Refused",
        "Slowest ms",
    )
    print_table(
        header,
        (
            measure_accuracy("PNG", encode_image),
            measure_accuracy("Chat app", encode_downscaled_jpeg),
        ),
    )
    header = ("25 megapixels", "ms", "Peak MB, with the app loaded")
    print_table(header, map(measure_largest_image, ("PNG", "JPEG", "WEBP")))


def measure_parsing(name):
    setup = BOARDS[name]
    text = "\n".join(generate_position(setup, rng))
    parse_ms = median(time_call(Position.parse, text, setup.mines)[0] for _ in range(200))
    files = [generate_evf(setup) for _ in range(3 if name == "100x100" else 20)]
    read_ms, toollib_ms = run_in_subprocess(compare_reading, files)
    review_ms = median(
        time_call(lambda data: review_imported_game(read_replay(data)), data)[0] for data in files
    )
    return name, parse_ms, read_ms, review_ms, toollib_ms


def generate_evf(setup):
    layout, moves = generate_won_game(setup, rng, dig_all_safe=True)
    state = GameState("benchmark", GameOptions(Mode.CLASSIC), Game.from_layout(layout))
    for index, move in enumerate(moves):
        if state.game.get_dug_cells(move) and not state.game.over:
            state = state.play(move, now=index * 200)
    return write_evf(state, "", 1_800_000_000_000)


def compare_reading(files, extension="evf"):
    """Time this reader and ms_toollib in turn. Both parse a file and play it, with no review."""
    import ms_toollib

    def read_with_toollib(data):
        video = getattr(ms_toollib, f"{extension.title()}Video")(f"game.{extension}", data)
        video.parse()
        video.analyse()

    samples = [
        (time_call(read_replay, data)[0], time_call(read_with_toollib, list(data))[0])
        for data in files * READ_REPEATS
    ]
    return tuple(map(median, zip(*samples, strict=True)))


def measure_replay_file(path):
    files = [path.read_bytes()] * 5
    return path.name, *run_in_subprocess(compare_reading, files, path.suffix[1:].lower())


def measure_accuracy(name, encode, count=100):
    counts, max_ms = dict.fromkeys(("exact", "uncertain", "wrong", "rejected"), 0), 0.0
    for _ in range(count):
        rows = generate_position(rng.choice(SCREENSHOT_BOARDS), rng)
        data = encode(
            render_screenshot(rows, rng.choice(list(SKINS.values())), cell=rng.randint(18, 60))
        )
        try:
            ms, result = time_call(read_screenshot, data)
        except DomainError:
            counts["rejected"] += 1
            continue
        max_ms = max(max_ms, ms)
        counts["exact" if result.grid == rows else "uncertain" if result.unsure else "wrong"] += 1
    return name, *counts.values(), max_ms


def measure_largest_image(image_format):
    data = run_in_subprocess(generate_largest_image, image_format)
    return image_format, *run_in_subprocess(time_screenshot, data)


def generate_largest_image(image_format):
    window = render_screenshot(
        generate_position(BOARDS["Expert"], Random(1)), SKINS["light"], cell=200
    )
    return encode_image(window.crop((0, 0, 6250, 4000)), image_format)


def time_screenshot(data):
    import app.web  # noqa: F401

    ms, _ = time_call(read_screenshot, data)
    return ms, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
