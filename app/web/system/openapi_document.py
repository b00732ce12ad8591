"""The OpenAPI description, made from the routes' `@api` declarations and their types."""

import inspect
import re
from collections.abc import Iterator
from importlib.metadata import version
from itertools import product
from typing import Any, TypeAlias, cast

import msgspec
from flask import current_app, request

from app.web.core.openapi import ErrorJson, Index, Operation
from app.web.core.request_params import IdConverter

Json: TypeAlias = dict[str, Any]

_DESCRIPTION = (
    "Send `Accept: application/json`, or the answer is a page. Keep the session cookie. "
    "`x` is the row and `y` the column, both from 0. Moments are milliseconds since 1970."
)
_ERROR_DESCRIPTIONS = {
    "400": "A bad value, an impossible position, an unreadable board or a picture with no board",
    "401": "The site is private, and the request has neither its password nor its cookie",
    "403": "Another site sent the request, or it is not this player's to make",
    "404": "There is no such thing, or it is hidden for now",
    "409": "That cannot be done as things stand, or `game` or `move` is stale",
    "413": "The body is too large",
    "422": "The position is past the solver's budget",
    "429": "The sender is past a rate or a fair share. Wait for as long as `Retry-After` says",
    "500": "A bug in the server, which has logged it. The request may have taken effect",
    "503": "The database, or temporary storage for a large body, is unavailable. "
    "With `Retry-After`, nothing changed: try again. Without it, the request may have taken effect",
}
# A schema is named after its class, except these, whose released names are less specific.
_PUBLIC_SCHEMA_NAMES = {
    "HistoryCategory": "Origin",
    "LeaderboardRow": "Leader",
    "ProgressPoint": "Point",
    "PuzzleStats": "Record",
    "StatsFields": "Filters",
    "UnrankedReason": "Unranked",
}
_SCHEMA_PREFIX = "#/components/schemas/"
_HTML_CONTENT = {"text/html": {"schema": {"type": "string"}}}
_VARIABLE_PATTERN = re.compile(r"<(?:(\w+):)?(\w+)>")
_CHOICES_PATTERN = re.compile(r"<any\((.*?)\):\w+>")


def build_openapi_document() -> Json:
    schemas = _SchemaRegistry()
    paths: dict[str, Json] = {}
    for rule, method, name, view in _iter_documented_routes():
        path = paths.setdefault(_VARIABLE_PATTERN.sub(r"{\2}", rule), {})
        path["parameters"] = [
            _build_path_parameter(converter, name, schemas)
            for converter, name in _VARIABLE_PATTERN.findall(rule)
        ]
        path[method.lower()] = {"operationId": name} | _build_operation(method, view, schemas)
    error = {"application/json": {"schema": schemas.build_schema(ErrorJson)}} | _HTML_CONTENT
    cookie = {"type": "apiKey", "in": "cookie", "name": current_app.config["SESSION_COOKIE_NAME"]}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Minesweeper",
            "version": version("minesweeper-web"),
            "description": _DESCRIPTION,
        },
        "servers": [{"url": request.script_root or "/"}],
        "security": [
            {},
            {"session": []},
            {"sitePassword": []},
            {"session": [], "sitePassword": []},
        ],
        "paths": paths,
        "components": {
            "schemas": schemas.components,
            "responses": {
                status: {"description": description, "content": error}
                for status, description in _ERROR_DESCRIPTIONS.items()
            },
            "securitySchemes": {
                "session": cookie,
                "sitePassword": {"type": "http", "scheme": "bearer"},
            },
        },
    }


class _SchemaRegistry:
    """Turns types into JSON Schema, and collects the named ones that the results refer to."""

    def __init__(self) -> None:
        self.components: Json = {}

    def build_schema(self, python_type: Any) -> Json:
        (schema,), named = msgspec.json.schema_components(
            [python_type], ref_template=_SCHEMA_PREFIX + "{name}"
        )
        for class_name, definition in _normalize_schema(named).items():
            name = _get_public_name(class_name)
            if self.components.setdefault(name, definition) != definition:
                raise TypeError(f"two API types have the schema name {name!r}")
        return cast(Json, _normalize_schema(schema))


