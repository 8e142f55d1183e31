"""Which cards may be played, and who wins them."""

from ulti_core.kernel.announcements import unspoken_marriages
from ulti_core.kernel.cards import ABOVE, either, has, next_seat, same_suit
from ulti_core.kernel.codes import NONE, Fault
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.native import count, pick
from ulti_core.kernel.state import Board, Rules, Seat, Table


@inlined
def beaters(card: int, trumps: int, order: int) -> int:
    """The cards that beat one which is winning the trick."""
    return int(ABOVE[order, card]) | (trumps & ~same_suit(card))


@inlined
def following(hand: int, led: int, trumps: int) -> int:
    """Follow suit; failing that, trump; failing that, play anything."""
    return either(hand & same_suit(led), either(hand & trumps, hand))


@inlined
def replies(hand: int, led: int, trumps: int, must_beat_with: int) -> int:
    cards = following(hand, led, trumps)
    return either(cards & must_beat_with, cards)


@inlined
def keeping(cards: int, kept_seven: int) -> int:
    """The 7 of an ulti is played only when nothing else may be."""
    return either(cards & ~kept_seven, cards)


@inlined
def _before_keeping(rules: Rules, board: Board, hand: int) -> int:
    if not board.trick:
        return hand
    winning = beaters(board.best, board.trumps, board.order) if rules.must_beat else 0
    return replies(hand, board.led, board.trumps, winning)


@inlined
def legal_cards(rules: Rules, board: Board, seat: Seat) -> int:
    cards = _before_keeping(rules, board, seat.hand)
    return keeping(cards, pick(seat.number == board.declarer, board.kept_seven, 0))


@compiled
def why_not(rules: Rules, board: Board, seat: Seat, card: int) -> int:
    """The fault of a card that is not legal."""
    if not has(seat.hand, card):
        return Fault.CARD_NOT_HELD
    if board.trick and not has(following(seat.hand, board.led, board.trumps), card):
        return Fault.MUST_FOLLOW if seat.hand & same_suit(board.led) else Fault.MUST_TRUMP
    return Fault.KEEP_SEVEN if has(_before_keeping(rules, board, seat.hand), card) else Fault.MUST_BEAT


@compiled
def prepare_play(rules: Rules, table: Table) -> None:
    """The hands are final: count the marriages that need no word, and give the lead."""
    board = table.board
    for seat in range(3):
        table.first_hands[seat] = hand = table.seats[seat].hand
        board.forties[seat], board.twenties[seat] = unspoken_marriages(rules, board, seat, hand)
    board.turn = first_leader(rules, board)


@inlined
def first_leader(rules: Rules, board: Board) -> int:
    return 0 if rules.forehand_leads or board.declarer == NONE else board.declarer


@inlined
def play_card(rules: Rules, table: Table, card: int) -> None:
    board = table.board
    seat = board.turn
    table.seats[seat].hand ^= 1 << card
    board.shown[seat] &= ~(1 << card)
    board.played |= 1 << card
    board.spent[seat] |= 1 << card
    board.cards[board.plays], board.players[board.plays] = card, seat
    board.plays += 1
    if not board.trick:
        board.led, board.best, board.best_seat = card, card, seat
    else:
        winning = beaters(board.best, board.trumps, board.order)
        wins = has(winning, card)
        board.lacks[seat] |= _revealed(board, card) | pick(rules.must_beat and not wins, winning & same_suit(card), 0)
        board.best = pick(wins, card, board.best)
        board.best_seat = pick(wins, seat, board.best_seat)
    board.trick |= 1 << card
    board.turn = next_seat(seat)
    if count(board.trick) == 3:
        _gather_trick(table)


@inlined
def _revealed(board: Board, card: int) -> int:
    """The suits that a seat must be out of, to play this card to the trick."""
    suit = same_suit(board.led)
    no_trumps_left = not has(suit | board.trumps, card) or (
        has(board.kept_seven, card) and board.turn == board.declarer
    )
    return pick(has(suit, card), 0, suit) | pick(no_trumps_left, board.trumps, 0)


@inlined
def _gather_trick(table: Table) -> None:
    board = table.board
    number, winner = board.plays // 3 - 1, board.best_seat
    board.won[winner] |= board.trick
    board.winners |= winner << 2 * number
    board.declarer_tricks |= int(winner == board.declarer) << number
    board.trick, board.turn = 0, winner


@compiled
def show_hands(rules: Rules, table: Table) -> None:
    """In an open game, turn the hands face up."""
    board = table.board
    if board.contract != NONE and rules.contracts[board.contract].face_up:
        for seat in range(3):
            if rules.all_hands_open or seat == board.declarer:
                board.shown[seat] = table.seats[seat].hand
