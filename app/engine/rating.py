"""Skill ratings on the Elo scale, updated by OpenSkill's Plackett-Luce model."""

from typing import NamedTuple

from openskill.models import PlackettLuce

PROVISIONAL_MATCH_COUNT = 5
WIN, DRAW, LOSS = 1.0, 0.5, 0.0

# With this `beta`, a lead of 200 points wins three matches of four. A `gamma` of 1 shrinks the
# deviation as fast as Glicko does, and `tau` keeps it from falling below about 60.
_MODEL = PlackettLuce(beta=120, tau=10, gamma=lambda *_: 1.0)


class Rating(NamedTuple):
    mean: float = 1500.0
    deviation: float = 350.0
    match_count: int = 0

    @property
    def points(self) -> int:
        return round(self.mean)

    @property
    def is_provisional(self) -> bool:
        return self.match_count < PROVISIONAL_MATCH_COUNT

    def add_result(self, opponent: "Rating", score: float) -> "Rating":
        """Return the rating after a match against `opponent` with `score`: WIN, DRAW or LOSS."""
        teams = [[_MODEL.rating(side.mean, side.deviation)] for side in (self, opponent)]
        updated = _MODEL.rate(teams, ranks=[1 - score, score])[0][0]
        return Rating(updated.mu, updated.sigma, self.match_count + 1)
