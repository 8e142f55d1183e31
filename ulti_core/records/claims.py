"""Score the deals that a score sheet describes, using the kernel's payment rules."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ulti_core.game.logs import new_deal_columns
from ulti_core.kernel.codes import NONE, Fault, Part
from ulti_core.kernel.logs import DealColumns
from ulti_core.kernel.payment import Payment
from ulti_core.kernel.sheet import score_outcome, write_deals
from ulti_core.kernel.state import Table
from ulti_core.records.model import Claim
from ulti_core.records.payments import Points
from ulti_core.records.versions import Version, every_version, told_versions
from ulti_core.rules import RuleSet

_SURE = 0.9  # a result counts as certain once it has this share of the total weight


class Settlement(NamedTuple):
    """One scored way that a deal may have ended. The kernel's records are kept as bytes, so equal rows share them."""

    fault: Fault
    scores: Points
    table: bytes
    score: bytes


class Explanation(NamedTuple):
    """The likeliest version of a claim that pays the given points."""

    settlement: Settlement
    has_rivals: bool
    is_estimate: bool  # other plausible versions with the same payment disagree on whether the contract was made


def _frozen(fault: int, table: Table, score: Payment) -> Settlement:
    return Settlement(Fault(fault), tuple(map(int, score.seats)), bytes(table.data), bytes(score.data))  # type: ignore[attr-defined]


@lru_cache(maxsize=4096)
def _as_array(kontras: str) -> np.ndarray:
    return np.frombuffer(bytearray(kontras, "ascii"), np.uint8)


def _score(rules: RuleSet, claim: Claim, version: Version, table: Table, score: Payment) -> int:
    bid = (claim.contract, claim.declarer, int(version.hand_game), version.marriages)
    return score_outcome(rules.kernel, bid, _as_array(version.kontras), version.outcome, table, score)


def _settle(rules: RuleSet, claim: Claim, version: Version) -> Settlement:
    table, score = Table.new(), Payment.new()
    return _frozen(_score(rules, claim, version, table, score), table, score)


@lru_cache(maxsize=8192)
def settlements(rules: RuleSet, claim: Claim) -> list[Settlement]:
    """Score each version that adds nothing to what the sheet says, the plainest first."""
    return [_settle(rules, claim, version) for version in told_versions(claim)]


@lru_cache(maxsize=2048)
def legal_payments(rules: RuleSet, claim: Claim) -> dict[Points, list[tuple[float, Version]]]:
    """Map each payment that a claim can legally produce to the versions that produce it, with their weights."""
    table, score = Table.new(), Payment.new()
    seats, payments = np.asarray(score.seats), dict[Points, list[tuple[float, Version]]]()
    for weight, version in every_version(rules, claim):
        if not _score(rules, claim, version, table, score):
            payments.setdefault(tuple(seats.tolist()), []).append((weight, version))
    return payments


@lru_cache(maxsize=16384)
def explanation(rules: RuleSet, claim: Claim, payment: Points) -> Explanation:
    """Find a legal payment's likeliest version. Summed weights decide if the contract was made, then its parti."""
    versions = legal_payments(rules, claim)[payment]
    parts = sum(1 << part for part in rules.ladder[claim.contract].values)
    shares = []
    for needed in parts & ~(1 << Part.PARTI) or parts, parts:
        made = [each for each in versions if each[1].outcome.made & needed == needed]
        share = sum(weight for weight, _ in made) / sum(weight for weight, _ in versions)
        versions = made if share >= 0.5 else [each for each in versions if each not in made]
        shares.append(max(share, 1 - share))
    _, likeliest = max(versions, key=lambda each: each[0])
    has_rivals = len(legal_payments(rules, claim)[payment]) > 1
    return Explanation(_settle(rules, claim, likeliest), has_rivals, shares[0] < _SURE)


@lru_cache(maxsize=4096)
def bare_points(scores: Points) -> Settlement:
    """Make a settlement for a deal of which only the payment is known."""
    table, score = Table.new(), Payment.new()
    table.board.contract = table.board.declarer = table.board.trump = NONE
    score.seats[:] = scores
    return _frozen(Fault.NONE, table, score)


def columns_of_settlements(rules: RuleSet, deals: Sequence[Settlement]) -> DealColumns:
    places: dict[Settlement, int] = {}
    choices = np.array([places.setdefault(each, len(places)) for each in deals], np.int64)
    tables = np.frombuffer(bytearray().join(each.table for each in places), Table.dtype)
    scores = np.frombuffer(bytearray().join(each.score for each in places), Payment.dtype)
    scored = new_deal_columns(rules, len(deals))
    write_deals(rules.kernel, tables, scores, choices, scored)
    return scored
