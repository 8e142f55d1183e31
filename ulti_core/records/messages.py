"""Tell a player what is wrong with a record."""

from collections import Counter
from collections.abc import Iterable

from ulti_core.errors import quoted
from ulti_core.game.cards import CARDS, SUITS, names_in
from ulti_core.game.logs import Log, ScoredPart, calls_in, from_text, pack_logs, pairs_in, replay
from ulti_core.kernel.auction import auction_is_over, forehand_size, trump_choices
from ulti_core.kernel.codes import DEFENCE, NONE, Ending, Fault, Part
from ulti_core.kernel.state import Table
from ulti_core.records.model import Claim, Deal, Entry, Verdict, seat_name
from ulti_core.records.record import Record
from ulti_core.records.standard_form import with_card_codes, with_talon_dealt
from ulti_core.records.ultiarena import ArenaGame
from ulti_core.rules.contracts import PART_NAMES, accented
from ulti_core.text.languages import Message, joined, tell

_CARD_FAULTS = (Fault.CARD_NOT_HELD, Fault.MUST_FOLLOW, Fault.MUST_TRUMP, Fault.MUST_BEAT, Fault.KEEP_SEVEN)


def _contract(name: str) -> Message:
    """The name of a contract or a part as a message, with its accents restored in Hungarian."""
    return Message(name, {"hu": accented(name).replace("marriage", "pár")})


def _cards(names: Iterable[str]) -> Message:
    """Cards as a message: their codes in English, and their names in Hungarian."""
    codes = list(names)
    words = (tell("card.name", suit=tell(f"suit.{code[0]}"), rank=tell(f"rank.{code[1]}")) for code in codes)
    return Message(" ".join(codes), joined(", ", words).wording)


def _item(item: ScoredPart) -> Message:
    kind = "defenders" if item.side == "defence" else "silent" if item.silent else "bid"
    name = tell(f"item.{kind}", part=_contract(item.part))
    stakes = f" ×{item.multiplier}" if item.multiplier > 1 else ""
    return tell("item.made" if item.made else "item.lost", name=name, stakes=stakes, points=f"{item.points:+}")


def _by_player(deal: Deal, scores: tuple[int, ...]) -> Message:
    seats = [seat for seat in deal.columns or range(4) if seat < len(scores)]
    return joined(", ", (joined(" ", (seat_name(deal.players, seat), f"{scores[seat]:+}")) for seat in seats))


def mismatch(verdict: Verdict, deal: Deal) -> Message:
    written, right = deal.written or (), verdict.seat_scores or ()
    sides = {"written": _by_player(deal, written), "right": _by_player(deal, right)}
    if verdict.evidence == "points" and written[:3] == right:
        return tell("points.dealer_scores", points=written[3])
    if verdict.evidence == "points":
        return tell("points.put_right", excess=f"{sum(written):+}", **sides)
    items = joined("; ", map(_item, verdict.parts))
    message = tell("points.itemised", items=items, **sides) if items else tell("points.mismatch", **sides)
    return tell("points.rules_count", message=message) if verdict.evidence == "outcome" else message


def no_result_pays(deal: Deal) -> Message:
    return tell("points.no_result_pays", points=_by_player(deal, deal.meant or deal.written or ()))


def claim_fault(fault: Fault, deal: Deal, claim: Claim) -> Message:
    rules, contract = deal.rules, quoted(deal.rules.ladder[claim.contract].name)
    return tell(
        f"claim.{fault.label}", contract=contract, rules=quoted(rules.name), ceiling=rules.options.kontra.ceiling
    )


def log_fault(entry: Entry, deal: Deal) -> tuple[int | None, Message]:
    """Describe an illegal log. Returns the wrong card's number (from 1) if a card is at fault, and the message."""
    assert isinstance(deal.facts, Log)
    table = Table.new()
    fault, position, legal, _ = replay(deal.rules, pack_logs([deal.facts]), table=table)[0].item()
    describer = _FaultDescriber(entry, deal, deal.facts, table, position)
    if fault in _CARD_FAULTS:
        return position + 1, describer.wrong_card(Fault(fault), legal)
    return None, getattr(describer, Fault(fault).label)()


