"""Keep a large request body in a temporary file until its request has the CPU slot.

Parsing it on arrival would use too much memory: Werkzeug holds every text field, and the first
500 kB of every file, in memory.
"""

from collections.abc import Callable
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile

from flask import current_app, request
from werkzeug.exceptions import ServiceUnavailable

MAX_IN_MEMORY_BYTES = 128 * 1024
_RETRY_AFTER_SECONDS = 30


class TemporaryStorageUnavailableError(ServiceUnavailable):
    """The temporary directory is full or cannot be written."""


def load_large_body(acquire_slot: Callable[[], None]) -> None:
    """Receive a body over `MAX_IN_MEMORY_BYTES`, call `acquire_slot`, and then parse the body.

    A slow client thus holds no slot, and a worker has one large body in memory at a time.
    """
    is_chunked = "HTTP_TRANSFER_ENCODING" in request.environ
    if not is_chunked and (request.content_length or 0) <= MAX_IN_MEMORY_BYTES:
        return
    try:
        with SpooledTemporaryFile(MAX_IN_MEMORY_BYTES) as body:
            copyfileobj(request.stream, body)
            if body.tell() > MAX_IN_MEMORY_BYTES:
                acquire_slot()
            body.seek(0)
            request.stream = body
            request.get_data(parse_form_data=True)
    except OSError as error:  # Werkzeug raises ClientDisconnected for errors of the socket.
        current_app.logger.error("Cannot write a request body to a temporary file: %r", error)
        raise TemporaryStorageUnavailableError(retry_after=_RETRY_AFTER_SECONDS) from error
