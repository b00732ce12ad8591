"""The text of each lesson: its title, task and takeaway."""

from typing import NamedTuple

from app.web.core.i18n import _


class LessonText(NamedTuple):
    title: str
    task: str
    takeaway: str


def get_lesson_text(name: str) -> LessonText:
    return (_build_basic_texts() | _build_pattern_texts() | _build_endgame_texts())[name]


def _build_basic_texts() -> dict[str, LessonText]:
    return {
        "numbers": LessonText(
            _("What a number means"),
            _(
                "A number tells you how many mines touch it, corners included. Each 1 here already "
                "touches the flagged mine, so the other covered cells are safe: click or tap them."
            ),
            _("Once you know all of a number’s mines, its other neighbours are safe."),
        ),
        "flags": LessonText(
            _("Flag the mines"),
            _(
                "If a 1 touches just one covered cell, or a 2 just two, those cells are mines. "
                "Flag all three mines: right-click, press and hold, or use the Flag switch."
            ),
            _("Flags are notes for yourself. You win by digging every safe cell."),
        ),
        "clearing": LessonText(
            _("Clear a board"),
            _(
                "Now use both ideas. Find the mines that the numbers force, and dig the cells "
                "that those mines make safe."
            ),
            _("Most moves in any game take only those two ideas."),
        ),
        "chords": LessonText(
            _("Dig faster with chords"),
            _(
                "When a number has all its flags, press the number itself to dig all its other "
                "neighbours at once. Clear this board that way."
            ),
            _("That is a chord. It trusts your flags, so in a real game a wrong flag loses."),
        ),
    }


def _build_pattern_texts() -> dict[str, LessonText]:
    def format_title(pattern: str) -> str:
        return _("The %(pattern)s pattern", pattern=pattern)

    return {
        "1-1": LessonText(
            format_title("1-1"),
            _(
                "A 1 at the edge has its mine in one of two cells. The 1 beside it touches both, "
                "so its third cell is safe. Clear the board."
            ),
            _("Look for 1-1 wherever a row of covered cells meets an edge."),
        ),
        "1-2": LessonText(
            format_title("1-2"),
            _(
                "The outlined 1 allows only one mine in the two cells that it shares with the 2. "
                "So the 2's third cell is a mine, and the 1's third cell is safe. Clear the board."
            ),
            _("In a 1-2, the cell past the 2 is a mine and the cell past the 1 is safe."),
        ),
        "1-2-1": LessonText(
            format_title("1-2-1"),
            _(
                "The outlined numbers make a 1-2 from each side, so the mines lie opposite the "
                "two 1s. Dig the other cells."
            ),
            _("In a 1-2-1, the cell opposite the 2 is always safe."),
        ),
        "1-2-2-1": LessonText(
            format_title("1-2-2-1"),
            _(
                "These numbers also make a 1-2 from each side, but here the mines lie opposite the "
                "two 2s. Clear the board."
            ),
            _("In a 1-2-2-1, the cells opposite the 1s are always safe."),
        ),
        "reducing": LessonText(
            _("Patterns in disguise"),
            _(
                "Subtract the known mines from a number first. A 3 beside one flag counts as a 2, "
                "so the outlined 3 and 1 are really a 1-2 pattern. Clear the board."
            ),
            _("Most large numbers hide a small pattern."),
        ),
    }


def _build_endgame_texts() -> dict[str, LessonText]:
    return {
        "counting": LessonText(
            _("Count the mines"),
            _(
                "Near the end, use the mine counter. Only 2 mines are left, and the outlined "
                "numbers need one each. Dig the cells that touch neither, and clear the board."
            ),
            _("Before you guess in an endgame, always count."),
        ),
        "what-if": LessonText(
            _("What if?"),
            _(
                "When no pattern fits, suppose that a cell is a mine and follow what that forces. "
                "If a number then gets too many mines or too few, the cell is safe. Clear the "
                "board."
            ),
            _("Hard and Evil boards ask for this, or for counting."),
        ),
        "when-to-guess": LessonText(
            _("When to guess"),
            _(
                "Never guess while a cell is certainly safe, since its number may settle your "
                "doubt. Dig all that you can prove, and nothing else."
            ),
            _(
                "The two marked cells are a true 50/50, which only luck can settle. No-guess "
                "boards never have one."
            ),
        ),
        "where-to-guess": LessonText(
            _("Where to guess"),
            _(
                "No cell is safe here, but they are not equally risky. Each shows its chance of a "
                "mine. Dig one with the lowest."
            ),
            _("Take a low risk, and among equals the cell whose number will tell you most."),
        ),
    }
