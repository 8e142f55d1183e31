"""Score what a sheet claims, with the kernel's own payments."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ulti_core.game.ledger import new_ledger
from ulti_core.kernel.codes import NONE, Fault
from ulti_core.kernel.logs import Ledger
from ulti_core.kernel.payment import Score
from ulti_core.kernel.sheet import score_outcome, write_deals
from ulti_core.kernel.state import Table
from ulti_core.records.model import Claim, Version
from ulti_core.rules import RuleSet


class Settlement(NamedTuple):
    """One way that a deal ended. The kernel's records are kept as bytes, so that rows which are alike share them."""

    fault: Fault
    scores: tuple[int, ...]
    table: bytes
    score: bytes


def _frozen(fault: int, table: Table, score: Score) -> Settlement:
    return Settlement(Fault(fault), tuple(map(int, score.seats)), bytes(table.data), bytes(score.data))  # type: ignore[attr-defined]


@lru_cache(maxsize=8192)
def settlements(rules: RuleSet, claim: Claim) -> list[Settlement]:
    """A settlement for each of a claim's versions."""
    bid = (claim.contract, claim.declarer, int(claim.hand_game), claim.marriages)

    def settle(version: Version) -> Settlement:
        table, score = Table.new(), Score.new()
        kontras = np.frombuffer(bytearray(version.kontras, "ascii"), np.uint8)
        return _frozen(score_outcome(rules.kernel, bid, kontras, version.outcome, table, score), table, score)

    return list(map(settle, claim.versions))


def possible_scores(rules: RuleSet, claim: Claim) -> list[tuple[int, ...]]:
    """The scores of each of a claim's versions that breaks no rule."""
    return [each.scores for each in settlements(rules, claim) if not each.fault]


@lru_cache(maxsize=4096)
def bare_points(scores: tuple[int, ...]) -> Settlement:
    """A deal of which only the payment is known."""
    table, score = Table.new(), Score.new()
    table.board.contract = table.board.declarer = table.board.trump = NONE
    score.seats[:] = scores
    return _frozen(Fault.NONE, table, score)


def ledger_of(rules: RuleSet, deals: Sequence[Settlement]) -> Ledger:
    places: dict[Settlement, int] = {}
    choices = np.array([places.setdefault(each, len(places)) for each in deals], np.int64)
    tables = np.frombuffer(bytearray().join(each.table for each in places), Table.dtype)
    scores = np.frombuffer(bytearray().join(each.score for each in places), Score.dtype)
    ledger = new_ledger(rules, len(deals))
    write_deals(rules.kernel, tables, scores, choices, ledger)
    return ledger
