"""The production servers: gunicorn wherever it runs, and waitress on Windows."""

import ctypes
import gc
import platform
import sys

MAX_CONNECTIONS = 1000  # per process
IDLE_TIMEOUT_SECONDS = 30  # long enough that a pause between moves needs no reconnection
MAX_BODY_BYTES = 64 * 2**20  # Above this, the server disconnects without the app's error page.
_M_ARENA_MAX = -8  # from <malloc.h>


def start_worker(app: object) -> None:
    """Prepare the process that serves `app`, which a host may have wrapped in middleware."""
    _tune_interpreter()
    for hook in getattr(app, "extensions", {}).get("worker_start_hooks", ()):
        hook()


def _tune_interpreter() -> None:
    # Modules are never freed. Unless frozen, each full collection scans them and stalls all moves.
    gc.freeze()
    # A move releases the GIL about a dozen times. While another thread runs the solver, each
    # reacquisition takes one switch interval, which is 5 ms by default.
    sys.setswitchinterval(0.001)
    # Each of glibc's per-thread arenas would retain the memory that its last long computation
    # freed. The GIL serializes threads, so a single arena adds no contention.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
