"""The stages in playing order. After a change, run scripts/generate-stages."""

from typing import NamedTuple

from app.engine import Level, Setup
from app.services.campaign.errors import StageNotFoundError
from app.solver.puzzles import Technique


class Chapter(NamedTuple):
    name: str
    level: Level
    technique: Technique | None  # the hardest that each board requires; None if `level` decides
    sizes: str  # "ROWSxCOLS/MINES" for each stage, with ":LESSON" for each lesson before it


class Stage(NamedTuple):
    number: int
    chapter: Chapter
    setup: Setup
    lessons: tuple[str, ...]  # the names of the lessons that come just before this stage


# A new technique starts on a small board. Up to 9 columns fit a phone with no zoom.
CHAPTERS = (
    Chapter(
        "basics",
        Level.EASY,
        Technique.ONE_NUMBER,
        "5x5/3:numbers:flags 5x5/4:clearing 6x6/5 6x6/6 7x7/7:chords 8x7/8 8x8/9 9x9/10",
    ),
    Chapter("1-1", Level.MEDIUM, Technique.ONE_ONE, "5x5/4:1-1 6x6/5 7x7/7 8x8/9 9x9/11 11x9/14"),
    Chapter("1-2", Level.MEDIUM, Technique.ONE_TWO, "5x5/4:1-2 6x6/6 7x7/8 8x8/10 9x9/12 11x9/15"),
    Chapter(
        "1-2-1", Level.MEDIUM, Technique.ONE_TWO_ONE, "6x6/6:1-2-1 7x7/8 8x8/10 9x9/13 11x9/16"
    ),
    Chapter(
        "1-2-2-1",
        Level.MEDIUM,
        Technique.ONE_TWO_TWO_ONE,
        "6x6/6:1-2-2-1 7x7/8 8x8/11 9x9/13 11x9/16",
    ),
    Chapter(
        "reducing",
        Level.MEDIUM,
        Technique.TWO_NUMBERS,
        "6x6/7:reducing 7x7/9 8x8/12 9x9/15 11x9/18 13x9/20 16x16/40",
    ),
    Chapter(
        "counting",
        Level.HARD,
        Technique.MINE_COUNT,
        "5x5/5:counting 6x6/7 7x7/9 8x8/12 9x9/15 11x9/18 13x9/22",
    ),
    Chapter(
        "what-if",
        Level.HARD,
        Technique.SEVERAL_NUMBERS,
        "6x6/7:what-if 7x7/10 8x8/13 9x9/16 11x9/19 13x9/23 16x16/45",
    ),
    Chapter("hard", Level.HARD, None, "11x9/20 13x9/25 16x12/38 16x16/50 16x22/70 16x30/99"),
    Chapter("evil", Level.EVIL, None, "9x9/17 11x9/21 13x9/25 16x12/40 16x16/52 16x22/72 16x30/99"),
)


def _build_stages() -> tuple[Stage, ...]:
    stages: list[Stage] = []
    for chapter in CHAPTERS:
        for entry in chapter.sizes.split():
            size, *lessons = entry.split(":")
            setup = Setup(*map(int, size.replace("/", "x").split("x")))
            stages.append(Stage(len(stages) + 1, chapter, setup, tuple(lessons)))
    return tuple(stages)


STAGES = _build_stages()


def get_stage(number: int) -> Stage:
    if not 1 <= number <= len(STAGES):
        raise StageNotFoundError(len(STAGES))
    return STAGES[number - 1]


def list_chapter_stages(chapter_name: str) -> list[Stage]:
    return [stage for stage in STAGES if stage.chapter.name == chapter_name]


def find_stage_after_lesson(lesson_name: str) -> Stage | None:
    """Return the stage that directly follows the lesson, or None if another lesson does."""
    return next((stage for stage in STAGES if lesson_name in stage.lessons[-1:]), None)
