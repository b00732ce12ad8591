"""Key bindings on the settings page."""

import pytest


@pytest.mark.parametrize(
    ("keys", "expected_key_name"),
    [({"key_flag": "banana"}, "Banana"), ({"key_flag": "k", "key_dig": "K"}, "K")],
)
def test_an_invalid_key_binding_is_reported_and_nothing_is_saved(player, keys, expected_key_name):
    response = player.client.post("/settings", data=keys)
    assert response.status_code == 400
    assert expected_key_name in response.text.partition('role="alert"')[2].partition("</")[0]
    assert player.client.get_cookie("key_flag") is None
