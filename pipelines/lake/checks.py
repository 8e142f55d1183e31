"""The checks that a staged batch must pass before it is published."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ulti_core.errors import UltiError

ALL_DEALS_REPLAY, COUNTS_RECONCILE, SCORES_BALANCE = "all_deals_replay", "counts_reconcile", "scores_balance"


class Check(NamedTuple):
    name: str
    passed: bool
    finding: str


Listener = Callable[[list[Check]], None]  # receives a batch's checks, before a failed one raises


class Replayed(NamedTuple):
    """The result of replaying stored deals: how many, the ids of those that failed, and how many do not add up to 0."""

    rows: int
    failed: list[int]
    unbalanced: int


def of_replays(pieces: Sequence[Replayed], expected: int) -> list[Check]:
    rows, failed = sum(each.rows for each in pieces), [deal for each in pieces for deal in each.failed]
    example = f", such as deal {failed[0]}" if failed else ""
    return [
        Check(ALL_DEALS_REPLAY, not failed, f"{len(failed):,} of {rows:,} stored deals fail to replay{example}"),
        counts_reconcile(expected, rows),
        scores_balance(sum(each.unbalanced for each in pieces)),
    ]


def counts_reconcile(expected: int, found: int) -> Check:
    return Check(COUNTS_RECONCILE, expected == found, f"{expected:,} rows were expected and {found:,} found")


def scores_balance(unbalanced: int) -> Check:
    return Check(SCORES_BALANCE, not unbalanced, f"{unbalanced:,} deals have scores that do not add up to zero")


def together(checks: Sequence[Check]) -> list[Check]:
    """Merge the checks of several files into one check of each kind."""
    merged = []
    for name in ALL_DEALS_REPLAY, COUNTS_RECONCILE, SCORES_BALANCE:
        found = [each for each in checks if each.name == name]
        findings = "; ".join(each.finding for each in found[-5:]) or "nothing to check"
        merged.append(Check(name, all(each.passed for each in found), findings))
    return merged


def require(checks: Iterable[Check]) -> None:
    if failures := [check.finding for check in checks if not check.passed]:
        raise UltiError(f"Nothing was published: {'; '.join(failures)}.")
