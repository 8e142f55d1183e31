"""Ulti, the card game: rules, records, solver and bots."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that a command which needs no engine does not wait for numba.
_HOMES = {
    "Action": "game.actions",
    "Game": "game.game",
    "View": "game.view",
    "advise": "analysis.coach.hands",
    "read_position": "analysis.coach.reading",
    "review": "analysis.coach.review",
    "bot": "bots.seating",
    "IllegalAction": "errors",
    "load_rules": "rules",
    "verify_file": "records.verify",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
