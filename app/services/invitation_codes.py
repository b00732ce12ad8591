"""The codes in the links of races and rooms, and their short forms, which people type."""

import secrets
import unicodedata

SHORT_CODE_LENGTH = 6
_CODE_LENGTH = 12
_ALPHABET = "bcdfghjkmnpqrstvwxyz234567"  # no vowels, which could spell words, and no l


def generate_code() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(_CODE_LENGTH))


def normalize_code(raw_code: str) -> str:
    """Return the letters and digits of `raw_code`, in lower case.

    No code has the digits 0 and 1, but a stored one may have o and l, so they are read as those.
    """
    folded = unicodedata.normalize("NFKC", raw_code).lower()
    return "".join(filter(str.isalnum, folded)).replace("0", "o").replace("1", "l")


def get_short_code(code: str) -> str:
    """Return the start of `code` as people see it, such as "K7M 2QX"."""
    half = SHORT_CODE_LENGTH // 2
    return f"{code[:half]} {code[half:SHORT_CODE_LENGTH]}".upper()
