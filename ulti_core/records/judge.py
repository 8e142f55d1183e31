"""Give each entry its verdict."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

from ulti_core.errors import UltiError, Unreadable
from ulti_core.game.logs import Log, new_deal_columns, pack_logs, replay
from ulti_core.kernel.codes import Fault
from ulti_core.records import messages
from ulti_core.records.claims import (
    Settlement,
    bare_points,
    columns_of_settlements,
    explanation,
    legal_payments,
    settlements,
)
from ulti_core.records.model import Body, Claim, Deal, Entry, Evidence, ForeignBody, Verdict
from ulti_core.records.payments import (
    Points,
    balanced_by_one_cell,
    is_ramsch,
    with_dealer,
    without_dealer,
    without_slip,
)
from ulti_core.records.reader import spell_out_all
from ulti_core.records.record import Record
from ulti_core.records.sifting import SoundDeals
from ulti_core.rules import RuleSet
from ulti_core.text.languages import tell

Pending = list[tuple[Verdict, Deal]]


class _Ruling(NamedTuple):
    """How a row of a sheet counts."""

    settlement: Settlement  # of the three who played
    counted: Points
    evidence: Evidence
    is_inferred: bool = False
    is_estimate: bool = False
    is_unpaid: bool = False  # it counts as written, though its contract cannot pay that


class Judged(NamedTuple):
    """A judged chunk: the records that have a verdict, and the right ones that need none."""

    verdicts: list[Verdict]
    places: Sequence[int]  # of those, in the chunk
    sound: Sequence[SoundDeals] = ()  # all the others

    @property
    def size(self) -> int:
        return len(self.verdicts) + sum(len(deals.places) for deals in self.sound)

    def statuses(self) -> Counter[str]:
        return Counter[str](each.status for each in self.verdicts) + Counter(ok=self.size - len(self.verdicts))


def judge(entries: Sequence[Entry], rules_for: Callable[[Body], RuleSet], explain: bool = True) -> list[Verdict]:
    """Verdicts in the entries' order. Without `explain`, wrong records get no message."""
    verdicts = []
    with_cards: dict[RuleSet, Pending] = defaultdict(list)
    from_sheets: dict[RuleSet, Pending] = defaultdict(list)
    for entry, deal in zip(entries, _deals_of(entries, rules_for), strict=True):
        label = entry.id if isinstance(entry.body, Unreadable) else entry.body.label()
        if isinstance(deal, str):
            verdicts.append(Verdict(entry, label, "unreadable", message=deal))
            continue
        verdict = Verdict(entry, label, "ok", deal)
        verdicts.append(verdict)
        (with_cards if isinstance(deal.facts, Log) else from_sheets)[deal.rules].append((verdict, deal))
    for rules, pending in with_cards.items():
        _replay(rules, pending, explain)
    for rules, pending in from_sheets.items():
        _settle_rows(rules, pending, explain)
    return verdicts


def _deals_of(entries: Sequence[Entry], rules_for: Callable[[Body], RuleSet]) -> list[Deal | str]:
    """For each entry, its deal, or the message that says why it cannot be read."""
    deals: list[Deal | str] = [""] * len(entries)
    records: dict[RuleSet, dict[int, Record]] = defaultdict(dict)
    for place, body in enumerate(entry.body for entry in entries):
        try:
            if isinstance(body, Record):
                records[rules_for(body)][place] = body
            elif isinstance(body, Unreadable):
                deals[place] = body.message
            else:
                deals[place] = cast(ForeignBody, body).spell_out(rules_for(body))
        except UltiError as problem:
            deals[place] = problem.message
    for rules, by_place in records.items():
        for place, deal in zip(by_place, spell_out_all(list(by_place.values()), rules), strict=True):
            deals[place] = deal
    return deals


