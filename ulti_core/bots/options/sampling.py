"""Deal the hidden cards so that they fit all that one seat knows, and as the calls and plays make likely.

What is certain is a constraint. The rest is weighed by a random walk (Metropolis) that exchanges two cards at a time.
"""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.bots.club.cardplay import CardScores, choices, rate_cards
from ulti_core.bots.network.brain import Brain, Features, output, rough_exp, row_of, summed
from ulti_core.bots.network.lanes import PackedRow, load, plus, store
from ulti_core.bots.network.layout import Tells
from ulti_core.bots.options.knowledge import TALON, Knowledge, Placing, exchange_two, try_to_deal, work_out
from ulti_core.bots.options.motives import Moments, contract_fit, kontra_fit, recall_kontras
from ulti_core.bots.options.tells import conduct_features, tell_features
from ulti_core.kernel.announcements import countable_marriages, may_announce
from ulti_core.kernel.cards import COUNTERS, either, has
from ulti_core.kernel.codes import NONE, Part, Phase
from ulti_core.kernel.dice import Dice, any_of, chance, roll, seed_dice
from ulti_core.kernel.jit import Array, Floats, Ints, Struct, compiled, entry, inlined
from ulti_core.kernel.native import copy, count, local, lowest
from ulti_core.kernel.needs import known_talon
from ulti_core.kernel.position import play_again, rewind
from ulti_core.kernel.state import Board, Rules, Seat, Table

IMPOSSIBLE = -1000.0  # as a log-likelihood
_WITHHELD_MARRIAGE, _TRUMP_PUT_DOWN = -6.0, -1.5
_SETTLING = 8  # steps for each hidden card
_STEPS, _STRIDES = 4, 3
_RESTART = 24  # the walk starts afresh after this many samples
_MOST_DEAD_ENDS = 20_000
_SURPRISE = 0.15  # how often a seat is thought to play any card at all


class World(Struct):
    """One way in which the cards may lie."""

    hands: Annotated[Ints, int, 3]
    discarded: Annotated[Ints, int, 3]  # what each seat remembers putting down
    talon: int
    luck: int  # the seed of the bots that play this world out


class _Step(Struct):
    """A state of the random walk."""

    placing: Placing
    fits: Annotated[Floats, float, 3]  # the log-likelihood of each seat's calls
    motives: Annotated[Floats, float, 3]  # that of its contract or its kontras; see `motives`


class Sampler(Struct):
    table: Table
    dice: Dice
    drawn: int
    play_fit: float
    observer: int
    known: Knowledge
    now: _Step
    trust_in_calls: float
    trust_in_plays: float
    conduct: Annotated[Sequence[PackedRow], PackedRow, 3]
    first_rows: Annotated[Ints, int, 3]
    moments: Moments


@compiled
def set_table(board: Board, seat: Seat, table: Table) -> None:
    """Set up a table from a seat's view, all but the hidden cards."""
    copy(table.board, board)
    for other in range(3):
        table.seats[other].number, table.seats[other].exchanges, table.seats[other].discarded = other, 0, 0
    copy(table.seats[seat.number], seat)


@inlined
def lay_world(world: World, table: Table) -> None:
    table.talon = world.talon
    for seat in range(3):
        table.seats[seat].hand, table.seats[seat].discarded = world.hands[seat], world.discarded[seat]
        table.first_hands[seat] = world.hands[seat] | table.board.spent[seat]


@inlined
def marriage_fit(rules: Rules, board: Board, seat: int, hand: int) -> float:
    if board.phase < Phase.SPEAK:
        return 0.0
    forties, twenties = countable_marriages(rules, board, seat, hand)
    if forties < board.forties[seat] or twenties < board.twenties[seat]:
        return IMPOSSIBLE
    unsaid = forties + twenties - board.forties[seat] - board.twenties[seat]
    # Marriages that count unannounced are on the board from the start, so none of those can be missing.
    is_certain = rules.marriages_automatic or not may_announce(rules, board, seat)
    return unsaid * (IMPOSSIBLE if is_certain else _WITHHELD_MARRIAGE * has(board.has_spoken, seat))


@inlined
def placed_features(
    rules: Rules, board: Board, known: Knowledge, placing: Placing, seat: int, features: Features
) -> None:
    hand, talon = placing.places[seat] | board.spent[seat], placing.places[TALON] * (board.talon_from == seat)
    tell_features(rules, board, hand, talon, known.exchanges[seat], features)


