"""Recognize a position in a screenshot of any Minesweeper program.

`image_decoding` decodes the file, using `containers` to bound the work and `orientation` to apply
EXIF. `periodicity` suggests cell sizes, from which `grid_detection` or `borderless_detection` fits
a `lattice`. `tiles` extracts its cells, and `trimming` drops those that belong to a frame.
`clustering` groups similar tiles, and `classification` labels each cluster by its shape (`glyphs`)
and by the rules (`validation`). `blank_classification` separates covered cells from zeros.

`pipeline` runs these steps. Import it lazily: NumPy and Pillow add much to a worker's memory.
"""

import re

_SIGNATURE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff[\xc0-\xfe]|RIFF....WEBP", re.DOTALL)


def is_image(data: bytes) -> bool:
    """Return whether `data` starts with a PNG, JPEG or WebP signature."""
    return _SIGNATURE.match(data) is not None
