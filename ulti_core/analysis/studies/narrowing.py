"""Turn a study's choice into actions: it narrows them, and the bot picks among the rest from the seat's view."""

from ulti_core.bots.club.appraisal import Appraisal, Prospect, appraise, worth_of_play
from ulti_core.bots.club.cardplay import CardScores, choices, rate_cards
from ulti_core.bots.club.discard import Shortlist, next_discard, rate_discards
from ulti_core.bots.club.traits import auction_of
from ulti_core.bots.network.brain import Brain
from ulti_core.bots.options.trials import Line
from ulti_core.bots.table import Kind, Player
from ulti_core.kernel.auction import call_fault, trump_choices
from ulti_core.kernel.cards import COUNTERS, DECK, SEVEN, either, has, holding, same_suit
from ulti_core.kernel.codes import NONE, Fault, Move, Phase
from ulti_core.kernel.dice import any_of, chance
from ulti_core.kernel.jit import Struct, compiled, inlined
from ulti_core.kernel.judging import main_parts
from ulti_core.kernel.native import clear, count, local, lowest
from ulti_core.kernel.needs import impossible_parts, trumps_of
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.tricks import legal_cards
from ulti_core.kernel.turns import action, action_fault, open_kontras, open_marriages

NAMED_PARTS = -1  # as a kontra's `parts`: the contract's main parts, whichever those are


class CardGroup(Struct):
    """A class of cards: those that belong to it if their suit is trumps, and those that do if it is not."""

    as_trumps: int
    as_side: int


class StudyChoice(Struct):
    move: int  # the `Move` that the choice ends in; NONE leaves everything to the bot
    contract: int  # of a bid, or NONE
    trump: int  # of a bid; NONE for the suit that fits it
    parts: int  # of a kontra
    first: CardGroup  # the card to play, or one of the two to put down
    second: CardGroup  # the other
    suits: int  # how many suits the two discards are of; 0 for either


@compiled
def suit_for(rules: Rules, contract: int, hand: int) -> int:
    """Pick trumps: the longest suit with the 7 or marriage that the contract needs; for NONE, just the longest."""
    suits = 0b1111 if contract == NONE else trump_choices(rules, contract)
    parts = 0 if contract == NONE else rules.contracts[contract].parts
    best, most = NONE, -1 << 20
    for suit in range(4):
        held, lacking = holding(hand, suit), count(parts & impossible_parts(hand, suit, 0))
        strength = (-lacking << 13) + (count(held) << 9 | has(held, SEVEN) << 8 | held)
        if has(suits, suit) and strength > most:
            best, most = suit, strength
    return best


@inlined
def _among(cards: CardGroup, trumps: int) -> int:
    return cards.as_trumps & trumps | cards.as_side & ~trumps


@inlined
def trump_under(rules: Rules, board: Board, choice: StudyChoice, hand: int) -> int:
    if board.parts or board.phase > Phase.TRUMP:
        return board.trump
    return suit_for(rules, choice.contract, hand) if choice.trump == NONE else choice.trump


@compiled
def _allows(rules: Rules, choice: StudyChoice, trumps: int, discard: int) -> bool:
    one = discard & -discard
    other, first, second = discard ^ one, _among(choice.first, trumps), _among(choice.second, trumps)
    suits = 1 + (other & same_suit(lowest(one)) == 0)
    in_classes = (one & first != 0 and other & second != 0) or (one & second != 0 and other & first != 0)
    return in_classes and (choice.suits == 0 or choice.suits == suits) and discard & rules.barred_discards == 0


@compiled
def _list_discards(rules: Rules, choice: StudyChoice, trumps: int, cards: int, found: Shortlist) -> int:
    """Fill `found` with the discards from these cards that the choice allows, and return how many there are."""
    found.count = 0
    while cards:
        one = cards & -cards
        others = cards = cards ^ one
        while others:
            found.keys[found.count] = one | others & -others
            found.count += _allows(rules, choice, trumps, found.keys[found.count])
            others &= others - 1
    return found.count


@inlined
def _parts_to_double(board: Board, choice: StudyChoice) -> int:
    return main_parts(board.parts) if choice.parts == NAMED_PARTS else choice.parts


@inlined
def _narrows_the_discard(choice: StudyChoice) -> bool:
    first, second = choice.first, choice.second
    return choice.suits != 0 or first.as_trumps & first.as_side & second.as_trumps & second.as_side != DECK


