"""The application's only source of wall time, in milliseconds since the Unix epoch."""

import time

HOUR_MS = 60 * 60 * 1000
DAY_MS = 24 * HOUR_MS


def now_ms() -> int:
    return int(time.time() * 1000)