def _replay(rules: RuleSet, pending: Pending, explain: bool) -> None:
    scored = new_deal_columns(rules, len(pending))
    findings = replay(rules, pack_logs([deal.facts for _, deal in pending]), scored)  # type: ignore[misc]
    scores = zip(*findings["scores"].T.tolist(), strict=True)
    row = 0
    for (verdict, deal), fault, seat_scores in zip(pending, findings["fault"].tolist(), scores, strict=True):
        if deal.objection and (not fault or deal.objection[0] < fault):
            _refuse(verdict, *deal.objection)
        elif fault:
            verdict.at, message = messages.log_fault(verdict.entry, deal) if explain else (None, "")
            _refuse(verdict, Fault(fault), message)
        else:
            verdict.scored, verdict.row, verdict.evidence, verdict.seat_scores = scored, row, "play", seat_scores
            if deal.written != seat_scores:
                _compare(verdict, deal, seat_scores, explain)
        row += not fault


def _refuse(verdict: Verdict, fault: Fault, message: str) -> None:
    verdict.status, verdict.reason, verdict.message = "illegal", fault.label, message


def _compare(verdict: Verdict, deal: Deal, scores: Points, explain: bool) -> None:
    if deal.written is not None and deal.written not in (scores, (*scores, 0)):
        verdict.status, verdict.message = "score_mismatch", messages.mismatch(verdict, deal) if explain else ""


def _settle_rows(rules: RuleSet, pending: Pending, explain: bool) -> None:
    accepted: list[tuple[Verdict, Deal, _Ruling]] = []
    for verdict, deal in pending:
        claim, points = deal.facts if isinstance(deal.facts, Claim) else None, deal.meant or deal.written or ()
        if ruling := _penalty(points) if deal.is_penalty else _rule_on(rules, claim, points):
            accepted.append((verdict, deal, ruling))
        elif claim and not legal_payments(rules, claim):
            fault = settlements(rules, claim)[0].fault
            _refuse(verdict, fault, messages.claim_fault(fault, deal, claim))
        else:
            verdict.status, verdict.message = "unreadable", tell("points.unbalanced", excess=f"{sum(points):+}")
    scored = columns_of_settlements(rules, [ruling.settlement for _, _, ruling in accepted])
    for row, (verdict, deal, ruling) in enumerate(accepted):
        verdict.scored, verdict.row = scored, row
        _, verdict.seat_scores, verdict.evidence, verdict.is_inferred, verdict.is_estimate, is_unpaid = ruling
        if is_unpaid:
            verdict.status, verdict.message = "score_mismatch", messages.no_result_pays(deal)
        elif deal.written != ruling.counted:
            _compare(verdict, deal, ruling.counted, explain)


def _penalty(points: Points) -> _Ruling:
    return _Ruling(bare_points(points[:3]), points if any(points[3:]) else points[:3], "points")


@lru_cache(maxsize=16384)
def _rule_on(rules: RuleSet, claim: Claim | None, points: Points) -> _Ruling | None:
    """Decide how a row counts. None if the rules forbid its claim, or its points neither balance nor can be mended."""
    if claim and not legal_payments(rules, claim):
        return None
    dealer_pays = any(points[3:]) and sum(points) == 0 and (all(points) or claim is None)
    if not dealer_pays:
        return _rule_on_three(rules, claim, points[:3])
    three = without_dealer(points, claim.declarer if claim else None)
    ruling = _rule_on_three(rules, claim, three)
    assert ruling, "points that balance always count"
    if claim and ruling.counted != three:
        return ruling._replace(counted=with_dealer(ruling.counted, claim.declarer))
    return ruling._replace(counted=points)


def _rule_on_three(rules: RuleSet, claim: Claim | None, points: Points) -> _Ruling | None:
    if claim:
        legal = legal_payments(rules, claim)
        shown = [each for each in dict.fromkeys(balanced_by_one_cell(points)) if each in legal]
        if len(shown) > 1 and not claim.is_plain:
            shown = [each for each in shown if each == without_slip(points)]
        if len(shown) == 1:
            settlement, has_rivals, is_estimate = explanation(rules, claim, shown[0])
            return _Ruling(settlement, shown[0], "outcome", has_rivals or claim.kontras is None, is_estimate)
        told = [each for each in settlements(rules, claim) if not each.fault]
        if told and (claim.is_plain or len(legal) == 1):
            return _Ruling(told[0], told[0].scores, "outcome", claim.kontras is None)
    meant = points if sum(points) == 0 or is_ramsch(rules, points) else without_slip(points)
    return _Ruling(bare_points(meant), meant, "points", is_unpaid=bool(claim) and meant == points) if meant else None
