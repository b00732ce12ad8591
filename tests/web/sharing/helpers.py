"""Read the links, tags and pictures that a page offers for sharing."""

import re
from html import unescape
from io import BytesIO

from PIL import Image

OPEN_CELL_COLOUR = (0xFB, 0xF8, 0xF0)


def extract_preview(page):
    tags = re.findall(r'<meta property="og:([\w:]+)" content="([^"]*)">', page)
    return {name: unescape(content) for name, content in tags}


def extract_shared_urls(page):
    return re.findall(r'data-share=.*?<input readonly value="([^"]*)"', page, re.DOTALL)


def get_invitation_url(client, game):
    return client.get(f"/games/{game['id']}/beat")["url"]


def load_picture(client, url):
    response = client.client.get(url)
    assert (response.status_code, response.mimetype) == (200, "image/png")
    return Image.open(BytesIO(response.data))


def has_open_cell(picture):
    return OPEN_CELL_COLOUR in {colour for _count, colour in picture.getcolors(2**24)}