def _get_public_name(class_name: str) -> str:
    return _PUBLIC_SCHEMA_NAMES.get(class_name, class_name)


def _normalize_schema(schema: Any) -> Any:
    """Apply the public names, and replace `prefixItems`, which many tools cannot read."""
    if isinstance(schema, list):
        return list(map(_normalize_schema, schema))
    if not isinstance(schema, dict):
        return schema
    normalized = {key: _normalize_schema(value) for key, value in schema.items()}
    if isinstance(title := normalized.get("title"), str):
        normalized["title"] = _get_public_name(title)
    if reference := normalized.get("$ref"):
        normalized["$ref"] = _SCHEMA_PREFIX + _get_public_name(
            reference.removeprefix(_SCHEMA_PREFIX)
        )
    if normalized.get("type") == "boolean" and "enum" in normalized:
        del normalized["type"]  # `YesNo` is a string in the request, and a bool only after parsing.
    if items := normalized.pop("prefixItems", None):
        item_schemas = [item for index, item in enumerate(items) if item not in items[:index]]
        normalized["items"] = _build_union(item_schemas)
    return normalized


def _build_union(schemas: list[Json]) -> Json:
    return schemas[0] if len(schemas) == 1 else {"anyOf": schemas}


def _iter_documented_routes() -> Iterator[tuple[str, str, str, Any]]:
    """Yield the rule, the method, a unique name and the view of each route that has `@api`."""
    for rule in current_app.url_map.iter_rules():
        view = current_app.view_functions[rule.endpoint]
        if hasattr(view, "operation"):
            methods = sorted({"GET", "POST"} & set(rule.methods or ()))
            for method, (path, choice) in product(methods, _expand_choices(rule.rule)):
                parts = view.operation.id, choice, method if len(methods) > 1 else ""
                yield path, method, "_".join(filter(None, parts)).lower(), view


def _expand_choices(rule: str) -> list[tuple[str, str]]:
    """Return a rule once for each of the choices in its `<any(...)>`, if it has one."""
    if match := _CHOICES_PATTERN.search(rule):
        return [(rule.replace(match[0], choice), choice) for choice in match[1].split(", ")]
    return [(rule, "")]


def _build_path_parameter(converter: str, name: str, schemas: _SchemaRegistry) -> Json:
    schema = schemas.build_schema(Index if name in ("x", "y") else str)
    if converter == "id":
        schema["pattern"] = f"^{IdConverter.regex}$"
    return {"name": name, "in": "path", "required": True, "schema": schema}


def _build_operation(method: str, view: Any, schemas: _SchemaRegistry) -> Json:
    operation: Operation = view.operation
    summary, _, details = (inspect.getdoc(view) or "").partition("\n\n")
    responses = {
        "200": {"description": "Done", "content": _build_response_content(operation, schemas)},
        **({"303": {"description": "Done, if a page was asked for"}} if method == "POST" else {}),
        **{status: {"$ref": f"#/components/responses/{status}"} for status in _ERROR_DESCRIPTIONS},
    }
    operation_json = {"summary": summary, "responses": responses}
    if details:
        operation_json["description"] = details
    return operation_json | (
        _build_request_spec(method, operation.request_type, schemas)
        if operation.request_type
        else {}
    )


def _build_response_content(operation: Operation, schemas: _SchemaRegistry) -> Json:
    if operation.response_types == (bytes,):
        return {"*/*": {}}
    schema = _build_union(list(map(schemas.build_schema, operation.response_types)))
    return {"application/json": {"schema": schema}} | _HTML_CONTENT


def _build_request_spec(method: str, request_type: type, schemas: _SchemaRegistry) -> Json:
    reference = schemas.build_schema(request_type)
    fields = schemas.components[_get_public_name(request_type.__name__)]
    if method == "GET":
        parameters = [
            {"name": name, "in": "query", "required": name in fields["required"], "schema": schema}
            for name, schema in fields["properties"].items()
        ]
        return {"parameters": parameters}
    media_types = ["application/x-www-form-urlencoded", "application/json"]
    if "file" in fields["properties"]:
        media_types = ["multipart/form-data"]
    content = {media_type: {"schema": reference} for media_type in media_types}
    return {"requestBody": {"required": bool(fields["required"]), "content": content}}
