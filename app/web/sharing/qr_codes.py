"""A link for other devices: its QR code, and whether they can use it."""

from io import BytesIO
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from flask import Response
from markupsafe import Markup


def build_qr_response(link: str) -> Response:
    buffer = BytesIO()
    segno.make_qr(link, error="m").save(buffer, kind="svg", omitsize=True, light="#fff")
    headers = {"Cache-Control": "private, max-age=86400"}
    return Response(buffer.getvalue(), mimetype="image/svg+xml", headers=headers)


def render_inline_qr_code(link: str) -> Markup:
    """Return an `svg` element, for a secret `link` that must not be in an image's URL."""
    return Markup(segno.make_qr(link, error="m").svg_inline(omitsize=True, light="#fff"))


def is_loopback_link(link: str) -> bool:
    """Return whether `link` has a loopback or unspecified host, which other devices cannot use."""
    host = urlsplit(link).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