class _FaultDescriber:
    """The table at the moment of a fault, with a method named after each `Fault` that describes it."""

    def __init__(self, entry: Entry, deal: Deal, log: Log, table: Table, position: int) -> None:
        self.body, self.deal, self.log, self.position = entry.body, deal, log, position
        self.rules, self.table, self.board = deal.rules, table, table.board

    def who(self, seat: int) -> str:
        return seat_name(self.deal.players, seat)

    @property
    def contract(self) -> Message:
        position = self.board.contract
        return tell("fault.no_bid") if position == NONE else _contract(self.rules.ladder[position].name)

    def wrong_card(self, fault: Fault, legal: int) -> Message:
        card = _cards([CARDS[from_text(self.log.play)[self.position]]])
        if self.position >= 30:
            return tell("fault.card_after_end", card=card)
        scene = {"trick": self.position // 3 + 1, "who": self.who(self.board.turn), "card": card}
        return tell("fault.wrong_card", duty=tell(f"fault.{fault.label}"), legal=_cards(names_in(legal)), **scene)

    def bad_deal(self) -> Message:
        if not isinstance(self.body, Record):
            return tell("fault.not_thirty_cards")
        record = with_card_codes(with_talon_dealt(self.body, self.rules))
        hands = [str(hand).split() for hand in record.dealt or record.hands or []]
        counts = Counter(card for hand in hands for card in hand)
        sizes = [forehand_size(self.rules.kernel) if record.dealt else 10, 10, 10]
        if twice := [card for card, times in counts.items() if times > 1]:
            return tell(
                "fault.dealt_twice", twice=_cards(twice), missing=_cards(card for card in CARDS if card not in counts)
            )
        if [len(hand) for hand in hands] != sizes:
            return tell("fault.hand_sizes", found=[len(hand) for hand in hands], right=sizes)
        return tell("fault.hands_not_dealt")

    def bad_auction(self) -> Message:
        if self.position == NONE:
            return tell("fault.no_opening")
        call, number = calls_in(self.log)[self.position], self.position + 1
        if call.seat == DEFENCE:
            return tell("fault.outsider_calls", call=number)
        if auction_is_over(self.rules.kernel, self.board):
            return tell("fault.late_call", call=number, who=self.who(call.seat))
        if self.board.calls == 0 and (call.seat != 0 or call.contract == NONE):
            return tell("fault.forehand_must_open", call=number, who=self.who(0))
        return tell("fault.without_talon", call=number, who=self.who(call.seat))

    def _bid(self) -> dict[str, object]:
        words = "?"
        if isinstance(self.body, Record):
            words = self.body.auction[self.position].bid or words
        elif isinstance(self.body, ArenaGame):
            words = self.body.transcript.auction[self.position].contract
        return {"call": self.position + 1, "who": self.who(self.board.calls % 3), "bid": quoted(words)}

    def contract_not_allowed(self) -> Message:
        exists = calls_in(self.log)[self.position].contract < len(self.rules.ladder)
        key = "fault.bid_lacks_cards" if exists else "fault.contract_not_allowed"
        return tell(key, rules=quoted(self.rules.name), **self._bid())

    def bid_not_higher(self) -> Message:
        return tell("fault.bid_not_higher", contract=self.contract, **self._bid())

    def bad_discard(self) -> Message:
        barred = "" if self.rules.options.auction.discard_aces_and_tens else tell("fault.no_ace_or_ten")
        if self.position == NONE:
            return tell("fault.discards", barred=barred)
        call = calls_in(self.log)[self.position]
        scene = {"call": self.position + 1, "who": self.who(call.seat)}
        if not call.took_talon and self.board.calls:
            return tell("fault.discard_without_talon", **scene)
        if call.seat != 0 and int(self.table.seats[0].hand).bit_count() > 10:
            return tell("fault.first_discard_unknown", **scene)
        wrote = _cards(CARDS[card] for card in call.discard if card < len(CARDS)) or tell("fault.something_else")
        held = _cards(names_in(self.table.seats[call.seat].hand))
        return tell("fault.wrong_discard", held=held, barred=barred, wrote=wrote, **scene)

    def bad_trump(self) -> Message:
        if self.log.trump == NONE:
            return tell("fault.no_trump_named", contract=self.contract)
        fits = trump_choices(self.rules.kernel, self.board.contract) >> self.log.trump & 1
        scene = {"contract": self.contract, "suit": tell(f"suit.{SUITS[self.log.trump]}")}
        return tell("fault.trump_lacks_cards" if fits else "fault.wrong_trump", rules=quoted(self.rules.name), **scene)

    def bad_marriage(self) -> Message:
        if self.position == NONE:
            return tell("fault.marriage_withheld")
        seat, tens = pairs_in(self.log.marriages)[self.position]
        if seat == DEFENCE or not tens:
            return tell("fault.not_a_marriage")
        return tell("fault.marriage_not_held", who=self.who(seat), value=10 * tens, contract=self.contract)

    def bad_kontra(self) -> Message:
        seat, part = pairs_in(self.log.kontras)[self.position]
        caller = tell("kontra.defence") if seat == DEFENCE else self.who(seat)
        ceiling = self.rules.options.kontra.ceiling
        if ceiling == 1:
            cause = tell("kontra.none")
        elif seat > DEFENCE:
            caller, cause = tell("kontra.someone"), tell("kontra.outsider")
        elif not self.board.parts >> part & 1:
            cause = tell("kontra.no_such_part", contract=self.contract)
        else:
            cause = tell("kontra.too_late") if self.board.plays else tell("kontra.out_of_turn", ceiling=ceiling)
        return tell("kontra.wrong", who=caller, part=_contract(PART_NAMES[Part(part)]), cause=cause)

    def bad_end(self) -> Message:
        ending, options = self.log.ending, self.rules.options.ending
        if self.position != NONE or ending == Ending.PLAYED:
            return tell("fault.play_goes_on", card=self.board.plays)
        if ending == Ending.CONCEDED and options.concede:
            return tell("fault.late_concession")
        if ending == Ending.REVOKE and options.revoke:
            return tell("fault.no_revoke")
        if ending in (Ending.REST_TO_DECLARER, Ending.REST_TO_DEFENCE) and options.give_rest:
            return tell("fault.rest_out_of_time")
        return tell("fault.no_such_ending", ending=Ending(ending).label, rules=quoted(self.rules.name))

    def incomplete(self) -> Message:
        with_scores = self.log._replace(head=(*self.log.head[:-1], 1))
        if not replay(self.rules, pack_logs([with_scores]))["fault"][0]:
            return tell("fault.stops_without_scores", cards=self.board.plays)
        return tell("fault.stops_early", cards=self.board.plays, contract=self.contract)
