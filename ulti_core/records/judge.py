"""Give each entry its verdict."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ulti_core.errors import UltiError, Unreadable
from ulti_core.game.ledger import Log, new_ledger, pack_logs, replay
from ulti_core.kernel.cards import DECK, card_points
from ulti_core.kernel.codes import Fault
from ulti_core.records import messages
from ulti_core.records.claims import Settlement, bare_points, ledger_of, settlements
from ulti_core.records.model import Body, Claim, Deal, Entry, Verdict
from ulti_core.records.payments import Points, differences, without_slip
from ulti_core.records.plain import SoundDeals
from ulti_core.rules import RuleSet
from ulti_core.text.languages import tell

Pending = list[tuple[Verdict, Deal]]
_ALL_POINTS = 120
_RICHEST_TALON = 22


class Judged(NamedTuple):
    """A chunk of records."""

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
    for entry in entries:
        body = entry.body
        if isinstance(body, Unreadable):
            verdicts.append(Verdict(entry, entry.id, "unreadable", message=body.message))
            continue
        try:
            deal = body.spell_out(rules_for(body))
        except UltiError as problem:
            verdicts.append(Verdict(entry, body.label(), "unreadable", message=problem.message))
            continue
        verdict = Verdict(entry, body.label(), "ok", deal)
        verdicts.append(verdict)
        (with_cards if isinstance(deal.facts, Log) else from_sheets)[deal.rules].append((verdict, deal))
    for rules, pending in with_cards.items():
        _replay(rules, pending, explain)
    for rules, pending in from_sheets.items():
        _settle_rows(rules, pending, explain)
    return verdicts


def _replay(rules: RuleSet, pending: Pending, explain: bool) -> None:
    ledger = new_ledger(rules, len(pending))
    findings = replay(rules, pack_logs([deal.facts for _, deal in pending]), ledger)  # type: ignore[misc]
    scores = zip(*findings["scores"].T.tolist(), strict=True)
    row = 0
    for (verdict, deal), fault, seat_scores in zip(pending, findings["fault"].tolist(), scores, strict=True):
        if deal.objection and (not fault or deal.objection[0] < fault):
            _refuse(verdict, *deal.objection)
        elif fault:
            verdict.at, message = messages.log_fault(verdict.entry, deal) if explain else (None, "")
            _refuse(verdict, Fault(fault), message)
        else:
            verdict.ledger, verdict.row, verdict.evidence, verdict.seat_scores = (
                ledger,
                row,
                "play",
                seat_scores,
            )
            if deal.written != seat_scores:
                _compare(verdict, deal, seat_scores, explain)
        row += not fault


def _refuse(verdict: Verdict, fault: Fault, message: str) -> None:
    verdict.status, verdict.reason, verdict.message = "illegal", fault.label, message


def _compare(verdict: Verdict, deal: Deal, scores: Points, explain: bool) -> None:
    if deal.written is not None and deal.written not in (scores, (*scores, 0)):
        verdict.status, verdict.message = "score_mismatch", messages.mismatch(verdict, deal) if explain else ""


def _settle_rows(rules: RuleSet, pending: Pending, explain: bool) -> None:
    accepted = [(verdict, deal, settled) for verdict, deal in pending if (settled := _settle(verdict, deal))]
    ledger = ledger_of(rules, [settled for _, _, settled in accepted])
    for row, (verdict, deal, settled) in enumerate(accepted):
        verdict.ledger, verdict.row, verdict.seat_scores = ledger, row, settled.scores
        if verdict.status == "ok" and deal.written != settled.scores:
            _compare(verdict, deal, settled.scores, explain)


def _settle(verdict: Verdict, deal: Deal) -> Settlement | None:
    """How a row of a sheet ended, or None if it is refused."""
    claim, points = deal.facts, (deal.meant or deal.written or ())[:3]
    if not isinstance(claim, Claim):
        return _settle_points(verdict, deal, points)
    versions = settlements(deal.rules, claim)
    legal = [each for each in versions if not each.fault]
    if not legal:
        _refuse(verdict, versions[0].fault, messages.claim_fault(versions[0].fault, deal, claim))
        return None
    shown = legal if len(legal) == 1 or not points else _shown_by(points, legal)
    if len(shown) == 1 or claim.is_plain:
        verdict.evidence = "outcome"
        return (shown or legal)[0]
    if not shown and not sum(points):
        verdict.status, verdict.message = "score_mismatch", tell("points.no_result_pays", points=list(points))
    return _settle_points(verdict, deal, shown[0].scores if shown else points)


def _shown_by(points: Points, versions: list[Settlement]) -> list[Settlement]:
    """The versions that pay these points or, if they do not balance, all but one of them."""
    if not sum(points):
        return [each for each in versions if each.scores == points]
    near = [each for each in versions if differences(each.scores, points) == 1]
    return near if len({each.scores for each in near}) == 1 else []


def _settle_points(verdict: Verdict, deal: Deal, points: Points) -> Settlement | None:
    """Points that do not balance never enter the standings as they were typed."""
    meant = points if not sum(points) or _is_ramsch(deal.rules, points) else without_slip(points)
    if meant is None:
        verdict.status, verdict.message = "unreadable", tell("points.unbalanced", excess=f"{sum(points):+}")
        return None
    verdict.evidence = "points"
    return bare_points(meant)


def _is_ramsch(rules: RuleSet, points: Points) -> bool:
    missing = card_points(DECK, rules.options.play.card_points == _ALL_POINTS) + sum(points)
    return rules.options.auction.all_pass == "ramsch" and max(points) <= 0 <= missing <= _RICHEST_TALON
