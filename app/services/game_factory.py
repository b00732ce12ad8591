"""Create games and generate their mine layouts."""

from collections.abc import Callable
from random import Random, SystemRandom
from typing import TypeAlias

from msgspec.structs import replace

from app.clock import now_ms
from app.engine import (
    Action,
    BoardSource,
    Cell,
    Game,
    GameOptions,
    GameState,
    Layout,
    Mode,
    Move,
    Setup,
)
from app.engine.layout import generate_random_layout, generate_tournament_layout
from app.engine.setup import compute_max_mines
from app.solver.no_guess import no_guess_layout, workable_start
from app.storage.tokens import generate_id

LayoutGenerator: TypeAlias = Callable[[Setup, GameOptions, Cell], Layout]
rng = SystemRandom()


def create_game(setup: Setup, options: GameOptions) -> GameState:
    choose_first_dig(setup, options)  # Raises if no such no-guess board can be generated.
    layout = generate_random_layout(setup, rng) if options.mode is Mode.ORIGINAL else None
    game = Game(setup.grid, setup.mines, layout, auto_flag=options.auto_flag)
    return GameState(generate_id(), options, game)


def create_imported_game(layout: Layout, opening: Cell | None = None) -> GameState:
    return create_game_on_layout(
        layout, GameOptions(Mode.ORIGINAL, source=BoardSource.IMPORTED_BOARD, opening=opening)
    )


def create_game_on_layout(layout: Layout, options: GameOptions) -> GameState:
    """Create a game on a known `layout`, and play `options.opening` if it is set."""
    game = replace(Game.from_layout(layout), auto_flag=options.auto_flag)
    state = GameState(generate_id(), options, game)
    if options.opening is None:
        return state
    return replace(state.play(Move(Action.DIG, *options.opening), now_ms()), given_moves=1)


def generate_layout(
    setup: Setup, options: GameOptions, first_dig: Cell, seeded_rng: Random | None = None
) -> Layout:
    """Generate a layout by the rules of `options`. Only with `seeded_rng` is it reproducible."""
    layout_rng = seeded_rng or rng
    if options.mode is Mode.NO_GUESS:
        return no_guess_layout(setup, first_dig, layout_rng, options.level)
    if _starts_with_opening(options):
        return generate_random_layout(setup, layout_rng, first_dig)
    if options.mode is Mode.TOURNAMENT:
        return generate_tournament_layout(setup, layout_rng, first_dig)
    return generate_random_layout(setup, layout_rng)


def choose_first_dig(setup: Setup, options: GameOptions) -> Cell:
    """Choose the centre if it is certain to be an opening, or else a corner, the likeliest one."""
    if options.mode is Mode.NO_GUESS:
        return workable_start(setup, options.level)
    if _starts_with_opening(options) and setup.grid.size - 9 >= setup.mines:
        return setup.rows // 2, setup.cols // 2
    return 0, 0


def _starts_with_opening(options: GameOptions) -> bool:
    """A race or a room does so in every mode, since its players do not choose the first dig."""
    return options.mode is Mode.CLASSIC or options.source is BoardSource.CHALLENGE


def get_setup(game: Game) -> Setup:
    """Return the setup for a board like `game`. A supplied board may exceed the mine limit."""
    rows, cols = game.grid.rows, game.grid.cols
    return Setup(rows, cols, min(game.mines, compute_max_mines(rows, cols)))
