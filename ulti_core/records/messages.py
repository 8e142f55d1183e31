"""Tell a player what is wrong with a record."""

from collections import Counter

from ulti_core.errors import quoted
from ulti_core.game.cards import CARDS, SUIT_NAMES, spell
from ulti_core.game.ledger import Log, calls_in, from_text, pack_logs, pairs_in, replay
from ulti_core.kernel.auction import auction_is_over, forehand_size
from ulti_core.kernel.codes import DEFENCE, NONE, Ending, Fault, Part
from ulti_core.kernel.state import Table
from ulti_core.records.model import Claim, Deal, Entry, Verdict, seat_name
from ulti_core.records.record import Record, with_canonical_cards
from ulti_core.records.ultiarena import Game
from ulti_core.rules.contracts import PART_NAMES

CARD_FAULTS = {
    Fault.CARD_NOT_HELD: "does not hold it",
    Fault.MUST_FOLLOW: "must follow suit",
    Fault.MUST_TRUMP: "must play a trump",
    Fault.MUST_BEAT: "must beat the best card of the trick",
    Fault.KEEP_SEVEN: "must keep the trump 7 for the ulti",
}


def mismatch(verdict: Verdict, deal: Deal) -> str:
    def by_player(scores: tuple[int, ...]) -> str:
        seats = [seat for seat in deal.columns or range(4) if seat < len(scores)]
        return ", ".join(f"{seat_name(deal.players, seat)} {scores[seat]:+}" for seat in seats)

    items = "; ".join(map(str, verdict.parts))
    return f"written: {by_player(deal.written or ())}. By the rules: {by_player(verdict.seat_scores or ())}" + (
        f" (for the declarer: {items})" if items else ""
    )


def claim_fault(fault: Fault, deal: Deal, claim: Claim) -> str:
    rules = quoted(deal.rules.name)
    return {
        Fault.CONTRACT_NOT_ALLOWED: f"{quoted(claim.contract_text)} is not a contract under the rules {rules}",
        Fault.BAD_AUCTION: f"the rules {rules} have no hand game",
        Fault.BAD_KONTRA: f"a kontra is on a part that {quoted(claim.contract_text)} lacks, is by the declarer, "
        f"or passes the ceiling of ×{deal.rules.options.kontra.ceiling}",
        Fault.BAD_END: f"the rules {rules} allow no concession here",
    }[fault]


def log_fault(entry: Entry, deal: Deal) -> tuple[int | None, str]:
    """The position of the wrong card, if a card is at fault, and the message."""
    assert isinstance(deal.facts, Log)
    table = Table.new()
    fault, position, legal, _ = replay(deal.rules, pack_logs([deal.facts]), table=table)[0].item()
    scene = _Scene(entry, deal, deal.facts, table, position)
    if fault in CARD_FAULTS:
        return position + 1, scene.wrong_card(Fault(fault), legal)
    describe = {
        Fault.BAD_DEAL: scene.bad_deal,
        Fault.BAD_AUCTION: scene.bad_auction,
        Fault.CONTRACT_NOT_ALLOWED: scene.contract_not_allowed,
        Fault.BID_NOT_HIGHER: scene.bid_not_higher,
        Fault.BAD_DISCARD: scene.bad_discard,
        Fault.BAD_TRUMP: scene.bad_trump,
        Fault.BAD_MARRIAGE: scene.bad_marriage,
        Fault.BAD_KONTRA: scene.bad_kontra,
        Fault.BAD_END: scene.bad_end,
        Fault.INCOMPLETE: scene.incomplete,
    }
    return None, describe[Fault(fault)]()


