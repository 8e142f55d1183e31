"""The model's files: one for the game of 90 points, and one for that of 120."""

from functools import cache
from pathlib import Path

import numpy as np

from ulti_core.bots.network.brain import Brain
from ulti_core.bots.network.lanes import PACKED_UNIT
from ulti_core.bots.network.layout import LAYOUT
from ulti_core.errors import UltiError
from ulti_core.kernel.jit import Array
from ulti_core.rules import RuleSet

MODELS = Path(__file__).parent.with_name("models")
_CACHE_LINE = 64


def new_brains(count: int) -> Array:
    memory = np.zeros(count * Brain.dtype.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + count * Brain.dtype.itemsize].view(Brain.dtype)


def set_weights(brains: Array, which: int, weights: Array) -> None:
    steps = np.clip(np.round(weights / PACKED_UNIT), -32767, 32767)
    brains["rows"]["lanes"][which] = steps


def model_path(card_points: int, folder: Path = MODELS) -> Path:
    return folder / f"club-{card_points}.npz"


def to_bytes(weights: Array) -> tuple[Array, Array]:
    """Quantise the weights to one byte each, with one scale for each row."""
    scales = (np.abs(weights).max(axis=1, keepdims=True) / 127).astype(np.float16)
    return np.clip(np.round(weights / np.where(scales > 0, scales, 1)), -127, 127).astype(np.int8), scales


def from_bytes(steps: Array, scales: Array) -> Array:
    return steps * scales.astype(np.float32)


def save(weights: Array, path: Path) -> None:
    steps, scales = to_bytes(weights)
    np.savez_compressed(path, steps=steps, scales=scales, layout=LAYOUT)


@cache
def load(path: Path) -> Array:
    """Read a model file into an array that holds one `Brain`."""
    brains = new_brains(1)
    with np.load(path) as file:
        if file.get("layout") != LAYOUT:
            raise UltiError(f"The model {path} was fitted for other features. Fit a new one with `ulti fit`.")
        set_weights(brains, 0, from_bytes(file["steps"], file["scales"]))
    return brains


def brains_for(rules: RuleSet) -> Array:
    return load(model_path(rules.options.play.card_points))
