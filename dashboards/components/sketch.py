"""A position while it is being put together. It has the coach's fields, and only the coach judges it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from ulti_core.analysis.coach.reading import read_position
from ulti_core.analysis.coach.refusals import Refusal
from ulti_core.errors import UltiError
from ulti_core.game.actions import Action
from ulti_core.game.cards import CARDS, SUITS
from ulti_core.game.view import View
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES

Seat = Annotated[int, msgspec.Meta(ge=0, le=2)]
Cards = Annotated[str, msgspec.Meta(pattern=r"^([HBLA][789TUOKA]( |\Z))*\Z", max_length=96)]
LACKS_CARDS = ("hand_size", "discard_unknown", "not_two_cards")  # refusals that only mean the hand is incomplete


class _Fields(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class SketchedCall(_Fields, frozen=True):
    seat: Seat
    bid: str | None = None
    passes: bool = msgspec.field(name="pass", default=False)
    talon: bool = True
    took: Cards = ""
    discard: Cards = ""


class SketchedMarriage(_Fields, frozen=True):
    seat: Seat
    value: int


class SketchedKontra(_Fields, frozen=True):
    seat: Seat
    part: str


def _toggled(cards: str, card: str) -> str:
    return _without(cards, [card]) if card in cards.split() else f"{cards} {card}".strip()


def _without(cards: str, gone: Sequence[str]) -> str:
    return " ".join(card for card in cards.split() if card not in gone)


class Sketch(_Fields, frozen=True):
    seat: Seat = 0
    hand: Cards = ""
    auction: list[SketchedCall] = []
    trump: Literal["H", "B", "L", "A"] | None = None
    marriages: list[SketchedMarriage] = []
    kontras: list[SketchedKontra] = []
    play: Cards = ""
    spoken: bool = False
    open_hands: dict[Seat, Cards] = {}

    @property
    def exchange(self) -> SketchedCall | None:
        """The seat's unfinished last call: it has taken the talon, but has not yet bid or passed."""
        return next((call for call in self.auction[-1:] if not call.bid and not call.passes), None)

    @property
    def calls(self) -> list[SketchedCall]:
        return self.auction[:-1] if self.exchange else self.auction

    @property
    def is_past_the_auction(self) -> bool:
        return bool(self.trump or self.marriages or self.kontras or self.play or self.spoken)

    @property
    def has_moved(self) -> bool:
        """Whether the seat has made a call, or the auction is over."""
        return self.is_past_the_auction or any(call.seat == self.seat for call in self.calls)

    def position(self) -> dict[str, Any]:
        """The sketch as a position for the coach. `marriages` is always given, so that only those listed count."""
        return {"seat": self.seat, "hand": "", "marriages": []} | dict(msgspec.to_builtins(self))

    def view(self, rules: RuleSet) -> View:
        view = read_position(self.position(), rules)
        has_nothing_to_say = view.legal_actions == (Action("done"),) and not self.spoken
        return replace(self, spoken=True).view(rules) if has_nothing_to_say else view

    def is_bare_twelve(self, rules: RuleSet) -> bool:
        """In a one-round auction, twelve cards with no bid of their own are taken to have won it."""
        return bool(rules.kernel.one_round) and len(self.hand.split()) == 12 and not self.has_moved

    def calls_after_a_discard(self, view: View) -> tuple[Action, ...]:
        if view.phase != "discard" or view.rules.kernel.one_round:
            return ()
        return self.after(self.seat, view.legal_actions[0]).view(view.rules).legal_actions

    def toggled(self, card: str) -> "Sketch":
        """A copy with a card added to the hand or removed. After a call, the 11th and 12th cards are the talon."""
        hand, exchange = _toggled(self.hand, card), self.exchange or SketchedCall(self.seat)
        held, took = len(hand.split()), exchange.took.split()
        if not self.auction or self.play or exchange.discard:
            return replace(self, hand=hand)
        if card in took or (card in hand.split() and held == 11 + len(took) <= 12):
            exchange = replace(exchange, took=_toggled(exchange.took, card))
        return replace(self, hand=hand, auction=self.calls + ([exchange] if held > 10 else []))

    def toggled_open(self, seat: int, card: str) -> "Sketch":
        return replace(self, open_hands=self.open_hands | {seat: _toggled(self.open_hands.get(seat, ""), card)})

    def open_seats(self, view: View | None) -> list[int]:
        """The other seats whose cards lie face up."""
        if view is None or len(view.plays) < 3 or not _is_open_game(view):
            return sorted(self.open_hands)
        return [
            seat
            for seat in range(3)
            if seat != self.seat and (view.rules.kernel.all_hands_open or seat == view.declarer)
        ]

    def after(self, seat: int, action: Action) -> "Sketch":
        kind, value = action
        call = (self.exchange if seat == self.seat else None) or SketchedCall(seat)
        match kind:
            case "take_talon":
                last = next((each for each in reversed(self.calls) if each.discard or (each.bid and each.talon)), call)
                call = replace(call, took=last.discard)  # known only if it is the seat's own
                return replace(self, hand=f"{self.hand} {call.took}".strip(), auction=[*self.calls, call])
            case "discard":
                auction = [*self.calls, replace(call, discard=value)]
                return replace(self, hand=_without(self.hand, value.split()), auction=auction)
            case "pass":
                return replace(self, auction=[*self.calls, replace(call, passes=True)])
            case "bid" | "bid_without_talon":
                return replace(self, auction=[*self.calls, replace(call, bid=value, talon=kind == "bid")])
            case "name_trump":
                return replace(self, trump=value)
            case "announce":
                return replace(self, marriages=[*self.marriages, SketchedMarriage(seat, int(value))])
            case "kontra":
                return replace(self, kontras=[*self.kontras, SketchedKontra(seat, value)], spoken=False)
            case "done":
                return replace(self, spoken=True)
        open_hands = {holder: _without(hand, [value]) for holder, hand in self.open_hands.items()}
        play, hand = f"{self.play} {value}".strip(), _without(self.hand, [value] if seat == self.seat else [])
        return replace(self, hand=hand, play=play, open_hands=open_hands, spoken=False)

    def others_moves(self, rules: RuleSet, view: View | None) -> dict[int, list[Action]]:
        """The moves that each other seat may have made next. Passes and silence are implied, so they are not listed."""
        found = {seat: list(self._bids(rules, seat)) for seat in self._next_callers()}
        for seat in ((self.seat + 1) % 3, (self.seat + 2) % 3):
            tried = _candidates(view, seat) if view else ()
            found[seat] = found.get(seat, []) + [each for each in tried if self._allows(rules, seat, each)]
        return {seat: actions for seat, actions in found.items() if actions}

    def _next_callers(self) -> Iterator[int]:
        seat = (self.calls[-1].seat + 1) % 3 if self.calls else 0
        while seat != self.seat and not self.is_past_the_auction and not self.exchange:
            yield seat
            seat = (seat + 1) % 3

    def _bids(self, rules: RuleSet, seat: int) -> Iterator[Action]:
        for kind in ("bid", "bid_without_talon"):
            ladder = [Action(kind, contract.name) for contract in rules.ladder]
            yield from ladder[bisect_left(ladder, True, key=lambda bid: self._allows(rules, seat, bid)) :]

    def _allows(self, rules: RuleSet, seat: int, action: Action) -> bool:
        try:
            self.after(seat, action).view(rules)
        except UltiError as refusal:
            return isinstance(refusal, Refusal) and refusal.cause in LACKS_CARDS
        return True


def _is_open_game(view: View) -> bool:
    return (
        view.phase == "play"
        and view.contract is not None
        and view.rules.ladder[view.position.board.contract].bid.face_up
    )


def _candidates(view: View, seat: int) -> Iterable[Action]:
    if view.phase == "trump" and view.turn == seat:
        yield from (Action("name_trump", suit) for suit in SUITS)
    if view.phase in ("speak", "play") and view.contract and len(view.plays) <= 3:
        yield from (Action("announce", value) for value in ("40", "20"))
        yield from (
            Action("kontra", PART_NAMES[part]) for part in view.rules.ladder[view.position.board.contract].values
        )
    if view.phase == "play" and view.turn == seat:
        yield from (Action("play", card) for card in view.open_hands.get(seat, CARDS))
