"""The application with a computer opponent that depends on neither chance nor scheduling."""

import app as application
from app.services.matches import matchmaking
from app.solver.computer import play
from app.web.core.request_params import get_text

DIG_INTERVAL_MS = 2000


class ConstantDigTimer:
    def __init__(self, _rating, _rng):
        self._elapsed_ms = 0

    def advance(self, _distance, _difficulty):
        self._elapsed_ms += DIG_INTERVAL_MS
        return self._elapsed_ms


def create_app():
    play.DigTimer = ConstantDigTimer
    play._SLIP_CHANCES = dict.fromkeys(play._SLIP_CHANCES, 0)
    app = application.create_app()

    @app.post("/test/computer-delay")
    def set_computer_delay():
        matchmaking.COMPUTER_DELAY_MS = int(get_text("delay_ms"))
        return {}

    return app
