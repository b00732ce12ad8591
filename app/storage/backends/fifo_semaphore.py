"""A semaphore that serves its waiters in order of arrival.

SQLAlchemy's pool and `threading.Semaphore` let a new caller overtake a waiter that has been woken.
In a burst some threads then starve until their timeout, although the queue is moving.
"""

from collections import deque
from threading import Event, Lock


class FifoSemaphore:
    def __init__(self, value: int) -> None:
        self._value = value
        self._waiters: deque[Event] = deque()
        self._lock = Lock()

    def acquire(self, timeout: float) -> bool:
        """Return False if no permit was granted within `timeout` seconds."""
        with self._lock:
            if self._value:
                self._value -= 1
                return True
            self._waiters.append(granted := Event())
        granted.wait(timeout)
        with self._lock:
            if not granted.is_set():
                self._waiters.remove(granted)
            return granted.is_set()

    def release(self) -> None:
        with self._lock:
            if self._waiters:
                self._waiters.popleft().set()
            else:
                self._value += 1