@compiled
def _call_fit(sampler: Sampler, rules: Rules, brain: Brain, seat: int) -> float:
    """The log-likelihood of what a seat said, given the cards that it has in the sample."""
    board, features = sampler.table.board, local(Features)
    if seat == sampler.observer or board.calls <= seat:
        return 0.0
    features.first_row, features.count = sampler.first_rows[seat], 0
    placed_features(rules, board, sampler.known, sampler.now.placing, seat, features)
    told = output(brain, plus(load(sampler.conduct[seat]), summed(brain, features)), row_of(features, Tells.fit))
    hand = sampler.now.placing.places[seat] | board.spent[seat]
    return marriage_fit(rules, board, seat, hand) + sampler.trust_in_calls * told


@inlined
def _motive_fit(sampler: Sampler, rules: Rules, brain: Brain, seat: int) -> float:
    board, places = sampler.table.board, sampler.now.placing.places
    if seat == sampler.observer or board.declarer == NONE:
        return 0.0
    cards, talon = places[seat] | board.spent[seat], places[TALON] * (board.talon_from == seat)
    if seat == board.declarer:
        # Doubting a person's bid must not make it likelier that they put down the trumps for it.
        needs_trumps = 0 < sampler.trust_in_calls < 1 and board.parts != 1 << Part.PARTI
        fit = _TRUMP_PUT_DOWN * count(talon & board.trumps) * needs_trumps
        talon = talon or sampler.known.exchanges[seat].from_it
        return fit + sampler.trust_in_calls * contract_fit(rules, brain, board, cards, talon)
    return sampler.trust_in_calls * kontra_fit(rules, brain, board, sampler.moments, seat, cards)


@compiled
def _walk(sampler: Sampler, rules: Rules, brain: Brain, dice: Dice, steps: int) -> None:
    board, now, before = sampler.table.board, sampler.now, local(_Step)
    for _ in range(steps):
        copy(before, now)
        changed, change = exchange_two(sampler.known, dice, now.placing), 0.0
        changed |= int(has(changed, TALON) and board.talon_from != NONE) << max(board.talon_from, 0)
        for seat in range(3):
            if has(changed, seat):
                now.fits[seat] = _call_fit(sampler, rules, brain, seat)
                change += now.fits[seat] - before.fits[seat]
        # The motives cost more to compute, so they are tested only on steps that the calls accept.
        is_taken, change = change > IMPOSSIBLE / 2 and chance(dice) < rough_exp(change), 0.0
        for seat in range(3 * is_taken):
            if has(changed, seat):
                now.motives[seat] = _motive_fit(sampler, rules, brain, seat)
                change += now.motives[seat] - before.motives[seat]
        if not is_taken or (change < 0 and chance(dice) >= rough_exp(change)):
            copy(now, before)


@compiled
def _describe(sampler: Sampler, world: World) -> None:
    board, own, places = sampler.table.board, sampler.table.seats[sampler.observer], sampler.now.placing.places
    world.talon = places[TALON] | known_talon(board, own) & ~own.hand
    for seat in range(3):
        world.hands[seat] = places[seat]
        world.discarded[seat] = sampler.known.exchanges[seat].from_it or world.talon * (board.talon_from == seat)
    world.hands[own.number], world.discarded[own.number] = own.hand, own.discarded


@compiled
def _invent_memories(board: Board, observer: int, dice: Dice, world: World) -> None:
    """Make up the discards that the observer did not see: mostly small cards, from where the talon went next."""
    for seat in range(3):
        if seat == observer or world.discarded[seat] or not board.exchanged[seat]:
            continue
        cards = world.talon
        for other in range(3):
            if other != observer and board.exchanged[other] > board.exchanged[seat]:
                cards |= world.hands[other] | board.spent[other]
        for _ in range(2 * (count(cards) >= 2)):
            card = 1 << any_of(dice, either(cards & (world.talon if roll(dice, 3) == 0 else ~COUNTERS), cards))
            world.discarded[seat] |= card
            cards ^= card