class _Scene:
    """A table as it stood at a fault."""

    def __init__(self, entry: Entry, deal: Deal, log: Log, table: Table, position: int) -> None:
        self.body, self.deal, self.log, self.position = entry.body, deal, log, position
        self.rules, self.table, self.board = deal.rules, table, table.board

    def who(self, seat: int) -> str:
        return seat_name(self.deal.players, seat)

    @property
    def contract(self) -> str:
        return "a deal with no bid" if self.board.contract == NONE else self.rules.ladder[self.board.contract].name

    def wrong_card(self, fault: Fault, legal: int) -> str:
        card = CARDS[from_text(self.log.play)[self.position]]
        if self.position >= 30:
            return f"{card} is played after the last trick"
        return (
            f"trick {self.position // 3 + 1}: {self.who(self.board.turn)} plays {card}, "
            f"but {CARD_FAULTS[fault]}. Legal: {spell(legal)}"
        )

    def bad_deal(self) -> str:
        if not isinstance(self.body, Record):
            return "the three hands are not 30 different cards"
        record = with_canonical_cards(self.body)
        hands = [str(hand).split() for hand in record.dealt or record.hands or []]
        counts = Counter(card for hand in hands for card in hand)
        sizes = [forehand_size(self.rules.kernel) if record.dealt else 10, 10, 10]
        if twice := [card for card, times in counts.items() if times > 1]:
            missing = [card for card in CARDS if card not in counts]
            return f"dealt more than once: {' '.join(twice)}. Not dealt: {' '.join(missing)}"
        if [len(hand) for hand in hands] != sizes:
            return f"the hands have {[len(hand) for hand in hands]} cards, and should have {sizes}"
        return "`hands` is not what `dealt` and the discards leave"

    def bad_auction(self) -> str:
        if self.position == NONE:
            return "the forehand must open with a bid"
        call = calls_in(self.log)[self.position]
        place = f"call {self.position + 1}"
        if call.seat == DEFENCE:
            return f"{place} is by a seat that is not in the deal"
        if auction_is_over(self.rules.kernel, self.board):
            return f"{place}: {self.who(call.seat)} calls after the auction is over"
        if self.board.calls == 0 and (call.seat != 0 or call.contract == NONE):
            return f"{place}: the forehand, {self.who(0)}, must open with a bid"
        return f"{place}: {self.who(call.seat)} bids without taking the talon, which is not allowed here"

    def _bid(self) -> str:
        words = "?"
        if isinstance(self.body, Record):
            words = self.body.auction[self.position].bid or words
        elif isinstance(self.body, Game):
            words = self.body.transcript.auction[self.position].contract
        return f"call {self.position + 1}: {self.who(self.board.calls % 3)} bids {quoted(words)}"

    def contract_not_allowed(self) -> str:
        return f"{self._bid()}, which is not a contract under the rules {quoted(self.rules.name)}"

    def bid_not_higher(self) -> str:
        return f"{self._bid()}, which is not higher than {self.contract}"

    def bad_discard(self) -> str:
        barred = "" if self.rules.options.auction.discard_aces_and_tens else ", neither an ace nor a ten"
        if self.position == NONE:
            return f"only whoever takes the talon discards: two held cards{barred}, and the last two stay in the talon"
        call = calls_in(self.log)[self.position]
        place = f"call {self.position + 1}: {self.who(call.seat)}"
        if not call.took_talon and self.board.calls:
            return f"{place} discards without taking the talon"
        if call.seat != 0 and int(self.table.seats[0].hand).bit_count() > 10:
            return f"{place} takes the talon, but the record does not say what the forehand put there"
        wrote = " ".join(CARDS[card] for card in call.discard if card < len(CARDS)) or "something else"
        held = spell(self.table.seats[call.seat].hand)
        return f"{place} must discard two different cards of {held}{barred}; the record has {wrote}"

    def bad_trump(self) -> str:
        if self.log.trump == NONE:
            return f"{self.contract} needs a trump suit, and the record names none"
        return f"{self.contract} cannot be played with {SUIT_NAMES[self.log.trump]} as trumps"

    def bad_marriage(self) -> str:
        if self.position == NONE:
            return "a marriage that a player holds is not listed, and under these rules none can be withheld"
        seat, tens = pairs_in(self.log.marriages)[self.position]
        if seat == DEFENCE or not tens:
            return "a marriage is a 20 or a 40, announced by one of the three seats"
        return f"{self.who(seat)} announces a {10 * tens}, but holds none that counts in {self.contract}"

    def bad_kontra(self) -> str:
        seat, part = pairs_in(self.log.kontras)[self.position]
        caller = "the defence" if seat == DEFENCE else self.who(seat)
        ceiling = self.rules.options.kontra.ceiling
        if ceiling == 1:
            cause = "these rules have no kontra"
        elif seat > DEFENCE:
            caller, cause = "someone", "is not in the deal"
        elif not self.board.parts >> part & 1:
            cause = f"{self.contract} has no such part"
        elif self.board.plays:
            cause = "the deal ended before that turn came"
        else:
            cause = f"that changes nothing: the sides double in turn, defenders first, up to ×{ceiling}"
        return f"{caller} doubles the {PART_NAMES[Part(part)]}, but {cause}"

    def bad_end(self) -> str:
        ending, options = self.log.ending, self.rules.options.ending
        if self.position != NONE or ending == Ending.PLAYED:
            return f"play goes on after the deal ended, with card {self.board.plays}"
        if ending == Ending.CONCEDED and options.concede:
            return "a declarer can concede only before the first lead, and before anyone's kontra"
        if ending == Ending.REVOKE and options.revoke:
            return "the deal is marked as a revoke, but its last card is legal"
        if ending in (Ending.REST_TO_DECLARER, Ending.REST_TO_DEFENCE) and options.give_rest:
            return "the rest can be given up only after the first trick and before the last card"
        return f"the ending '{Ending(ending).label}' does not exist under the rules {quoted(self.rules.name)}"

    def incomplete(self) -> str:
        stop = f"play stops after {self.board.plays} of 30 cards"
        with_scores = self.log._replace(head=(*self.log.head[:-1], 1))
        if not replay(self.rules, pack_logs([with_scores]))["fault"][0]:
            return f"{stop}; a trump game may stop once decided only if the record has `scores`"
        return f"{stop}, before {self.contract} may end"
