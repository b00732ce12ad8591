"""The numbered sequence of boards that a seed defines."""

from dataclasses import dataclass
from random import Random

from app.engine import Cell, GameOptions, Layout, Mode, Setup
from app.services import game_factory

_OPENING_OFFSET = 3  # Published win rates from an opening start at (3, 3).


@dataclass(frozen=True)
class BoardSeries:
    setup: Setup
    options: GameOptions
    first_dig: Cell
    seed: int

    def generate_layout(self, game_number: int) -> Layout:
        """Generate the layout of one game, independently of all other games."""
        rng = Random(f"layout {self.seed} {game_number}")
        return game_factory.generate_layout(self.setup, self.options, self.first_dig, rng)


def choose_default_first_dig(setup: Setup, options: GameOptions) -> Cell:
    """Raise a `DomainError` if no no-guess board exists for `setup` and `options`."""
    x, y = game_factory.choose_first_dig(setup, options)
    if options.mode is Mode.CLASSIC:
        return min(x, _OPENING_OFFSET), min(y, _OPENING_OFFSET)
    return x, y
