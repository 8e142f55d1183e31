"""The options that a bot races at each kind of decision, with what the club bot expects of each."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from ulti_core.bots.club.appraisal import own_prospect, worth_of_standing
from ulti_core.bots.club.bidding import cards_in_play
from ulti_core.bots.club.cardplay import CardScores, choices, rate_cards
from ulti_core.bots.club.doubling import Gains, parts_to_double
from ulti_core.bots.club.offers import Offer
from ulti_core.bots.club.player import appeal_of_robbing, gain_by_conceding, weighs_conceding, weighs_robbing
from ulti_core.bots.options.certainties import safe_kontras
from ulti_core.bots.options.estimates import Candidate, find_candidates
from ulti_core.bots.options.race import SPREAD_DEALS, Race, Runner
from ulti_core.kernel.auction import can_be_overcalled
from ulti_core.kernel.cards import has
from ulti_core.kernel.codes import BID_PARTS, NONE, Move, Phase
from ulti_core.kernel.jit import Array, Struct, compiled, inlined
from ulti_core.kernel.native import clear, copy, local, lowest
from ulti_core.kernel.needs import impossible_parts, nameable_trumps
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.turns import action, next_marriage, open_kontras

# The weight of the club bot's estimates, in deals. It has trained on far more openings than anything else.
_OPENING_DEALS, _CALL_DEALS, _PLAY_DEALS = 80, 18, 16
_SPREAD, _SPREAD_BY_STAKE = 2.0, 1.3  # a guess at how far two options' scores differ in one deal
_CARD_GAP, _CARD_GAP_DAMPING = 0.05, 0.15  # turn a gap in the cards' appeal into a share of that spread
_SHARE_OF_WORTH = 0.2  # added to an overcall's estimate, since the club bot overrates its feints
_NEXT_DISCARD = 0.7  # points by which a bid's other discards fall back in the queue, so that other bids get in
_ENTERED = -1e9


class Effort(NamedTuple):
    """How hard a bot searches. The limits are counts, never time, so that a decision is repeatable."""

    price: float  # the points that one more trial must be expected to bring
    most_deals: int
    bids: int  # how many bids, each with a discard, enter a race
    discards: int  # how many discards those are chosen from
    robbing_bonus: float  # points added for taking the talon, since this bot uses it better than the trials' club bot


class _Candidates(Struct):
    items: Annotated[Sequence[Candidate], Candidate, 4096]


@compiled
def _enter(race: Race, chosen: int, estimate: float, stake: float) -> Runner:
    runner, race.count = race.runners[race.count], race.count + 1
    clear(runner)
    runner.line.actions[0], runner.line.actions[1], runner.line.trump = chosen, NONE, NONE
    runner.estimate, runner.squares = estimate, SPREAD_DEALS * _spread(stake) ** 2 / 2  # two runners' squares are added
    return runner


@inlined
def _spread(stake: float) -> float:
    return _SPREAD + _SPREAD_BY_STAKE * stake


@inlined
def _stake(rules: Rules, board: Board) -> float:
    """What the standing contract is worth against one defender, with its kontras."""
    stake = 2.0 if board.contract == NONE else 0.0
    for part in range(0 if board.contract == NONE else BID_PARTS):
        levels = board.levels[part]
        stake += rules.contracts[board.contract].values[part] * (1 << max(levels[0], levels[1], levels[2]))
    return stake


@inlined
def _is_ruled_out(rules: Rules, cards: int, offer: Offer) -> bool:
    if offer.contract == NONE or not offer.discard:
        return False
    lost = impossible_parts(cards ^ offer.discard, offer.trump, offer.discard)
    return rules.contracts[offer.contract].parts & lost != 0


@compiled
def _enter_bids(rules: Rules, brains: Array, board: Board, seat: Seat, seed: int, effort: Effort, race: Race) -> None:
    """Enter the most promising bids. One with a part that the cards rule out enters only if it is the best."""
    found, cards = local(_Candidates).items, cards_in_play(board, seat)
    length = find_candidates(rules, brains, board, seat, seed, effort.discards, found)  # type: ignore[arg-type]
    for place in range(length):
        candidate = found[place]
        candidate.appeal += _SHARE_OF_WORTH * candidate.offer.worth if board.calls else 0.0
        candidate.offer.value = candidate.appeal  # from here on, `appeal` only orders the queue
    while race.count < effort.bids:
        best = found[0]
        for place in range(1, length):
            best = found[place] if found[place].appeal > best.appeal else best
        if best.appeal < _ENTERED / 2:
            return
        offer = best.offer
        contract = board.contract if offer.contract == NONE else offer.contract
        stake = max(abs(offer.best_worth) / 2, 0 if contract == NONE else rules.contracts[contract].total)
        line = _enter(race, NONE, offer.value, stake).line
        copy(line, best.line)
        line.trump = NONE  # trumps are named later, so bids that differ only in trumps are one option
        for place in range(length):
            other = found[place].offer
            if other.contract == offer.contract and other.takes_talon == offer.takes_talon:
                found[place].appeal += _ENTERED if other.discard == offer.discard else -_NEXT_DISCARD
            if race.count == 1 and _is_ruled_out(rules, cards, other):
                found[place].appeal = _ENTERED


@compiled
def _enter_speech(race: Race, parts: int, estimate: float, stake: float) -> None:
    actions, step = _enter(race, NONE, estimate, stake).line.actions, 0
    while parts:
        actions[step], step = action(Move.KONTRA, lowest(parts)), step + 1
        parts &= parts - 1
    actions[step], actions[step + 1] = action(Move.DONE, 0), NONE


@compiled
def _enter_speeches(rules: Rules, brains: Array, board: Board, seat: Seat, seed: int, race: Race) -> None:
    """Enter the club bot's set of kontras, and each set that differs from it by one part."""
    gains, stake = local(Gains), _stake(rules, board)
    parts = open_kontras(rules, board, seat.number) & safe_kontras(rules, board, seat)
    wanted = parts_to_double(rules, brains[0], board, seat, seed, parts, gains) if parts else 0
    _enter_speech(race, wanted, 0.0, stake)
    for part in range(BID_PARTS):
        if has(parts, part):
            _enter_speech(race, wanted ^ 1 << part, -abs(gains.by_part[part]), stake)


