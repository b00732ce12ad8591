"""Decode an uploaded image, within bounds on time and memory."""

import ctypes
import platform
from io import BytesIO

import webp
from PIL import Image

from app.formats.screenshots.containers import strip_metadata
from app.formats.screenshots.errors import (
    BoardNotFoundError,
    ImageTooLargeError,
    UnsupportedImageError,
)
from app.formats.screenshots.orientation import apply_orientation

MAX_BYTES = 10 * 2**20
MAX_PIXELS = 25_000_000
_MAX_FULL_SIZE_PIXELS = 8_400_000  # a 4K screen; anything larger is processed at half size
_STRIP_HEIGHT = 256  # rows of pixels
# pixels; padding makes a thin image cost more than its area
_MIN_SIDE, _MAX_SIDE = 20, 20_000

# After freeing large blocks, glibc retains about 60 MB for reuse, which adds to the next image's
# peak. With a fixed mmap threshold it returns every large block to the system.
_M_MMAP_THRESHOLD = -3
if platform.libc_ver()[0] == "glibc":
    ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**20)


def decode_image(data: bytes) -> Image.Image:
    size_error = ImageTooLargeError(MAX_BYTES // 2**20, MAX_PIXELS // 10**6)
    if len(data) > MAX_BYTES:
        raise size_error
    data, exif = strip_metadata(data)
    try:
        image: Image.Image = Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
        if image.width * image.height > MAX_PIXELS:
            raise size_error
        if min(image.size) < _MIN_SIDE or max(image.size) > _MAX_SIDE:
            raise BoardNotFoundError
        if image.mode == "CMYK":  # A print format, which takes a third more memory to decode.
            raise UnsupportedImageError
        if image.format == "WEBP":  # Pillow's own decoder holds three copies of the pixels.
            exif = image.info.get("exif", b"")
            image = Image.fromarray(webp.WebPData.from_buffer(data).decode(webp.WebPColorMode.RGB))
        image = _downscale_image(image)
    except Image.DecompressionBombError as error:
        raise size_error from error
    except (OSError, SyntaxError, ValueError, webp.WebPError) as error:
        raise UnsupportedImageError from error
    return apply_orientation(image, exif)


def _downscale_image(image: Image.Image) -> Image.Image:
    """Convert `image` to RGB and halve it if it is large, without a full-size copy."""
    if image.width * image.height <= _MAX_FULL_SIZE_PIXELS:
        return image.convert("RGB")
    half = Image.new("RGB", (image.width // 2, image.height // 2))
    if image.draft("RGB", half.size):  # JPEG can be decoded at half size.
        return image.convert("RGB")
    for top in range(0, image.height, _STRIP_HEIGHT):
        strip = image.crop((0, top, image.width, top + _STRIP_HEIGHT))
        half.paste(strip.convert("RGB").reduce(2), (0, top // 2))
    return half
