"""The `club` bot: rules of thumb, weighed by the rule set's tariff."""

from ulti_core.kernel.announcements import marriages_in
from ulti_core.kernel.auction import can_be_overcalled, is_opening, trump_choices
from ulti_core.kernel.cards import ABOVE, ACES, COUNTERS, DECK, HEIGHT, SEVENS, TENS, has, same_suit, suit_cards
from ulti_core.kernel.codes import NONE, Move, Part, Phase
from ulti_core.kernel.jit import compiled
from ulti_core.kernel.native import count, lowest
from ulti_core.kernel.payment import loss
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.tricks import beaters, legal_cards
from ulti_core.kernel.turns import action, can_concede, open_kontras, open_marriages

HOPE_FROM_TALON = 0.55  # in tricks


@compiled
def _tricks(hand: int, trumps: int, order: int) -> float:
    """The tricks that a hand should take."""
    tricks, cards = 0.0, hand
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        missing, length = count(ABOVE[order, card] & ~hand), count(hand & same_suit(card))
        if has(trumps, card):
            tricks += 1.0 if missing == 0 else min(0.95, max(0.3, 0.2 * length - 0.08 * missing))
        else:
            tricks += 0.92 if missing == 0 else 0.45 if missing == 1 and length > 1 else 0.08 * (length - 2)
    return tricks


@compiled
def _betli_gaps(hand: int) -> int:
    gaps, cards = 0, hand
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        own_below = count(hand & same_suit(card) & ~ABOVE[1, card]) - 1
        gaps += max(0, HEIGHT[1, card] - 2 * own_below)
    return gaps


@compiled
def _chance(part: int, hand: int, trumps: int, tricks: float) -> float:
    forties, twenties = marriages_in(hand, trumps)
    margin = tricks - 9.6
    if part == Part.PARTI:
        margin = tricks + 3.0 * forties + 1.5 * twenties - 5.2
    elif part == Part.ULTI:
        margin = 1.3 * count(hand & trumps) + 0.45 * tricks - 8.7 if hand & trumps & SEVENS else -9.0
    elif part == Part.HUNDRED_40:
        margin = tricks - 6.5 if forties else -9.0
    elif part == Part.HUNDRED_20:
        margin = tricks - 8.2 if twenties else -9.0
    elif part in (Part.FOUR_ACES, Part.FOUR_TENS):
        margin = tricks + count(hand & (ACES if part == Part.FOUR_ACES else TENS)) - 11.5
    elif part in (Part.SCHNEIDER, Part.DOUBLE_ULTI):
        margin = tricks - 7.8
    elif part == Part.BETLI:
        margin = 0.8 - 0.7 * _betli_gaps(hand)
    elif margin > -0.6:
        margin += 0.7
    return min(0.97, max(0.0, 0.5 + 0.3 * margin))


@compiled
def _worth(rules: Rules, contract: int, hand: int, trumps: int, tricks: float) -> float:
    worth, parts = 0.0, rules.contracts[contract].parts
    while parts:
        part = lowest(parts)
        parts &= parts - 1
        made, value = _chance(part, hand, trumps, tricks), rules.contracts[contract].values[part]
        if rules.contracts[contract].face_up:
            made *= 0.7
        worth += made * value - (1 - made) * 0.5 * (loss(rules, part, value, 1) + loss(rules, part, value, 2))
    return worth


@compiled
def _discard(rules: Rules, hand: int, trumps: int, ducking: bool) -> int:
    discard = 0
    for _ in range(count(hand) - 10):
        worst, least, cards = 0, 1e9, hand & ~discard & ~rules.barred_discards
        while cards:
            card = 1 << lowest(cards)
            cards ^= card
            rest = hand ^ discard ^ card
            forties, twenties = marriages_in(rest, trumps)
            cost = -_tricks(rest, trumps, int(trumps == 0)) - (forties + twenties) * (trumps != 0)
            cost += 0.5 * count(card & COUNTERS) + 2 * count(card & trumps)
            cost = _betli_gaps(rest) if ducking else cost
            if cost < least:
                worst, least = card, cost
        discard |= worst
    return discard


@compiled
def _best_bid(rules: Rules, hand: int, above: int, only: int, hope: float) -> tuple[float, int, int, int]:
    """The worth, contract, trump and discard of the best bid above a rank, or of one given contract."""
    best = (-1e9, NONE, NONE, 0)
    for plan in range(6):
        trumps = suit_cards(plan) if plan < 4 else 0
        discard = _discard(rules, hand, trumps, plan == 5)
        tricks = _tricks(hand ^ discard, trumps, int(plan >= 4)) + hope
        for contract in range(rules.contract_count):
            terms = rules.contracts[contract]
            playable = has(trump_choices(rules, contract), plan) or (
                terms.no_trump and plan == 4 + has(terms.parts, Part.BETLI)
            )
            if playable and (contract == only or (only == NONE and terms.rank > above)):
                worth = _worth(rules, contract, hand ^ discard, trumps, tricks)
                if worth > best[0]:
                    best = (worth, contract, plan if plan < 4 else NONE, discard)
    return best


