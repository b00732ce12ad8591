"""Tables, migrations, the session store and queries. No other package contains SQL."""

from sqlalchemy import Connection

__all__ = ["Connection"]  # Higher layers pass it to the query functions, and run no SQL on it.
