"""Helpers shared by the tests of live races."""

import json


def create_race(owner, **fields):
    options = {"preset": "intermediate", "live": "yes", "title": "Club night"} | fields
    return "/c/" + owner.post("/challenges", **options)["code"]


def start_race(link, owner, clock, *racers):
    clock.seconds = owner.post(f"{link}/start")["starts_at"] // 1000
    for racer in racers:
        racer.post(link)
    return link


def get_standings_column(viewer, link, field):
    return [row[field] for row in viewer.get(link)["standings"]]


def get_stream_state(viewer, link, view=""):
    """Return a stream's first state. Under the test client, the response ends after it."""
    events = viewer.get_page(f"{link}/events?view={view}")
    return json.loads(events.partition("\ndata: ")[2])


def list_lane_names(lanes):
    return [name for _key, _place, name, *_rest in lanes]
