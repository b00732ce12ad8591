"""Apply an image's EXIF orientation.

`ImageOps.exif_transpose` is not used. It parses and rewrites all the tags, whose values may overlap
and so total many times the size of the file.
"""

import struct

from PIL import ExifTags, Image

_TRANSPOSITIONS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_DEFAULT_ORIENTATION = 1
_IFD_ENTRY_BYTES = 12


def apply_orientation(image: Image.Image, exif: bytes) -> Image.Image:
    method = _TRANSPOSITIONS.get(_read_orientation(exif.removeprefix(b"Exif\0\0")))
    return image if method is None else image.transpose(method)


def _read_orientation(tiff: bytes) -> int:
    """Read the tag from the first IFD of `tiff`. Missing or damaged EXIF data has the default."""
    byte_order = "<" if tiff.startswith(b"II") else ">"
    try:
        (ifd_offset,) = struct.unpack_from(f"{byte_order}4xI", tiff)
        (entry_count,) = struct.unpack_from(f"{byte_order}H", tiff, ifd_offset)
        for index in range(entry_count):
            offset = ifd_offset + 2 + index * _IFD_ENTRY_BYTES
            tag, value = struct.unpack_from(f"{byte_order}H6xH", tiff, offset)
            if tag == ExifTags.Base.Orientation:
                return int(value)
    except struct.error:
        pass
    return _DEFAULT_ORIENTATION