@compiled
def is_legal(rules: Rules, board: Board, seat: Seat, choice: StudyChoice) -> bool:
    move = choice.move
    if move == NONE or move == Move.DONE:
        return True
    if move == Move.KONTRA:
        return _parts_to_double(board, choice) & ~open_kontras(rules, board, seat.number) == 0
    if move == Move.PLAY:
        return legal_cards(rules, board, seat) & _among(choice.first, board.trumps) != 0
    if move == Move.DISCARD or _narrows_the_discard(choice):
        trumps = trumps_of(trump_under(rules, board, choice, seat.hand))
        if board.phase != Phase.DISCARD or not _list_discards(rules, choice, trumps, seat.hand, local(Shortlist)):
            return False
    if move == Move.BID and rules.bids_need_cards:
        # With twelve cards the talon is known, and it need not take an ace or a ten.
        talon = seat.hand & ~COUNTERS if count(seat.hand) == 12 else 0
        lost = impossible_parts(seat.hand, trump_under(rules, board, choice, seat.hand), talon)
        if rules.contracts[choice.contract].parts & lost:
            return False
    if move == Move.BID or move == Move.PASS:
        return call_fault(rules, board, choice.contract, move == Move.BID) == Fault.NONE
    return move == Move.DISCARD or action_fault(rules, board, seat, action(move, max(choice.contract, 0))) == Fault.NONE


@compiled
def _discard_for_bid(
    rules: Rules, brain: Brain, board: Board, player: Player, choice: StudyChoice, twelve: int, trump: int
) -> int:
    """The best allowed discard. Trumps stay if possible, or a hopeless hand would pass for one with fewer or no 7."""
    discards, appraisal, trumps = local(Shortlist), local(Appraisal), trumps_of(trump)
    if not _list_discards(rules, choice, trumps, twelve & ~trumps, discards):
        _list_discards(rules, choice, trumps, twelve, discards)
    auction, best, most = auction_of(rules, board, board.turn), 0, -1e9
    for place in range(discards.count):
        discard = discards.keys[place]
        if player.kind == Kind.RANDOM:
            worth = chance(player.dice)
        else:
            appraise(rules, brain, board, auction, Prospect(twelve ^ discard, trump, discard, False), appraisal)
            worth = worth_of_play(rules, brain, appraisal, choice.contract)
        if worth > most:
            best, most = discard, worth
    return best


@compiled
def _likeliest_discard(rules: Rules, brain: Brain, board: Board, choice: StudyChoice, twelve: int, trump: int) -> int:
    shortlist = local(Shortlist)
    rate_discards(rules, brain, board, auction_of(rules, board, board.turn), twelve, shortlist)
    discard = next_discard(shortlist)[0]
    while not _allows(rules, choice, trumps_of(trump), discard):
        discard = next_discard(shortlist)[0]
    return discard


@inlined
def _append(line: Line, move: int, argument: int) -> None:
    length = 0
    while line.actions[length] != NONE:
        length += 1
    line.actions[length], line.actions[length + 1] = action(move, argument), NONE


@compiled
def _speech(rules: Rules, board: Board, seat: Seat, parts: int, line: Line) -> None:
    """Append the marriages and these kontras to `line`. Every choice announces, so only the kontras differ."""
    forties, twenties = open_marriages(rules, board, seat)
    for marriage in range(forties + twenties):
        _append(line, Move.ANNOUNCE, 40 if marriage < forties else 20)
    while parts:
        _append(line, Move.KONTRA, lowest(parts))
        parts &= parts - 1
    _append(line, Move.DONE, 0)


@compiled
def _call(rules: Rules, brain: Brain, board: Board, hand: int, player: Player, choice: StudyChoice, line: Line) -> None:
    move, trump = choice.move, trump_under(rules, board, choice, hand)
    if count(hand) == 12:
        if board.phase == Phase.CALL:
            _append(line, Move.TAKE_TALON, 0)
        if move == Move.BID:
            discard = _discard_for_bid(rules, brain, board, player, choice, hand, trump)
        else:
            discard = _likeliest_discard(rules, brain, board, choice, hand, trump)
        _append(line, Move.DISCARD, discard)
    if move != Move.DISCARD:
        _append(line, move, max(choice.contract, 0))
    line.trump = NONE if choice.contract == NONE else trump


@compiled
def fill_line(
    rules: Rules, brain: Brain, board: Board, seat: Seat, talon: int, player: Player, choice: StudyChoice, line: Line
) -> None:
    """Fill `line` with the actions of a legal choice. Only a bid that takes the talon looks at `talon`."""
    clear(line)
    move, line.actions[0], line.trump = choice.move, NONE, NONE
    if move == NONE:
        return
    if move == Move.CONCEDE:
        _append(line, move, 0)
    elif board.phase == Phase.SPEAK:
        _speech(rules, board, seat, _parts_to_double(board, choice), line)
    elif board.phase == Phase.PLAY:
        cards = legal_cards(rules, board, seat) & _among(choice.first, board.trumps)
        if player.kind == Kind.RANDOM:
            _append(line, Move.PLAY, any_of(player.dice, cards))
        else:
            rated = either(cards & choices(rules, board, seat), cards)  # the bot rates only the highest of equal cards
            _append(line, Move.PLAY, rate_cards(rules, brain, board, seat, rated, local(CardScores)))
    else:
        takes_it = move == Move.BID and not rules.one_round
        _call(rules, brain, board, seat.hand | talon * takes_it, player, choice, line)
