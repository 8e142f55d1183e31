"""Where options are close, the bot mixes them, so that what it does cannot be read back into what it holds."""

import numpy as np

from ulti_core.kernel.dice import stirred
from ulti_core.kernel.jit import inlined
from ulti_core.kernel.state import Board

# Adding Gumbel noise to each value and taking the highest is the same as drawing from their softmax.
_GUMBEL = np.round(-np.log(-np.log((np.arange(1024) + 0.5) / 1024)) - np.euler_gamma, 4)


@inlined
def key_of(seed: int, board: Board, cards: int) -> int:
    """What a seat's randomness is drawn from. It stays the same from a discard to its bid, and through a speech."""
    return stirred(seed, cards << 16 | board.calls << 8 | board.plays)


@inlined
def noise(key: int, option: int) -> float:
    return float(_GUMBEL[stirred(key, option) & 1023])
