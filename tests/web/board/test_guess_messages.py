from dataclasses import replace

import pytest

from app import create_app
from app.solver.guess import Guess, GuessCandidate, Reason
from app.web.board import guess_messages
from app.web.board.cell_references import TextCellFormatter
from app.web.core.i18n import LANGUAGES

RISKIER = Guess((0, 0), 0.12, progress=0.7, reason=Reason.PROSPECTS, lowest_risk=0.1)
SAFEST = replace(RISKIER, risk=0.1, reason=Reason.SAFEST)
NOT_SAFEST = "Not the safest (88% against 90%), but "
EXPECTED_MESSAGES = {
    RISKIER: NOT_SAFEST + "if it holds, 7 times in 10 it gives you a safe cell.",
    replace(RISKIER, progress=0.01): NOT_SAFEST + "its number should help with your next guess.",
    replace(RISKIER, reason=Reason.TOSS): (
        NOT_SAFEST + "it may be part of a 50/50 that you would have to take anyway."
    ),
    replace(SAFEST, progress=None): "One of the safest cells (90%).",
    replace(SAFEST, progress=1): (
        "One of the safest cells (90%), and if it holds, more than 9 times in 10 it gives you a "
        "safe cell."
    ),
    replace(RISKIER, win_chance=0.75, reason=Reason.ENDGAME): "Perfect play wins 75% from here.",
    replace(RISKIER, risk=0.5, reason=Reason.FIFTY_FIFTY): (
        "A 50/50 that nothing can settle: take it now."
    ),
}


@pytest.fixture
def app(tmp_path):
    return create_app({"DATA_DIR": tmp_path})


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_guess_reason_has_a_message(app, language):
    with app.test_request_context(headers={"Accept-Language": language}):
        for guess, expected_english in EXPECTED_MESSAGES.items():
            message = guess_messages.explain_guess(guess)
            assert (
                message == expected_english
                if language == "en"
                else not any(map(str.islower, message))
            )


def test_next_best_guesses_are_listed_with_their_probabilities(app):
    candidates = GuessCandidate((0, 1), 0.2), GuessCandidate((2, 0), 0.2, win_chance=0.6)
    with app.test_request_context():
        assert guess_messages.format_alternatives(TextCellFormatter(), RISKIER) == ""
        assert guess_messages.format_alternatives(
            TextCellFormatter(), replace(RISKIER, next_best=candidates)
        ) == ("Next best: row 1, column 2 (80% safe); row 3, column 1 (wins 60%).")
