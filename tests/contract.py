"""Validate the JSON responses of every test against /openapi.json, allowing no extra fields."""

import re
from functools import cache

import jsonschema_rs
from flask import Flask, request

from app.web.system import openapi_document

_document = {}


def enable_response_validation(app: Flask):
    """Make a request fail if a documented route returns JSON that violates its response schema."""

    def validate_response(response):
        is_documented = hasattr(app.view_functions.get(request.endpoint), "operation")
        is_for_api_client = response.is_json and "X-Seen" not in request.headers
        if is_documented and is_for_api_client and request.method in ("GET", "POST"):
            _validate_body(
                request.url_rule.rule, request.method, response.status_code, response.json
            )
        return response

    # Hooks run in reverse order of registration, so this one runs before compression.
    app.after_request(validate_response)


def _validate_body(rule, method, status, body):
    path = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", re.sub(r"<any\((\w+).*?>", r"\1", rule))
    _build_validator(path, method, status).validate(body)


@cache
def _build_validator(path, method, status):
    if not _document:
        _document.update(openapi_document.build_openapi_document())
        for schema in _document["components"]["schemas"].values():
            if "properties" in schema:
                schema["additionalProperties"] = False
    components = _document["components"]
    response = _document["paths"][path][method.lower()]["responses"][str(status)]
    content = (components["responses"][str(status)] if "$ref" in response else response)["content"]
    schema = content["application/json"]["schema"]
    return jsonschema_rs.Draft202012Validator(schema | {"components": components})
