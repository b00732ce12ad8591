"""Threads that wait for a PostgreSQL connection are served in order of arrival."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from app.storage.backends import POOL_SIZE
from app.storage.errors import DatabaseUnavailableError

pytestmark = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


def test_a_new_caller_does_not_overtake_a_waiter(database):
    served = []

    def use_connection(name):
        with database.read():
            served.append(name)

    with ThreadPoolExecutor(1) as pool, ExitStack() as held:
        for _ in range(POOL_SIZE - 1):
            held.enter_context(database.read())
        with database.read():
            waiter = pool.submit(use_connection, "waiter")
            time.sleep(0.3)  # The waiter joins the queue.
        use_connection("new caller")
        waiter.result()
    assert served == ["waiter", "new caller"]


def test_a_timeout_leaks_no_connection(database, monkeypatch):
    monkeypatch.setattr("app.storage.database.TIMEOUT_SECONDS", 0.01)
    for _ in range(2):
        with ExitStack() as held:
            for _ in range(POOL_SIZE):
                held.enter_context(database.read())
            with pytest.raises(DatabaseUnavailableError, match="connections became free"):
                held.enter_context(database.read())
