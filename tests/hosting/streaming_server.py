"""Start `streaming_app`, whose streams have no periodic reload to hide a missing event."""

import sys

from tests.servers import ServerProcess, find_free_port

APP = "tests.hosting.streaming_app:create_app()"
GUNICORN = f"gunicorn -w 1 -b 127.0.0.1:{{port}} {APP}"


def start_server(database_url, arguments=GUNICORN):
    port = find_free_port()
    command = [sys.executable, "-m", *arguments.format(port=port).split()]
    return ServerProcess(command, port, DATABASE_URL=database_url)