@compiled
def _enter_cards(rules: Rules, brains: Array, board: Board, seat: Seat, bonuses: CardScores, race: Race) -> None:
    cards, appeal, stake = choices(rules, board, seat), local(CardScores), _stake(rules, board)
    top = rate_cards(rules, brains[0], board, seat, cards, appeal)
    for card in range(32):
        if has(cards, card):
            gap = appeal.by_card[top] - appeal.by_card[card]
            estimate = -_CARD_GAP * _spread(stake) * gap / (1 + _CARD_GAP_DAMPING * gap)
            _enter(race, action(Move.PLAY, card), estimate, stake).bonus = bonuses.by_card[card]


@compiled
def enter_options(
    rules: Rules, brains: Array, board: Board, seat: Seat, seed: int, effort: Effort, bonuses: CardScores, race: Race
) -> None:
    """Start a race with the options of this decision. `bonuses` are points added to each card's mean score."""
    brain, stake = brains[0], _stake(rules, board)
    marriage = next_marriage(rules, board, seat) if board.phase == Phase.SPEAK else NONE
    race.count = race.deals = 0
    race.prior_deals = _PLAY_DEALS if board.phase == Phase.PLAY else _CALL_DEALS if board.calls else _OPENING_DEALS
    if weighs_robbing(rules, board, seat):
        _enter(race, action(Move.PASS, 0), 0.0, stake)
        if can_be_overcalled(rules, board):
            gain = appeal_of_robbing(rules, brain, board, seat, seed)
            _enter(race, action(Move.TAKE_TALON, 0), gain, stake).bonus = effort.robbing_bonus
    elif board.phase < Phase.TRUMP:
        _enter_bids(rules, brains, board, seat, seed, effort, race)
    elif board.phase == Phase.TRUMP:
        for trump in range(4):
            if has(nameable_trumps(rules, board, seat), trump):
                worth = worth_of_standing(rules, brain, board, own_prospect(rules, board, seat, trump))
                _enter(race, action(Move.NAME_TRUMP, trump), worth, stake)
    elif board.phase == Phase.PLAY:
        _enter_cards(rules, brains, board, seat, bonuses, race)
    elif marriage != NONE:
        _enter(race, marriage, 0.0, stake)
    else:
        _enter_speeches(rules, brains, board, seat, seed, race)
    if weighs_conceding(rules, board):
        _enter(race, action(Move.CONCEDE, 0), gain_by_conceding(rules, brain, board, seat), stake)
