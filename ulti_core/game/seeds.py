"""Seeds for the kernel."""

import hashlib


def derive_seed(*ingredients: object) -> int:
    """Hash the ingredients into a 63-bit seed. Different ingredients give unrelated seeds."""
    return int.from_bytes(hashlib.sha256(repr(ingredients).encode()).digest()[:8]) >> 1
