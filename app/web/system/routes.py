"""Routes for monitoring and API clients: the health check, metrics and the OpenAPI document."""

import hmac
from typing import Any

from flask import Blueprint, Response, abort, current_app, make_response

from app.storage.health import HealthCheck
from app.web.core.bearer_tokens import InvalidTokenError, get_bearer_token
from app.web.core.openapi import api
from app.web.core.rate_limits import RateLimit, rate_limited
from app.web.core.request_context import get_database
from app.web.system import openapi_document
from app.web.system.schemas import HealthJson

routes = Blueprint("system", __name__)


@routes.get("/healthz")
@api("health_check", HealthJson)
def check_health() -> HealthJson:
    """Answer 200 while the database can be written."""
    health_check = current_app.extensions.setdefault("health_check", HealthCheck(get_database()))
    health_check.check_writable()
    return {"status": "ok"}


@routes.get("/metrics")
def show_metrics() -> Response:
    if not (token := current_app.config["METRICS_TOKEN"]):
        abort(404)
    if not hmac.compare_digest(get_bearer_token().encode(), token.strip().encode()):
        raise InvalidTokenError
    return make_response(current_app.extensions["metrics_app"])


@routes.get("/openapi.json")
@api("health_describe", dict)
@rate_limited(RateLimit("descriptions", per_player=600, per_address=600))
def show_openapi_document() -> dict[str, Any]:
    """Describe this interface in OpenAPI."""
    return openapi_document.build_openapi_document()