@compiled
def _play_fit(sampler: Sampler, rules: Rules, brain: Brain, least: float) -> float:
    """The likelihood of the others' plays, given the sample's hands. Returns 0 early if it falls below `least`."""
    board, fit, trust = sampler.table.board, 1.0, sampler.trust_in_plays
    if board.plays == 0:
        return fit
    past, world, appeal = local(Table), local(World), local(CardScores)
    _describe(sampler, world)
    copy(past, sampler.table)
    lay_world(world, past)
    rewind(rules, past)
    for play in range(board.plays):
        card, seat = board.cards[play], past.seats[past.board.turn]
        cards = choices(rules, past.board, seat) if seat.number != sampler.observer else 0
        if cards & cards - 1:
            top = rate_cards(rules, brain, past.board, seat, cards, appeal)
            whole, rest = 0.0, cards
            while rest:
                whole += rough_exp(trust * (appeal.by_card[lowest(rest)] - appeal.by_card[top]))
                rest &= rest - 1
            stand_in = lowest(either(cards & -(1 << card), cards))  # of equal cards only the highest is rated
            share = rough_exp(trust * (appeal.by_card[stand_in] - appeal.by_card[top])) / whole
            fit *= (1 - _SURPRISE) * share + _SURPRISE / count(cards)
            if fit < least:
                return 0.0
        play_again(rules, past, card)
    return fit


@compiled
def _restart(sampler: Sampler, rules: Rules, brain: Brain, dice: Dice) -> bool:
    now = sampler.now
    for _ in range(_MOST_DEAD_ENDS):
        if try_to_deal(sampler.table.board, sampler.known, dice, now.placing):
            for seat in range(3):
                now.fits[seat] = _call_fit(sampler, rules, brain, seat)
                now.motives[seat] = _motive_fit(sampler, rules, brain, seat)
            steps = _SETTLING * count(sampler.known.hidden) if sampler.table.board.calls else 0
            _walk(sampler, rules, brain, dice, steps)
            if now.fits[0] + now.fits[1] + now.fits[2] > IMPOSSIBLE / 2:
                return True
    return False


@compiled
def begin_sampling(
    sampler: Sampler, rules: Rules, brain: Brain, board: Board, seat: Seat, trust: tuple[float, float], seed: int
) -> None:
    """Set up a sampler for a seat's view. `trust` is how far to believe the others' calls, and their plays."""
    features = local(Features)
    seed_dice(sampler.dice, seed, 0, 0)
    set_table(board, seat, sampler.table)
    work_out(rules, board, seat, sampler.known)
    sampler.observer, sampler.trust_in_calls, sampler.trust_in_plays = seat.number, trust[0], trust[1]
    sampler.drawn = 0
    recall_kontras(rules, sampler.table, sampler.moments)
    for other in range(3):
        conduct_features(rules, board, other, features)
        store(sampler.conduct[other], summed(brain, features))
        sampler.first_rows[other] = features.first_row


@compiled
def next_world(sampler: Sampler, rules: Rules, brain: Brain, world: World) -> bool:
    """Draw the next sample into `world`. Returns False if no deal fits."""
    board, dice, before = sampler.table.board, sampler.dice, local(_Step)
    is_fresh = sampler.drawn % _RESTART == 0 or board.calls == 0
    if is_fresh:
        if not _restart(sampler, rules, brain, dice):
            return False
        sampler.play_fit = _play_fit(sampler, rules, brain, 0.0)
    # The plays are costly to weigh, so they accept or reject several steps at a time.
    for _ in range(_STRIDES * (3 if is_fresh else 1) * (board.calls > 0)):
        copy(before, sampler.now)
        _walk(sampler, rules, brain, dice, _STEPS * (1 if board.plays > 6 else 2))
        least, now, was = chance(dice) * sampler.play_fit, sampler.now.placing.places, before.placing.places
        has_moved = now[0] != was[0] or now[1] != was[1] or now[2] != was[2]
        fit = _play_fit(sampler, rules, brain, least) if has_moved else sampler.play_fit
        if fit > least:
            sampler.play_fit = fit
        else:
            copy(sampler.now, before)
    _describe(sampler, world)
    world.luck, sampler.drawn = roll(dice, 1 << 30), sampler.drawn + 1
    _invent_memories(board, sampler.observer, dice, world)
    return True


@entry
def draw_worlds(
    rules: Rules, brains: Array, board: Board, seat: Seat, trust: tuple[float, float], seed: int, worlds: Array
) -> bool:
    """Fill `worlds` with samples. Returns False if no deal fits."""
    sampler, number = local(Sampler), 0
    begin_sampling(sampler, rules, brains[0], board, seat, trust, seed)
    while number < len(worlds) and next_world(sampler, rules, brains[0], worlds[number]):
        number += 1
    return number == len(worlds)
