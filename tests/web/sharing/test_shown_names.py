from tests.markup import extract_links
from tests.web.races.helpers import create_race
from tests.web.sharing.helpers import extract_preview, get_invitation_url


def test_a_review_links_a_nickname_to_its_profile(player, other, clock):
    path = f"/games/{player.win_timed_game(30, clock)['id']}"
    assert "/players/" not in other.get_page(path)
    player.post("/player", name="Ann")
    assert 'href="/players/Ann"' in other.get_page(path)


def test_a_name_from_a_race_does_not_reveal_the_nickname(player, other):
    player.post("/player", name="Annabel")
    race_path = create_race(other, live="no")
    player.post(race_path, name="Masked")
    game = player.win_game()
    other.post(f"{race_path}/close")
    for url in (f"/games/{game['id']}", get_invitation_url(player, game)):
        page = other.get_page(url)
        assert extract_preview(page)["description"].startswith("Masked cleared")
        assert "Annabel" not in page


def test_the_banner_offers_the_name_from_a_race_as_the_nickname(player, other, clock):
    player.post(f"{create_race(other)}/join", name="Masked")
    player.win_timed_game(30, clock)
    assert 'form="naming" value="Masked"' in player.get_page("/game")


def test_a_race_links_to_the_report_form_for_its_names(player, other):
    race_path = create_race(other)
    other.post(f"{race_path}/join", name="Rude")
    (form_path,) = extract_links(player.get_page(race_path), "Report a name")
    assert "Rude" in player.get_page(form_path)
