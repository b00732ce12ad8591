"""Read by `gunicorn "app:create_app()"` in a checkout."""

from app.server.gunicorn_server import OPTIONS

globals().update(OPTIONS)
