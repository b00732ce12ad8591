"""The Flask subclass, with its body size limit, JSON encoder and host name handling."""

from typing import Any

import msgspec
from flask import Flask, Request, current_app
from flask.json.provider import JSONProvider
from werkzeug.datastructures import ImmutableDict
from werkzeug.routing import MapAdapter
from werkzeug.sansio.utils import host_is_trusted

from app.web.core.security import MAX_BODY_BYTES

_LOOPBACK_HOSTS = ["localhost", "127.0.0.1"]


class _MsgspecJSONProvider(JSONProvider):
    """Encode with msgspec, which also derives the schemas in /openapi.json from the types."""

    def dumps(self, obj: Any, **_options: Any) -> str:
        return msgspec.json.encode(obj, enc_hook=_encode_str_subclass).decode()

    def loads(self, s: str | bytes, **_options: Any) -> Any:
        return msgspec.json.decode(s)


def _encode_str_subclass(value: object) -> str:
    if not isinstance(value, str):  # msgspec rejects subclasses of str, such as Markup.
        raise TypeError(f"{type(value).__name__} is not JSON serializable")
    return str(value)


class _Request(Request):
    _route_limit = MAX_BODY_BYTES

    @property
    def max_content_length(self) -> int | None:
        """The route's limit, unless MAX_CONTENT_LENGTH is lower. In Flask the route's would win."""
        configured_limit: int | None = current_app.config["MAX_CONTENT_LENGTH"]
        return min(self._route_limit, configured_limit or self._route_limit)

    @max_content_length.setter
    def max_content_length(self, value: int | None) -> None:
        self._route_limit = value or MAX_BODY_BYTES


class Application(Flask):
    default_config = ImmutableDict({**Flask.default_config, "MAX_FORM_MEMORY_SIZE": MAX_BODY_BYTES})
    request_class = _Request
    json_provider_class = _MsgspecJSONProvider

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """Accept a host such as `mines_web_1`, as containers have. Werkzeug reads it as empty."""
        if request and _is_local_health_check(request):
            return self.url_map.bind_to_environ(request.environ)  # TRUSTED_HOSTS does not apply.
        adapter = super().create_url_adapter(request)
        if adapter and request and not request.host:
            host = request.headers.get("Host", "").lower()
            if host_is_trusted(host.replace("_", "-")):
                request.host = host
                adapter.server_name = adapter.server_name or host
        return adapter


def _is_local_health_check(request: Request) -> bool:
    """A container's health check uses a loopback host, which TRUSTED_HOSTS may not list."""
    return request.path == "/healthz" and host_is_trusted(
        request.headers.get("Host"), _LOOPBACK_HOSTS
    )
