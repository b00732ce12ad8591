"""Random ids, and the hashes under which secrets are stored."""

import hashlib
import secrets


def generate_id() -> str:
    """Return an unguessable id. It has no dash, so that the CLI cannot parse it as an option."""
    return secrets.token_urlsafe(12).replace("-", "x").replace("_", "y")


def hash_secret(secret: str) -> str:
    """Secrets are stored hashed, so that a leaked backup gives access to no session."""
    return hashlib.sha256(secret.encode()).hexdigest()
