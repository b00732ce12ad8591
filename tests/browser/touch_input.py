"""Multi-touch input, which Playwright's own touchscreen lacks."""


def create_touch_dispatcher(game_page):
    """Return a function that sends a "Start", "Move" or "End" event with the given points."""
    session = game_page.context.new_cdp_session(game_page.page)

    def dispatch_touch(event_type, *points):
        touch_points = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(points)]
        session.send(
            "Input.dispatchTouchEvent", {"type": f"touch{event_type}", "touchPoints": touch_points}
        )

    return dispatch_touch
