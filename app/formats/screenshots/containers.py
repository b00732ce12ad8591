"""Reduce a JPEG or PNG file to the segments that hold its pixels, before Pillow parses it.

Limits on bytes and pixels do not bound a decoder's work. Each scan of a progressive JPEG is a pass
over the whole image, Pillow parses every segment in Python, and metadata may be compressed.
"""

import re
import struct
from typing import NamedTuple

from app.formats.screenshots.errors import ImageTooComplexError, UnsupportedImageError

MAX_JPEG_SCANS = 32  # libjpeg writes 10 for a progressive colour image.
MAX_JPEG_SEGMENTS = 500
MAX_PNG_CHUNKS = 25_000  # enough for one chunk per row of the tallest accepted image

_JPEG_SIGNATURE, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
# Stuffed zeros, restart markers and fill bytes are part of a scan's data.
_JPEG_MARKER = re.compile(rb"\xff([^\x00\xd0-\xd7\xff])")
_SOS, _EOI, _APP1 = b"\xda", b"\xd9", b"\xe1"
# SOF0 to SOF2, DHT, DQT, DRI, and APP14 with the colour transform. Browsers likewise decode no
# other frame type, and arithmetic coding is several times slower.
_JPEG_HEADER_MARKERS = b"\xc0\xc1\xc2\xc4\xdb\xdd\xee"
_MAX_JPEG_HEADER_BYTES = 4096  # A DHT segment with all eight tables has 2,186.

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_CHUNK_HEADER = struct.Struct(">I4s")
_PNG_CRC_BYTES = 4
_PNG_CRITICAL_CHUNKS = (b"IHDR", b"PLTE", b"IDAT", b"IEND")


class StrippedFile(NamedTuple):
    data: bytes
    exif: bytes


def strip_metadata(data: bytes) -> StrippedFile:
    """WebP is returned unchanged, since libwebp reads its chunks in C and decodes one frame."""
    if data.startswith(_JPEG_SIGNATURE):
        return _strip_jpeg(data)
    if data.startswith(_PNG_SIGNATURE):
        return _strip_png(data)
    return StrippedFile(data, exif=b"")


def _strip_jpeg(data: bytes) -> StrippedFile:
    segments, exif, scan_count = [_JPEG_SIGNATURE], b"", 0
    match = _JPEG_MARKER.search(data, len(_JPEG_SIGNATURE))
    for _ in range(MAX_JPEG_SEGMENTS):
        if match is None:
            raise UnsupportedImageError
        marker, start = match[1], match.start()
        if marker == _EOI:
            return StrippedFile(b"".join([*segments, _JPEG_END]), exif)
        end = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        if end < start + 4:  # The length includes its own two bytes.
            raise UnsupportedImageError
        match = _JPEG_MARKER.search(data, end)
        if marker == _SOS and match:
            scan_count += 1
            segments.append(data[start : match.start()])
        elif marker in _JPEG_HEADER_MARKERS:
            segments.append(data[start:end])
        elif marker == _APP1 and data.startswith(b"Exif\0\0", start + 4):
            exif = exif or data[start + 4 : end]
        is_oversized = marker in _JPEG_HEADER_MARKERS and end - start > _MAX_JPEG_HEADER_BYTES
        if is_oversized or scan_count > MAX_JPEG_SCANS:
            break
    raise ImageTooComplexError


def _strip_png(data: bytes) -> StrippedFile:
    chunks, exif, offset = [_PNG_SIGNATURE], b"", len(_PNG_SIGNATURE)
    for _ in range(MAX_PNG_CHUNKS):
        body_offset = offset + _PNG_CHUNK_HEADER.size
        if body_offset > len(data):
            return StrippedFile(b"".join(chunks), exif)
        length, chunk_type = _PNG_CHUNK_HEADER.unpack_from(data, offset)
        end = body_offset + length + _PNG_CRC_BYTES
        if chunk_type in _PNG_CRITICAL_CHUNKS:
            chunks.append(data[offset:end])
        elif chunk_type == b"eXIf":
            exif = data[body_offset : body_offset + length]
        offset = len(data) if chunk_type == b"IEND" else end
    raise ImageTooComplexError
