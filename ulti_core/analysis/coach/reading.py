"""Build a `View` from a user's description of what one seat knows, or refuse it with the reason.

The kernel replays the calls and cards. Each seat is lent the cards that it puts down; real hands are set last.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from ulti_core.analysis.coach.fields import Fields, fields_of
from ulti_core.analysis.coach.holdings import Exchange, PlayedCard, settle_hand, settle_marriages, settle_open_hands
from ulti_core.analysis.coach.refusals import Refusal
from ulti_core.bots.options.bench import RANDOM_BOTS, Bench
from ulti_core.bots.options.menu import DONE, PASS, TAKE_TALON
from ulti_core.errors import UltiError, quoted
from ulti_core.game.cards import CARDS, SUITS, mask_of, spell
from ulti_core.game.logs import Log, LoggedCall, calls_in, pairs_in
from ulti_core.game.position import Position
from ulti_core.game.retracing import call_action, take_kontra
from ulti_core.game.spelling import read_cards
from ulti_core.game.view import View, view_of
from ulti_core.kernel import live
from ulti_core.kernel.announcements import may_announce
from ulti_core.kernel.codes import DEFENCE, NONE, Fault, Move, Part, Phase
from ulti_core.kernel.state import Table
from ulti_core.kernel.turns import action
from ulti_core.records.fields import find_seat
from ulti_core.records.reader import spell_out
from ulti_core.records.record import Record
from ulti_core.rules import DEFAULT_RULES, RuleLibrary, RuleSet, load_rules
from ulti_core.rules.contracts import PART_NAMES

_ANY_DISCARD = 0b11  # placeholder for a discard that the seat did not see, or does not recall


def read_position(
    position: Mapping[str, Any], rules: str | Path | RuleSet = DEFAULT_RULES, library: RuleLibrary | None = None
) -> View:
    """Return the view at the seat's next turn, or where another must play or name trumps. A position may name rules."""
    fields = fields_of(position)
    found = _Reading(fields, fields.own_rules(library or RuleLibrary()) or load_rules(rules)).position()
    try:
        if found.board.phase != Phase.OVER:
            Bench(found, 0, RANDOM_BOTS).draw(1)
    except UltiError:
        raise Refusal("no_deal_fits") from None
    return view_of(found)


