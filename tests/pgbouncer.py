"""A real PgBouncer in transaction mode, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import make_url

from tests.servers import find_free_port, require_program

# With round robin, consecutive transactions of one client run on different server connections.
CONFIG_TEMPLATE = """
[databases]
{url.database} = host={url.host} port={url.port} user={url.username}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
"""


@contextmanager
def run_pgbouncer(database_url):
    """Yield the URL of the same database behind the pooler."""
    search_path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    program = require_program(shutil.which("pgbouncer", path=search_path), "PgBouncer")
    url, port = make_url(database_url), find_free_port()
    with tempfile.TemporaryDirectory() as directory:
        Path(directory).chmod(0o755)
        config_path = Path(directory, "pgbouncer.ini")
        config_path.write_text(CONFIG_TEMPLATE.format(url=url, port=port))
        user = "nobody" if os.geteuid() == 0 else None  # PgBouncer refuses to run as root.
        with subprocess.Popen([program, "--quiet", config_path], user=user) as process:
            try:
                _wait_until_listening(port)
                yield url.set(port=port).render_as_string()
            finally:
                process.kill()


def _wait_until_listening(port):
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.01)
    raise AssertionError(f"PgBouncer is not listening on port {port}")
