"""Random noise that mixes close options, so that the bot's actions do not give its cards away."""

import numpy as np

from ulti_core.kernel.dice import stirred
from ulti_core.kernel.jit import inlined
from ulti_core.kernel.state import Board

# Adding Gumbel noise to each value and taking the highest is the same as drawing from their softmax.
_GUMBEL = np.round(-np.log(-np.log((np.arange(1024) + 0.5) / 1024)) - np.euler_gamma, 4)


@inlined
def key_of(seed: int, board: Board, cards: int) -> int:
    """The key for a seat's noise. It is the same for a discard and its bid, and for all that is said in one turn."""
    return stirred(seed, cards << 16 | board.calls << 8 | board.plays)


@inlined
def noise(key: int, option: int) -> float:
    return float(_GUMBEL[stirred(key, option) & 1023])
