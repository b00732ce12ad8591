import struct
import zlib
from contextlib import suppress
from io import BytesIO
from random import Random

import pytest
from PIL import ExifTags, Image, ImageOps

from app.engine.errors import DomainError
from app.formats.screenshots import containers
from app.formats.screenshots.containers import strip_metadata
from app.formats.screenshots.errors import ImageTooComplexError, UnsupportedImageError
from app.formats.screenshots.image_decoding import decode_image
from tests.formats.images import encode_image

IMAGE = Image.frombytes("RGB", (48, 32), Random(1).randbytes(48 * 32 * 3))
JPEG, PNG = encode_image(IMAGE, "JPEG", progressive=True), encode_image(IMAGE)
PNG_HEADER_BYTES = 33


def create_exif(orientation, byte_order=">"):
    exif = Image.Exif()
    exif.endian = byte_order
    exif.update({ExifTags.Base.Make: "Camera", ExifTags.Base.Orientation: orientation})
    return exif.tobytes()


def insert_jpeg_segments(marker, body, count=1):
    return JPEG[:2] + (struct.pack(">HH", marker, len(body) + 2) + body) * count + JPEG[2:]


def insert_png_chunks(chunk_type, body, count=1):
    chunk = len(body).to_bytes(4) + chunk_type + body + zlib.crc32(chunk_type + body).to_bytes(4)
    return PNG[:PNG_HEADER_BYTES] + chunk * count + PNG[PNG_HEADER_BYTES:]


def repeat_last_scan(scan_count):
    last_scan = JPEG[JPEG.rindex(b"\xff\xda") : -2]
    return JPEG[:-2] + last_scan * (scan_count - JPEG.count(b"\xff\xda")) + JPEG[-2:]


def decode_with_pillow(data):
    return ImageOps.exif_transpose(Image.open(BytesIO(data))).convert("RGB")


def assert_same_pixels(actual, expected):
    assert (actual.size, actual.tobytes()) == (expected.size, expected.tobytes())


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("byte_order", "<>")
def test_exif_orientation_is_applied(image_format, byte_order):
    for orientation in range(10):
        data = encode_image(
            IMAGE, image_format, exif=create_exif(orientation, byte_order), lossless=True
        )
        assert_same_pixels(decode_image(data), decode_with_pillow(data))


def test_truncated_exif_data_is_ignored():
    for length in range(28):
        data = insert_jpeg_segments(0xFFE1, create_exif(6)[:length])
        assert_same_pixels(decode_image(data), decode_image(JPEG))


VALID_FILES = {
    "baseline": encode_image(IMAGE, "JPEG"),
    "grey": encode_image(IMAGE.convert("L"), "JPEG"),
    "rgb colour space": encode_image(IMAGE, "JPEG", keep_rgb=True),
    "restart markers": encode_image(IMAGE, "JPEG", restart_marker_blocks=1),
    "markers in metadata": insert_jpeg_segments(0xFFE5, b"\xff\xda" * 99 + b"\xff\xd9"),
    "fill bytes": JPEG.replace(b"\xff\xda", b"\xff\xff\xff\xda"),
    "trailing images": JPEG * 5,
    "max scans": repeat_last_scan(containers.MAX_JPEG_SCANS),
    "palette": encode_image(IMAGE.quantize(16), transparency=0),
    "animated": encode_image(IMAGE, save_all=True, append_images=[IMAGE.rotate(180)]),
    "trailing bytes": PNG + bytes(500_000),
}


@pytest.mark.parametrize("data", VALID_FILES.values(), ids=VALID_FILES)
def test_stripping_metadata_keeps_the_pixels(data):
    assert_same_pixels(decode_image(data), decode_with_pillow(data))


def test_the_decoder_receives_no_metadata_or_padding():
    compressed_profile = b"name\0\0" + zlib.compress(bytes(2**20))
    assert strip_metadata(insert_png_chunks(b"iCCP", compressed_profile, count=9)).data == PNG
    padded = insert_jpeg_segments(0xFFE2, b"MPF\0").replace(b"\xff\xdb", b"\xff" * 999 + b"\xdb", 1)
    assert strip_metadata(padded).data == JPEG[:2] + JPEG[JPEG.index(b"\xff\xdb") :]


EXPENSIVE_FILES = {
    "scans": repeat_last_scan(containers.MAX_JPEG_SCANS + 1),
    "segments": insert_jpeg_segments(0xFFE5, b"", containers.MAX_JPEG_SEGMENTS),
    "tables": insert_jpeg_segments(0xFFDB, (b"\0" + b"\1" * 64) * 1000),
    "chunks": insert_png_chunks(b"IDAT", b"", containers.MAX_PNG_CHUNKS),
}


@pytest.mark.parametrize("data", EXPENSIVE_FILES.values(), ids=EXPENSIVE_FILES)
def test_an_expensive_file_is_rejected_before_it_is_decoded(data, monkeypatch):
    monkeypatch.delattr(Image, "open")
    with pytest.raises(ImageTooComplexError):
        decode_image(data)


def test_arithmetic_coding_is_rejected():
    with pytest.raises(UnsupportedImageError):
        decode_image(JPEG.replace(b"\xff\xc2", b"\xff\xca", 1))


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP"])
def test_a_damaged_file_is_rejected_or_decoded(image_format):
    rng, valid = Random(21), encode_image(IMAGE, image_format, exif=create_exif(6))
    for _ in range(300):
        data, offset = bytearray(valid), rng.randrange(400)
        data[offset : offset + rng.choice([1, 1, 5, 9999])] = rng.choice([b"", b"\0", b"\xff"])
        with suppress(DomainError):
            assert decode_image(bytes(data)).mode == "RGB"
