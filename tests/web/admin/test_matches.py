"""The console's actions on the players of a quick match."""

from tests.web.admin.helpers import get_player_id
from tests.web.matches.helpers import get_result, pair_players, start_match


def test_deleting_the_winner_does_not_reverse_the_result(admin, player, other, clock):
    code = start_match(pair_players(player, other), clock, player, other)
    player_id = get_player_id(player)
    player.win_game()
    admin.post(f"/admin/players/{player_id}/delete", confirm="yes")
    assert get_result(other, code) == ("lost", "finish")


def test_the_console_names_a_match(admin, player, other):
    code = pair_players(player, other)
    for path in ("/admin/races", f"/admin/races/{code}"):
        assert "Quick match" in admin.get_page(path)
