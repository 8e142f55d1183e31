"""Repeatable randomness (SplitMix64). A deal's dice come from its seed and number alone."""

from typing import Annotated, Any

import numpy as np

from ulti_core.kernel.jit import Struct, compiled, inlined
from ulti_core.kernel.native import count

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_NTH_BIT = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype(np.int8)


class Dice(Struct):
    state: Annotated[Any, "u8"]


@inlined
def _scramble(bits: Any) -> Any:
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@inlined
def seed_dice(dice: Dice, seed: int, number: int, purpose: int) -> None:
    dice.state = _scramble(_scramble(np.uint64(seed)) + np.uint64(number << 3 | purpose))


@inlined
def stirred(key: int, number: int) -> int:
    """A key that depends on both, and is unrelated to any other."""
    return np.int64(_scramble(np.uint64(key) + np.uint64(number) * _GOLDEN) >> np.uint64(1))  # type: ignore[return-value]


@inlined
def roll(dice: Dice, sides: int) -> int:
    """A number from 0 to `sides - 1`."""
    dice.state += _GOLDEN
    return np.int64(_scramble(dice.state) >> np.uint64(32)) * sides >> 32  # type: ignore[return-value]


@inlined
def chance(dice: Dice) -> float:
    """A number from 0 up to 1."""
    return roll(dice, 1 << 30) / (1 << 30)


@inlined
def any_of(dice: Dice, mask: int) -> int:
    """One of the set bits among the lowest 32, each as likely."""
    skip = roll(dice, count(mask))
    byte = 8 * ((skip >= count(mask & 0xFF)) + (skip >= count(mask & 0xFFFF)) + (skip >= count(mask & 0xFFFFFF)))
    return byte + int(_NTH_BIT[mask >> byte & 0xFF, skip - count(mask & (1 << byte) - 1)])


@compiled
def split(dice: Dice, cards: int, first_size: int, second_size: int) -> tuple[int, int]:
    """Draw two hands from some cards, every way as likely."""
    first = second = 0
    for left in range(count(cards), 0, -1):
        card = cards & -cards
        cards ^= card
        place = roll(dice, left)
        to_first = int(place < first_size)
        to_second = int(place < first_size + second_size) - to_first
        first |= card * to_first
        second |= card * to_second
        first_size -= to_first
        second_size -= to_second
    return first, second
