"""Errors for a screenshot that cannot be read."""

from dataclasses import dataclass

from app.engine.errors import N_, DomainError


@dataclass
class UnsupportedImageError(DomainError):
    message = N_("This file is damaged, or is not a screenshot. Use a PNG, JPEG or WebP picture.")


@dataclass
class ImageTooLargeError(DomainError):
    max_megabytes: int
    max_megapixels: int

    message = N_(
        "A screenshot may have up to %(max_megabytes)d MB and %(max_megapixels)d megapixels. Crop "
        "it to the board."
    )


@dataclass
class ImageTooComplexError(DomainError):
    """The file exceeds a limit on scans, segments or chunks, which bound the decoding time."""

    message = N_(
        "This picture is saved in a way that would take too long to read. Take a new screenshot, "
        "or save it again as a PNG."
    )


@dataclass
class BoardNotFoundError(DomainError):
    message = N_(
        "No board was found in this picture. Try a sharp screenshot that shows the whole board."
    )


@dataclass
class ContradictoryReadingError(DomainError):
    message = N_(
        "Reading the picture failed: no layout of mines fits what was read. Correct the cells in "
        "doubt, or try a sharp screenshot that shows the whole board."
    )


@dataclass
class UncertainReadingError(DomainError):
    message = N_(
        "Reading the picture failed: most of its marks are in doubt. Try a sharp screenshot that "
        "shows the whole board, or correct the cells yourself."
    )
