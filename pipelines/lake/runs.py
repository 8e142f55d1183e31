"""Build a row of the view `runs`: the outcome of a simulation, a measurement or an imported file."""

import time
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any

import msgspec

from ulti_core.text.languages import to_store


def run_row(
    run_id: str,
    kind: str,
    started: float,
    what: str,
    settings: object,
    *,
    accepted: int,
    duplicate: int = 0,
    rejected: int = 0,
    held: int = 0,
    mismatched: int | None = None,
    replaced: int | None = None,
    night: date | None = None,
    notes: Sequence[str] | None = None,
    sha256: str | None = None,
) -> dict[str, Any]:
    """The row for a run that ends now. `started` is a value of `time.time()`."""
    return {
        "run_id": run_id,
        "kind": kind,
        "finished_at": datetime.now(UTC),
        "seconds": time.time() - started,
        "night": night,
        "what": what,
        "settings": msgspec.json.encode(settings).decode(),
        "read": accepted + duplicate + rejected + held,
        "accepted": accepted,
        "duplicate": duplicate,
        "rejected": rejected,
        "mismatched": mismatched,
        "replaced": replaced,
        "held": held,
        "notes": notes,
        "wordings": notes and [to_store(note)[1] for note in notes],
        "sha256": sha256,
    }