class _Reading:
    def __init__(self, fields: Fields, rules: RuleSet) -> None:
        self._fields, self._rules, self._table = fields, rules, Table.new()
        self._board, self._me = self._table.board, self._seat(fields.seat)
        talons = [cards or "" for call in fields.auction for cards in (call.took, call.discard)]
        shown = fields.open_hands or {}
        hand, self._cards, *others = read_cards([fields.hand, fields.play or "", *shown.values()], talons)
        if twice := [card for card in hand + self._cards if (hand + self._cards).count(card) > 1]:
            raise Refusal("card_twice", cards=spell(mask_of(twice)))
        self._hand = mask_of(hand)
        self._shown = {self._seat(seat): mask_of(cards) for seat, cards in zip(shown, others, strict=False)}
        pairs = [_talon(cards) for cards in others[len(shown) :]]
        self._seen = [Exchange(*each) for each in zip(pairs[::2], pairs[1::2], strict=True)]  # one per listed call
        self._exchanges: list[Exchange] = []  # this seat's exchanges replayed so far
        self._plays: list[PlayedCard] = []
        live.begin(rules.kernel, self._table, (0, 0, 0))

    def _seat(self, seat: int | str) -> int:
        number = seat if isinstance(seat, int) else find_seat(seat, self._fields.players or ())
        if not 0 <= number < 3:
            raise Refusal("no_such_seat", seat=number)
        return number

    def position(self) -> Position:
        fields, log = self._fields, self._spelled_out()
        for number, call in enumerate(calls_in(log)):
            self._make_call(number, call)
        is_over = fields.play is not None or fields.trump or fields.kontras or fields.marriages
        if is_over or (self._rules.kernel.one_round and (self._hand.bit_count() == 12 or any(map(any, self._seen)))):
            self._pass_until(NONE)
        else:
            self._pass_until(self._me)
        if not self._auction_lasts():
            self._name_trump(log.trump)
        self._begin_own_exchange(self._seen[len(calls_in(log)) :])
        marriages = [(self._seat(each.seat), each.value) for each in fields.marriages or ()]
        self._play(pairs_in(log.kontras), {seat for seat, value in marriages if value})
        position = Position.at(self._rules, self._table, self._me)
        settle_hand(position, self._hand, self._exchanges, self._plays)
        settle_open_hands(position, self._shown, self._plays)
        settle_marriages(position, None if fields.marriages is None else marriages)
        return position

    def _spelled_out(self) -> Log:
        """Parse the completed calls, the trumps and the kontras into a log. An unfinished last call is left out."""
        calls = list(self._fields.auction)
        for number, (call, seen) in enumerate(zip(calls, self._seen, strict=True)):
            if self._seat(call.seat) != self._me and any(seen):
                raise Refusal("others_talon", seat=self._me)
            calls[number] = msgspec.structs.replace(call, discard=spell(seen.discard) or None)
        if calls and self._seat(calls[-1].seat) == self._me and not calls[-1].bid and not calls[-1].passes:
            calls.pop()
        fields = self._fields
        record = Record([*calls], players=fields.players, hands=["HA"], trump=fields.trump, kontras=fields.kontras)
        log = spell_out(record, self._rules).facts
        assert isinstance(log, Log)
        return log

    def _act(self, chosen: int) -> int:
        return live.try_action(self._rules.kernel, self._table, chosen)

    def _discard(self, exchange: Exchange) -> None:
        self._table.seats[self._board.turn].hand = cards = exchange.discard or _ANY_DISCARD
        if self._board.turn == self._me:
            self._exchanges.append(exchange)
        if self._act(action(Move.DISCARD, cards)):
            raise Refusal("barred_discard", cards=spell(cards & self._rules.kernel.barred_discards))

    def _auction_lasts(self) -> bool:
        return bool(self._board.phase == Phase.CALL or (self._board.calls == 0 and self._board.phase < Phase.TRUMP))

    def _pass_until(self, seat: int) -> None:
        while self._auction_lasts() and self._board.turn != seat:
            if self._board.phase == Phase.DISCARD:
                self._discard(Exchange())
            if self._act(PASS):
                raise Refusal("must_open")

    def _make_call(self, number: int, call: LoggedCall) -> None:
        rules, board, seen, said = self._rules, self._board, self._seen[number], self._fields.auction[number]
        if call.contract >= len(rules.ladder):
            raise Refusal("no_such_contract", bid=quoted(said.bid), rules=quoted(rules.name))
        self._pass_until(call.seat)
        if not self._auction_lasts():
            raise Refusal("auction_over", call=number + 1)
        if any(seen) and not call.took_talon and board.phase != Phase.DISCARD:
            raise Refusal("talon_untouched", call=number + 1)
        if board.phase == Phase.DISCARD:
            self._discard(seen._replace(took=0))
        elif call.took_talon and not rules.kernel.one_round and not self._act(TAKE_TALON):
            self._discard(seen)
        fault = self._act(call_action(call, has_discarded=True))
        if fault and call.contract == NONE:
            raise Refusal("must_open")
        if fault and fault != Fault.BID_NOT_HIGHER and not call.took_talon:
            raise Refusal("needs_talon", call=number + 1)
        if fault:
            bid, standing = (rules.ladder[each].name for each in (call.contract, board.contract))
            raise Refusal("not_higher", call=number + 1, bid=bid, standing=standing)

    def _name_trump(self, trump: int) -> None:
        board = self._board
        if board.phase == Phase.TRUMP and trump != NONE:
            self._act(action(Move.NAME_TRUMP, trump))
        if trump not in (NONE, board.trump):
            contract = "ramsch" if board.contract == NONE else self._rules.ladder[board.contract].name
            raise Refusal("bad_trump", contract=contract, trump=SUITS[trump])
        if board.phase == Phase.TRUMP and (self._cards or self._fields.kontras or self._fields.marriages):
            raise Refusal("no_trump_named")

    def _begin_own_exchange(self, begun: list[Exchange]) -> None:
        """Replay the talon exchange that the seat is in the middle of, or the one that follows a one-round auction."""
        board, holds_talon = self._board, self._hand.bit_count() == 12
        if self._rules.kernel.one_round:
            if board.phase != Phase.DISCARD:
                return
            exchange = next(filter(any, self._seen), Exchange()) if board.turn == self._me else Exchange()
        else:
            if not begun and not holds_talon:
                return
            if board.turn != self._me or (board.phase != Phase.DISCARD and self._act(TAKE_TALON)):
                raise Refusal("cannot_take_talon", seat=self._me)
            exchange = (begun or [Exchange()])[0]
            exchange = exchange._replace(took=exchange.took if board.calls else 0)
        if board.turn == self._me and not exchange.discard and (holds_talon or begun):
            self._exchanges.append(exchange)
        else:
            self._discard(exchange)

    def _play(self, kontras: list[tuple[int, int]], announcers: set[int]) -> None:
        """Replay the listed kontras and cards, then go on until this seat may speak or somebody must play."""
        rules, board, has_spoken = self._rules, self._board, self._fields.spoken
        announcers = {
            seat for seat in announcers if may_announce(rules.kernel, board, seat) > rules.kernel.marriages_automatic
        }
        while board.phase == Phase.SPEAK or (board.phase == Phase.PLAY and board.plays < len(self._cards)):
            if board.phase == Phase.PLAY:
                self._play_card(self._cards[board.plays])
                continue
            announcers.discard(board.turn)
            word = take_kontra(kontras, Position.at(rules, self._table))
            is_asked = board.turn == self._me and not (kontras or announcers or board.plays < len(self._cards))
            if word is None and is_asked and not has_spoken:
                return
            self._act(DONE if word is None else word)
        if board.plays < len(self._cards):
            raise Refusal("deal_over", card=CARDS[self._cards[board.plays]])
        for seat, part in kontras:
            raise Refusal("bad_kontra", seat="?" if seat >= DEFENCE else seat, part=PART_NAMES[Part(part)])
        for seat in announcers:
            raise Refusal("early_marriage", seat=seat)

    def _play_card(self, card: int) -> None:
        seat, leads = int(self._board.turn), not self._board.trick
        self._table.seats[seat].hand = 1 << card
        self._act(action(Move.PLAY, card))
        self._plays.append(PlayedCard(seat, card, leads, int(self._board.lacks[seat])))


def _talon(cards: list[int]) -> int:
    if cards and (len(cards) != 2 or cards[0] == cards[1]):
        raise Refusal("not_two_cards", cards=quoted(" ".join(CARDS[card] for card in cards)))
    return mask_of(cards)
