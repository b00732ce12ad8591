"""The game page: moves, controls and hints. Start with `routes`, which has /dig/<x>/<y>."""
