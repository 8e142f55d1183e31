"""Rewrite a record as people write it into the standard form, in which seats are numbers and cards are codes."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from ulti_core.errors import Unreadable
from ulti_core.game.cards import CARDS
from ulti_core.game.spelling import read_cards
from ulti_core.records.fields import card_text, find_seat, is_by_defence, is_pass, read_call, read_players
from ulti_core.records.model import Players
from ulti_core.records.record import Call, Kontra, Marriage, Record, one_text
from ulti_core.rules import RuleSet
from ulti_core.text.languages import tell
from ulti_core.text.words import fold

Said = TypeVar("Said", Call, Marriage, Kontra)


def in_standard_form(record: Record, rules: RuleSet) -> Record:
    """Rewrite its cards, seats, passes and scores. Raises `Unreadable` for any that are ambiguous or mean nothing."""
    players = read_players(record.players, record.origin)
    if not record.dealt and not record.hands:
        raise Unreadable(tell("record.no_hands"))
    record = with_talon_dealt(record, rules)
    try:
        for cards in *(record.dealt or ()), *(record.hands or ()), record.play, *(c.discard for c in record.auction):
            card_text(cards or "")
    except ValueError:
        record = with_card_codes(record)
    return replace(
        record,
        talon=None,
        auction=list(_with_plain_passes([_seated(call, players) for call in record.auction], rules)),
        marriages=record.marriages and tuple(_seated(each, players) for each in record.marriages),
        kontras=tuple(each if is_by_defence(each) else _seated(each, players) for each in record.kontras or ()),
        scores=_by_seat(record.scores, players) if isinstance(record.scores, dict) else record.scores,
    )


def with_talon_dealt(record: Record, rules: RuleSet) -> Record:
    """Give a talon that is listed apart to the forehand, who starts a robbing auction with twelve cards."""
    if not record.dealt or not record.talon or record.talon is True or rules.options.auction.style != "robbing":
        return record
    spelt = with_card_codes(replace(record, dealt=[*record.dealt, record.talon]))
    forehand, *others, talon = map(one_text, spelt.dealt or ())
    return replace(spelt, dealt=[f"{forehand} {talon}" if len(forehand.split()) == 10 else forehand, *others])


def with_card_codes(record: Record) -> Record:
    dealt, hands = record.dealt or [], record.hands or []
    others = [*(hands if dealt else []), record.play or "", *(call.discard or "" for call in record.auction)]
    fields = (" ".join(CARDS[card] for card in cards) for cards in read_cards(dealt or hands, others))
    return replace(
        record,
        dealt=[next(fields) for _ in dealt],
        hands=[next(fields) for _ in hands],
        play=next(fields),
        auction=[replace(call, discard=next(fields) or None) for call in record.auction],
    )


def _seated(said: Said, players: Players) -> Said:
    return replace(said, seat=find_seat(said.seat, players)) if isinstance(said.seat, str) else said


def _by_seat(scores: dict[str, int], players: Players) -> tuple[int, ...]:
    by_seat = {find_seat(name, players): points for name, points in scores.items()}
    if sorted(by_seat) != list(range(len(scores))):
        raise Unreadable(tell("record.scores_by_name"))
    return tuple(points for _, points in sorted(by_seat.items()))


def _with_plain_passes(calls: list[Call], rules: RuleSet) -> Iterator[Call]:
    """Say of each `passz` whether it is a pass or the lowest bid."""
    is_first = True
    for call in calls:
        if call.passes is None and fold(call.bid or "") == "passz":
            call = replace(call, passes=_passz_is_a_pass(call, rules, is_first))
        read_call(call, rules)  # for its message, if the call cannot be read
        is_first &= is_pass(call)
        yield call


def _passz_is_a_pass(call: Call, rules: RuleSet, is_first: bool) -> bool:
    auction, handles_talon = rules.options.auction, bool(call.discard) or call.talon is not None
    opens = is_first and call.seat == 0 and auction.style == "robbing"
    if (opens and not auction.opener_may_pass) or (handles_talon and not opens):
        return False
    if not is_first or rules.find("parti") is None:
        return True
    raise Unreadable(tell("record.passz"))
