"""The discard and the bid, chosen together."""

from ulti_core.bots.club.discard import Shortlist, next_discard, rate_discards
from ulti_core.bots.club.facts import can_keep_all_winners
from ulti_core.bots.club.mixing import key_of, noise
from ulti_core.bots.club.offers import Offer, Offers, list_offers
from ulti_core.bots.club.traits import auction_of
from ulti_core.bots.network.brain import Brain
from ulti_core.kernel.codes import NONE, Part, Phase
from ulti_core.kernel.dice import stirred
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.native import copy, count, local
from ulti_core.kernel.needs import known_talon
from ulti_core.kernel.state import Board, Rules, Seat

_DISCARDS = 3  # the most discards for which the bids are valued
_MERIT_MARGIN = 1.5  # a discard whose merit is this far behind the best one's is skipped
_MIXING, _MIXING_BY_VALUE = 0.1, 0.03  # the noise on a bid's value, in points: fixed, and per point of its price
_MISJUDGING, _MISJUDGED_UP_TO = 1.45, 6  # more noise at sloppiness 1: a multiple of the price, capped at this price


@inlined
def cards_in_play(board: Board, seat: Seat) -> int:
    """The seat's hand, with the talon if that is its own."""
    return seat.hand if count(seat.hand) == 12 else seat.hand | known_talon(board, seat)


@inlined
def is_earnest(rules: Rules, cards: int) -> bool:
    """Whether twelve cards can take every trick. If so the bot never feints, and it values every discard."""
    return count(cards) == 12 and not rules.one_round and can_keep_all_winners(cards)


@inlined
def appeal_of(rules: Rules, offer: Offer, key: int, earnest: bool) -> float:
    luck = noise(key, offer.discard << 8 | (offer.contract + 1) << 1 | offer.takes_talon)
    if offer.contract == NONE:
        return offer.value
    mixing = _MIXING + _MIXING_BY_VALUE * rules.contracts[offer.contract].total
    return (offer.worth if earnest else offer.value) + mixing * luck


@inlined
def _misjudgement(rules: Rules, offer: Offer, key: int) -> float:
    """By how many points a sloppy player overrates a contract. It stays the same while the cards do."""
    if offer.contract == NONE or rules.contracts[offer.contract].face_up:  # few lay their cards down on a hunch
        return 0.0
    terms = rules.contracts[offer.contract]
    stake = min(terms.total, _MISJUDGED_UP_TO) / (1 + terms.no_trump)  # a bad betli is easier to see
    return _MISJUDGING * stake * (noise(key, offer.contract) - noise(~key, offer.contract))


@compiled
def choose_offer(
    rules: Rules, brain: Brain, board: Board, seat: Seat, seed: int, sloppiness: float, best: Offer
) -> None:
    offers, shortlist, cards = local(Offers), local(Shortlist), cards_in_play(board, seat)
    auction, key, earnest = auction_of(rules, board, seat.number), key_of(seed, board, cards), is_earnest(rules, cards)
    discard, first_merit, looks, shortlist.count = known_talon(board, seat), -1e9, 0, 0
    if board.phase == Phase.DISCARD:
        rate_discards(rules, brain, board, auction, cards, shortlist)
        discard, first_merit = next_discard(shortlist)
    best.contract, best.discard, most = NONE, discard, -1e9
    while True:
        list_offers(rules, brain, board, seat, auction, discard, False, offers)
        for place in range(offers.count):
            appeal = appeal_of(rules, offers.items[place], key, earnest)
            if sloppiness:
                appeal += sloppiness * _misjudgement(rules, offers.items[place], stirred(seed, cards))
            if appeal > most:
                most = appeal
                copy(best, offers.items[place])
        if looks == 0 and _thinks_again(rules, board, seat, best):
            rate_discards(rules, brain, board, auction, cards, shortlist)
        discard, merit = next_discard(shortlist)
        first_merit, looks = max(first_merit, merit), looks + 1
        if discard == 0 or (not earnest and (looks == _DISCARDS or merit < first_merit - _MERIT_MARGIN)):
            return


@inlined
def _thinks_again(rules: Rules, board: Board, seat: Seat, best: Offer) -> bool:
    """Whether a seat whose own discard is the talon should weigh other discards: only if it may have feinted."""
    if board.phase != Phase.CALL or board.talon_from != seat.number:
        return False
    return (
        best.contract != NONE
        or board.declarer != seat.number
        or rules.contracts[board.contract].parts == 1 << Part.PARTI
    )
