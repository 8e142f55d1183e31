"""The deal, the auction, the talon and the naming of trumps."""

from ulti_core.kernel.cards import DECK, HEARTS, SEVENS, TEN_HIGH, TEN_LOW, has, suit_cards
from ulti_core.kernel.codes import NONE, Fault, Part
from ulti_core.kernel.dice import Dice, split
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.native import clear, count
from ulti_core.kernel.state import Board, Rules, Table


@inlined
def forehand_size(rules: Rules) -> int:
    return 10 if rules.one_round else 12


@compiled
def shuffle(rules: Rules, dice: Dice) -> tuple[int, int, int]:
    second, third = split(dice, DECK, 10, 10)
    first = DECK ^ second ^ third
    if rules.one_round:
        first = split(dice, first, 10, 0)[0]
    return first, second, third


@compiled
def is_deal(hands: tuple[int, int, int], first_size: int) -> bool:
    first, second, third = hands
    sizes_fit = count(first) == first_size and count(second) == 10 and count(third) == 10
    return sizes_fit and count(first | second | third) == first_size + 20


@compiled
def lay_out(table: Table, hands: tuple[int, int, int]) -> None:
    """Start a deal with these hands. Cards that nobody holds are the talon."""
    board = table.board
    clear(board)
    board.contract = board.rank = board.declarer = board.talon_from = board.trump = board.offender = NONE
    board.earlier_bid = board.overcalled_rank = NONE
    for number in range(3):
        board.last_bids[number] = NONE
        seat = table.seats[number]
        seat.number, seat.hand, seat.discarded, seat.exchanges = number, hands[number], 0, 0
        seat.talons[0], table.dealt[number] = 0, hands[number]
    table.talon = DECK ^ hands[0] ^ hands[1] ^ hands[2]


@inlined
def is_opening(rules: Rules, board: Board) -> bool:
    """Whether the forehand, holding twelve cards, is about to make the first call."""
    return board.calls == 0 and not rules.one_round


@inlined
def auction_is_over(rules: Rules, board: Board) -> bool:
    return board.calls == 3 if rules.one_round else board.passes == rules.closing_passes


@inlined
def can_be_overcalled(rules: Rules, board: Board) -> bool:
    return rules.contracts[rules.contract_count - 1].rank > board.rank


@inlined
def rank_of(rules: Rules, contract: int, takes_talon: bool) -> int:
    return rules.contracts[contract].rank if takes_talon else rules.contracts[contract].rank_without_talon


@compiled
def call_fault(rules: Rules, board: Board, contract: int, takes_talon: bool) -> int:
    """Judge the next call: a bid, or with `contract` NONE a pass."""
    if auction_is_over(rules, board):
        return Fault.BAD_AUCTION
    if contract == NONE:
        return Fault.BAD_AUCTION if is_opening(rules, board) and not rules.opener_may_pass else Fault.NONE
    if not takes_talon and (is_opening(rules, board) or not rules.bid_without_talon):
        return Fault.BAD_AUCTION
    if not 0 <= contract < rules.contract_count:
        return Fault.CONTRACT_NOT_ALLOWED
    return Fault.NONE if rank_of(rules, contract, takes_talon) > board.rank else Fault.BID_NOT_HIGHER


@compiled
def make_call(rules: Rules, table: Table, contract: int, takes_talon: bool, discard: int) -> None:
    board = table.board
    if contract != NONE:
        seat = board.calls % 3
        if seat != board.declarer:
            board.earlier_bid, board.overcalled_rank = board.last_bids[seat], board.rank
            board.takeovers += 1
        board.contract, board.declarer, board.last_bids[seat] = contract, seat, contract
        board.rank = rank_of(rules, contract, takes_talon)
        board.hand_game = rules.hand_game and not takes_talon
        board.bids += 1
        board.passes = 0
    elif not is_opening(rules, board):
        board.passes += 1
    board.call_contracts[board.calls] = contract
    board.call_took_talon[board.calls] = takes_talon
    table.discards[board.calls] = discard
    board.calls += 1


@inlined
def take_talon(table: Table, seat: int) -> None:
    taker = table.seats[seat]
    taker.hand |= table.talon
    taker.talons[taker.exchanges] = table.talon
    table.talon = 0


@inlined
def may_discard(rules: Rules, hand: int, cards: int) -> bool:
    return count(cards) == 2 and cards & hand & ~rules.barred_discards == cards


@inlined
def put_down(table: Table, seat: int, cards: int) -> None:
    giver, board = table.seats[seat], table.board
    giver.hand ^= cards
    giver.discarded = giver.discards[giver.exchanges] = table.talon = cards
    giver.exchanges += 1
    board.talon_from, board.exchanged[seat] = seat, board.calls + 1


@inlined
def declarer_exchanges_last(rules: Rules, board: Board) -> bool:
    """Whether the declarer takes the talon only after naming trumps."""
    return rules.one_round and board.contract != NONE and board.call_took_talon[board.declarer] == 1


@compiled
def trump_choices(rules: Rules, contract: int) -> int:
    """The suits in which a contract can be played, as bits."""
    if contract == NONE or rules.contracts[contract].no_trump:
        return 0
    if rules.contracts[contract].hearts:
        return 1 << HEARTS
    return 0b1111 & ~(1 << HEARTS) if rules.hearts_are_bid else 0b1111


@compiled
def set_trump(rules: Rules, board: Board, trump: int) -> None:
    """Fix what is played: the standing contract's parts, the trumps (or NONE) and the card order."""
    board.trump = trump
    board.trumps = 0 if trump == NONE else suit_cards(trump)
    board.order = TEN_HIGH
    if board.contract != NONE:
        contract = rules.contracts[board.contract]
        board.parts = contract.parts
        board.order = TEN_LOW if contract.no_trump else TEN_HIGH
        board.kept_seven = board.trumps & SEVENS if rules.keep_seven and has(board.parts, Part.ULTI) else 0
