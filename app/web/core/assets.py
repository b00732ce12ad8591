"""Serve static files under a content-hashed prefix, so that browsers can cache them."""

import hashlib
from mimetypes import MimeTypes
from pathlib import Path

from flask import Flask, Response, abort, current_app, jsonify, send_from_directory, url_for
from flask_compress import Compress

from app.config import ASSETS_DIRECTORY, DEFAULT_SITE_NAME
from app.engine.grid import MAX_SIDE
from app.web.core.i18n import _

_STATIC_DIRECTORY = ASSETS_DIRECTORY / "static"
# On Windows the default table is read from the registry, which often maps .js to text/plain, and
# browsers do not run such modules. A new instance has only Python's built-in entries.
_MIME_TYPES = MimeTypes()
_MIN_COMPRESSED_BYTES = 1000  # A smaller response fits in one packet anyway.
_YEAR_SECONDS = 365 * 24 * 60 * 60


def init_app(app: Flask) -> None:
    # All files share one prefix, so that a module's relative imports are of the same release.
    prefix = f"/static/{_hash_directory(_STATIC_DIRECTORY)}"
    app.static_url_path = "/static"
    app.add_url_rule(f"{prefix}/<path:filename>", "static", _send_static_file)
    app.add_url_rule(
        f"{prefix}/size/<int:rows>x<int:cols>.css", "board_size", _render_board_size_css
    )
    app.add_url_rule("/manifest.webmanifest", "manifest", _render_manifest)
    app.config["COMPRESS_ALGORITHM_STREAMING"] = ["zstd", "br", "gzip"]  # its default lacks gzip
    app.config["COMPRESS_REGISTER"] = False
    compress = Compress(app)

    @app.after_request
    def compress_if_large(response: Response) -> Response:
        """Skip Flask-Compress for most moves: it negotiates before it checks COMPRESS_MIN_SIZE."""
        if response.is_sequence and sum(map(len, response.response)) < _MIN_COMPRESSED_BYTES:
            return response
        return compress.after_request(response)


def get_site_name() -> str:
    """Return the SITE_NAME setting. Only its default is translated."""
    name: str = current_app.config["SITE_NAME"]
    return _("Minesweeper") if name == DEFAULT_SITE_NAME else name


def _hash_directory(directory: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(directory.rglob("*.*")):
        digest.update(path.relative_to(directory).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:10]


def _send_static_file(filename: str) -> Response:
    mimetype, _encoding = _MIME_TYPES.guess_type(filename)
    return _mark_immutable(send_from_directory(_STATIC_DIRECTORY, filename, mimetype=mimetype))


def _render_board_size_css(rows: int, cols: int) -> Response:
    """Set the CSS variables that size the cells. Content-Security-Policy forbids inline styles."""
    if max(rows, cols) > MAX_SIDE:
        abort(404)
    return _mark_immutable(Response(f":root{{--rows:{rows};--cols:{cols}}}", mimetype="text/css"))


def _mark_immutable(response: Response) -> Response:
    if not current_app.debug:
        response.headers["Cache-Control"] = f"public, max-age={_YEAR_SECONDS}, immutable"
    return response


def _render_manifest() -> Response:
    icons = [
        {
            "src": url_for("static", filename=f"icons/app-{side}.png"),
            "sizes": f"{side}x{side}",
            "type": "image/png",
        }
        for side in (192, 512)
    ]
    home_url = url_for("home.show_home")
    response = jsonify(
        id=home_url,
        name=get_site_name(),
        start_url=home_url,
        scope=home_url,
        display="standalone",
        background_color="#f4f1ea",
        theme_color="#0b6e78",
        icons=icons,
    )
    response.mimetype = "application/manifest+json"
    return response