@compiled
def _doubles(board: Board, seat: Seat, part: int) -> bool:
    trumps, tricks = count(seat.hand & board.trumps), _tricks(seat.hand, board.trumps, board.order)
    if seat.number == board.declarer:
        return board.plays < 3 and _chance(part, seat.hand, board.trumps, tricks) > 0.95
    if part == Part.ULTI:
        return trumps >= 4 or seat.hand & board.trumps & SEVENS != 0
    if part == Part.DURCHMARS:
        return trumps >= 4 or seat.hand & board.trumps & ACES != 0
    return part != Part.BETLI and tricks >= (4.5 if part == Part.PARTI else 3.5)


@compiled
def _card_appeal(board: Board, seat: Seat, card: int) -> float:
    unseen = DECK & ~seat.hand & ~board.played
    height, is_trump, counts = HEIGHT[board.order, card], has(board.trumps, card), has(COUNTERS, card)
    is_master, declares = ABOVE[board.order, card] & unseen == 0, seat.number == board.declarer
    wins = not board.trick or has(beaters(board.best, board.trumps, board.order), card)
    if has(board.parts, Part.BETLI) or board.declarer == NONE:
        under = count(unseen & same_suit(card) & ~ABOVE[board.order, card])
        if not board.trick:
            return -2.0 * under - 20 * (unseen & same_suit(card) == 0) + 0.1 * height
        return -height if wins and (not declares or board.plays % 3 == 1) else height + 10.0 * (not wins)
    if not board.trick:
        if declares and is_trump and unseen & board.trumps:  # draw trumps
            return 30.0 if is_master else 12.0 - 14 * counts + 0.1 * height
        return (20.0 if is_master else 5.0 - 10 * counts - 0.2 * height) - 18 * is_trump
    declarer_has_played = (seat.number - board.declarer) % 3 <= board.plays % 3
    if not declares and declarer_has_played and board.best_seat != board.declarer:  # the partner's trick
        return 10.0 * (counts and not is_master) - height
    last = board.plays % 3 == 2 or (not declares and declarer_has_played)
    return 20.0 + 5 * counts - height if wins and (last or is_master) else -10.0 * counts - height


@compiled
def _card(rules: Rules, board: Board, seat: Seat) -> int:
    cards = legal_cards(rules, board, seat)
    cards = cards & ~(board.trumps & SEVENS) or cards  # guard the 7
    best, most = NONE, -1e9
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        appeal = _card_appeal(board, seat, card)
        if appeal > most:
            best, most = card, appeal
    return best


@compiled
def decide(rules: Rules, board: Board, seat: Seat) -> int:
    if can_concede(rules, board) and board.phase != Phase.TRUMP and board.parts != 1 << Part.PARTI:
        worth = _best_bid(rules, seat.hand, NONE, board.contract, 0.0)[0]
        if worth < -1.49 * rules.contracts[board.contract].total and not has(board.parts, Part.ULTI):
            return action(Move.CONCEDE, 0)
    if board.phase == Phase.PLAY:
        return action(Move.PLAY, _card(rules, board, seat))
    if board.phase == Phase.SPEAK:
        forties, twenties = open_marriages(rules, board, seat)
        if forties + twenties:
            return action(Move.ANNOUNCE, 40 if forties else 20)
        parts = open_kontras(rules, board, seat.number)
        for part in range(Part.HUNDRED):
            if has(parts, part) and _doubles(board, seat, part):
                return action(Move.KONTRA, part)
        return action(Move.DONE, 0)
    if board.phase == Phase.TRUMP:
        return action(Move.NAME_TRUMP, _best_bid(rules, seat.hand, NONE, board.contract, 0.0)[2])
    if board.phase == Phase.DISCARD and rules.one_round:
        return action(Move.DISCARD, _discard(rules, seat.hand, board.trumps, False))
    hope = HOPE_FROM_TALON if board.phase == Phase.CALL else 0.0
    worth, contract, _, discard = _best_bid(rules, seat.hand, board.rank, NONE, hope)
    if board.phase == Phase.DISCARD:
        return action(Move.DISCARD, discard)
    if board.phase == Phase.BID:
        passes = is_opening(rules, board) and rules.opener_may_pass and worth < -1.0
        return action(Move.PASS, 0) if passes else action(Move.BID, contract)
    last_before_ramsch = rules.ramsch and board.calls == 2 and board.contract == NONE
    if contract == NONE or seat.number == board.declarer or (worth < 0 and not last_before_ramsch):
        return action(Move.PASS, 0)
    if rules.one_round:
        return action(Move.BID, contract)
    return action(Move.TAKE_TALON if can_be_overcalled(rules, board) else Move.PASS, 0)
