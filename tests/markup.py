"""Extract text and links from a rendered page."""

import re
from html import unescape


def extract_text(page, element_id, tag):
    inner_html = re.search(rf'id="{element_id}".*?>(.*?)</{tag}>', page, re.DOTALL)[1]
    return " ".join(unescape(re.sub(r"<.*?>", " ", inner_html)).split())


def extract_links(page, label):
    return [unescape(href) for href in re.findall(rf'href="([^"]*)"[^>]*>{label}<', page)]
