"""A short digest of plain values. Stored ids and exported files rest on it, so it must never change."""

import hashlib


def digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=10).hexdigest()
