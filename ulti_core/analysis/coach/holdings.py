"""Give a replayed position the cards that its seat knows of, and check them against all that has happened."""

from typing import NamedTuple

from ulti_core.analysis.coach.refusals import Refusal
from ulti_core.game.cards import CARDS, mask_of, spell
from ulti_core.game.position import Position
from ulti_core.kernel.announcements import countable_marriages, unspoken_marriages
from ulti_core.kernel.cards import DECK
from ulti_core.kernel.codes import HUNDREDS, Phase
from ulti_core.kernel.needs import known_talon


class Exchange(NamedTuple):
    """One exchange of the talon: the cards taken and put down, each 0 if not known."""

    took: int = 0
    discard: int = 0


class PlayedCard(NamedTuple):
    seat: int
    card: int
    leads: bool
    lacks: int  # the cards that its seat has by then shown that it cannot hold


def settle_hand(position: Position, hand: int, exchanges: list[Exchange], plays: list[PlayedCard]) -> None:
    _, board, seat = position
    me, holds_talon = int(seat.number), board.phase == Phase.DISCARD and board.turn == seat.number
    expected = 12 if holds_talon else 10 - int(board.spent[me]).bit_count()
    if hand.bit_count() != expected:
        raise Refusal("hand_size", seat=me, expected=expected, held=hand.bit_count())
    exchanges = _with_own_talons(position, exchanges)
    _check_exchanges(me, hand | int(board.spent[me]), exchanges)
    seat.hand, seat.discarded = hand, 0
    for number, (took, discard) in enumerate(exchanges):
        seat.talons[number], seat.discards[number] = took, discard
        seat.discarded = discard if number < seat.exchanges else seat.discarded
    if board.talon_from == me and not seat.discarded and not holds_talon:
        raise Refusal("discard_unknown", seat=me)
    for other in {0, 1, 2} - {me}:
        if board.spent[other] & seat.discarded and board.exchanged[other] < board.exchanged[me]:
            raise Refusal("discard_played", seat=other, cards=spell(board.spent[other] & seat.discarded))
    for each in range(3):
        _check_play(position, each, hand if each == me else 0, plays)


def _with_own_talons(position: Position, exchanges: list[Exchange]) -> list[Exchange]:
    """Fill in the exchanges in which a seat took back its own talon: what it took is what it had put down."""
    _, board, seat = position
    takers = [call % 3 for call in range(board.calls) if board.call_took_talon[call]] + [seat.number]
    own, found = [place for place, taker in enumerate(takers) if taker == seat.number], list(exchanges)
    for number in range(1, len(found)):
        if own[number] == own[number - 1] + 1:
            cards = found[number - 1].discard or found[number].took
            if found[number].took not in (0, cards):
                raise Refusal("took_other", seat=seat.number, cards=spell(cards))
            found[number - 1] = found[number - 1]._replace(discard=cards)
            found[number] = found[number]._replace(took=cards)
    return found


def _check_exchanges(me: int, held: int, exchanges: list[Exchange]) -> None:
    """Refuse exchanges that contradict the cards `held` at the end, by undoing them from the latest back."""
    for took, discard in reversed(exchanges):
        if held & discard:
            raise Refusal("discard_held", seat=me, cards=spell(held & discard))
        held |= discard
        if held.bit_count() == 12 and took & ~held:
            raise Refusal("took_lost", seat=me, cards=spell(took & ~held))
        held = held & ~took if took else 0


def _check_play(position: Position, seat: int, hand: int, plays: list[PlayedCard]) -> None:
    board = position.board
    for number, play in enumerate(plays):
        kept = hand | mask_of(each.card for each in plays[number + 1 :] if each.seat == seat)
        if play.seat == seat and kept & play.lacks:
            raise Refusal(
                "revoke", seat=seat, cards=spell(kept & play.lacks), card=CARDS[play.card], trick=number // 3 + 1
            )
        if play.leads and play.seat == board.declarer and 1 << play.card == board.kept_seven and number < 27:
            raise Refusal("kept_seven")


def settle_open_hands(position: Position, shown: dict[int, int], plays: list[PlayedCard]) -> None:
    """Check the open hands and put them on the board. One that is not given is treated as hidden."""
    rules, board, seat = position
    is_open = board.plays >= 3 and board.phase != Phase.SPEAK and rules.kernel.contracts[board.contract].face_up
    seen = int(seat.hand | board.played | known_talon(board, seat))
    for holder in range(3):
        lies_open = is_open and (rules.kernel.all_hands_open or holder == board.declarer)
        hand, expected = shown.get(holder, 0), 10 - int(board.spent[holder]).bit_count()
        if hand and not lies_open:
            raise Refusal("not_open", seat=holder)
        if hand and (hand & seen or hand.bit_count() != expected):
            raise Refusal("bad_open_hand", seat=holder, expected=expected)
        _check_play(position, holder, hand, plays)
        seen, board.shown[holder] = seen | hand, seat.hand * lies_open if holder == seat.number else hand


def settle_marriages(position: Position, listed: list[tuple[int, int]] | None) -> None:
    """Check the listed marriages and put them on the board. A value of 0 says that a 100's bidder has none.

    As in a record, no list means that the seat announced its own, and a bid of 100 announces its one.
    """
    rules, board, seat = position
    if board.phase < Phase.SPEAK:
        return
    others_may_hold = DECK & ~int(seat.hand | board.played | known_talon(board, seat))
    for holder in range(3):
        is_own, values = holder == seat.number, [value for who, value in listed or () if who == holder]
        known = seat.hand if is_own else board.shown[holder]
        cards = int(board.spent[holder] | (known or others_may_hold & ~board.lacks[holder]))
        most = countable_marriages(rules.kernel, board, holder, cards)
        least = unspoken_marriages(rules.kernel, board, holder, cards)
        if is_own and listed is None and board.has_spoken >> holder & 1:
            least = most
        elif not is_own and (0 in values or (rules.kernel.marriages_automatic and not _is_implied(position, holder))):
            least = 0, 0
        said = values.count(40), values.count(20)
        if said[0] > most[0] or said[1] > most[1] or not set(values) <= {0, 20, 40}:
            raise Refusal("bad_marriage", seat=holder)
        board.forties[holder], board.twenties[holder] = map(max, said, least)


def _is_implied(position: Position, holder: int) -> bool:
    return bool(holder == position.board.declarer and position.board.parts & HUNDREDS)
