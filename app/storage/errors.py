"""The storage layer's exceptions, which are the same for every backend."""


class DatabaseUnavailableError(Exception):
    """The database is down, locked or full. The request may be retried."""


class UnconfirmedCommitError(DatabaseUnavailableError):
    """The outage began during a commit or its sync, so the change may have been stored."""


class WriteConflictError(Exception):
    """An optimistic locking conflict: a concurrent request wrote first. Reload and retry."""


class DeserializationError(Exception):
    """Stored bytes are not in a format that this release supports."""


class UnusableDatabaseError(Exception):
    """The database is misconfigured, corrupt or incompatible. Retrying does not help."""
