"""The lessons in teaching order. Their text is in app/web/learning/lesson_messages.py."""

from app.services.learning.errors import LessonNotFoundError
from app.services.learning.lessons import Goal, Lesson
from app.solver.puzzles import Technique

COURSE = (
    Lesson("numbers", "00000 00111 001F. 001.."),
    Lesson("flags", "**... 2211* 00011 00000", Goal.FLAG),
    Lesson("clearing", "**..* 2213* 0002* 0001.", practice=Technique.ONE_NUMBER),
    Lesson("chords", "F1000 .1000 .1100 .F100", Goal.CHORD),
    Lesson("1-1", "*... *..* 1111 0000", practice=Technique.ONE_ONE),
    Lesson("1-2", "*.*.*. *3122* 110011", practice=Technique.ONE_TWO),
    Lesson("1-2-1", ".*.*. 11211 00000", practice=Technique.ONE_TWO_ONE),
    Lesson("1-2-2-1", "*..**..* 11122111 00000000", practice=Technique.ONE_TWO_TWO_ONE),
    Lesson("reducing", "*.*.* F313F 11011 00000", practice=Technique.TWO_NUMBERS),
    Lesson("counting", ".1000 *1000 11111 ..1*.", practice=Technique.MINE_COUNT),
    Lesson("what-if", "*2*. 23.. *...", practice=Technique.SEVERAL_NUMBERS),
    Lesson("when-to-guess", "000000 012221 13**.* .**..."),
    Lesson("where-to-guess", "..F100 ..2100 .*2111 *.*1.*", Goal.GUESS),
)


def get_lesson(name: str) -> Lesson:
    for lesson in COURSE:
        if lesson.name == name:
            return lesson
    raise LessonNotFoundError


def find_next_lesson(lesson: Lesson) -> Lesson | None:
    next_index = COURSE.index(lesson) + 1
    return COURSE[next_index] if next_index < len(COURSE) else None
