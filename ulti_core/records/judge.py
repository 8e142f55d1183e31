"""Give each entry its verdict."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from ulti_core.errors import UltiError, Unreadable
from ulti_core.game.ledger import Log, new_ledger, pack_logs, replay
from ulti_core.kernel.cards import DECK, card_points
from ulti_core.kernel.codes import Fault
from ulti_core.records import messages
from ulti_core.records.claims import Settlement, bare_points, ledger_of, possible_scores, settlements
from ulti_core.records.model import Body, Claim, Deal, Entry, Verdict
from ulti_core.rules import RuleSet

Pending = list[tuple[Verdict, Deal]]
_ALL_POINTS = 120
_RICHEST_TALON = 22


def judge(entries: Sequence[Entry], rules_for: Callable[[Body], RuleSet], explain: bool = True) -> list[Verdict]:
    """Verdicts in the entries' order. Without `explain`, illegal records get no message."""
    verdicts = []
    with_cards: dict[RuleSet, Pending] = defaultdict(list)
    from_sheets: dict[RuleSet, Pending] = defaultdict(list)
    for entry in entries:
        body = entry.body
        if isinstance(body, Unreadable):
            verdicts.append(Verdict(entry, entry.id, "unreadable", message=str(body)))
            continue
        try:
            deal = body.spell_out(rules_for(body))
        except UltiError as problem:
            verdicts.append(Verdict(entry, body.label(), "unreadable", message=str(problem)))
            continue
        verdict = Verdict(entry, body.label(), "ok", deal)
        verdicts.append(verdict)
        (with_cards if isinstance(deal.facts, Log) else from_sheets)[deal.rules].append((verdict, deal))
    for rules, pending in with_cards.items():
        _replay(rules, pending, explain)
    for rules, pending in from_sheets.items():
        _settle_rows(rules, pending)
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
                _compare(verdict, deal, seat_scores)
        row += not fault


def _refuse(verdict: Verdict, fault: Fault, message: str) -> None:
    verdict.status, verdict.reason, verdict.message = "illegal", fault.label, message


def _compare(verdict: Verdict, deal: Deal, scores: tuple[int, ...]) -> None:
    if deal.written is not None and deal.written not in (scores, (*scores, 0)):
        verdict.status, verdict.message = "score_mismatch", messages.mismatch(verdict, deal)


def _settle_rows(rules: RuleSet, pending: Pending) -> None:
    accepted = [(verdict, deal, settled) for verdict, deal in pending if (settled := _settle(verdict, deal))]
    ledger = ledger_of(rules, [settled for _, _, settled in accepted])
    for row, (verdict, deal, settled) in enumerate(accepted):
        verdict.ledger, verdict.row, verdict.seat_scores = ledger, row, settled.scores
        if verdict.evidence == "outcome":
            _compare(verdict, deal, settled.scores)
        elif deal.written and (problem := _points_problem(deal, deal.written)):
            verdict.status, verdict.message = "score_mismatch", problem


def _settle(verdict: Verdict, deal: Deal) -> Settlement | None:
    """How a row of a sheet ended, or None if it is refused."""
    claim = deal.facts
    choice = _likeliest_outcome(deal, claim) if isinstance(claim, Claim) else None
    if not isinstance(claim, Claim) or choice is None:
        verdict.evidence = "points"
        return bare_points((deal.written or ())[:3])
    settled = settlements(deal.rules, claim)[choice]
    if settled.fault:
        _refuse(verdict, settled.fault, messages.claim_fault(settled.fault, deal, claim))
        return None
    verdict.evidence = "outcome"
    return settled


def _likeliest_outcome(deal: Deal, claim: Claim) -> int | None:
    """Where a sheet has no column for failures, its points must show them. None if they do not."""
    scores = possible_scores(deal.rules, claim)
    if len(scores) <= 1:
        return 0
    matches = [choice for choice, each in enumerate(scores) if each == (deal.written or ())[:3]]
    return matches[0] if len(matches) == 1 else None


def _points_problem(deal: Deal, written: tuple[int, ...]) -> str | None:
    if any(written[3:]):
        return f"the dealer sits out and scores 0, not {written[3]}"
    if isinstance(deal.facts, Claim) and written[:3] not in possible_scores(deal.rules, deal.facts):
        return f"no result of this contract pays {list(written[:3])}; say in a column `failed` which parts were lost"
    full_count = deal.rules.options.play.card_points == _ALL_POINTS
    missing = card_points(DECK, full_count) + sum(written)
    is_ramsch = deal.rules.options.auction.all_pass == "ramsch" and max(written) <= 0 <= missing <= _RICHEST_TALON
    return None if sum(written) == 0 or is_ramsch else f"the scores add up to {sum(written):+}, not to zero"
