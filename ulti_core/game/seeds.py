"""Seeds for the kernel."""

import hashlib


def derive_seed(*ingredients: object) -> int:
    """A seed that is unrelated to that of any other ingredients."""
    return int.from_bytes(hashlib.sha256(repr(ingredients).encode()).digest()[:8]) >> 1
