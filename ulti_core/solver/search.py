"""Search, a trick at a time, whether the declarer reaches a goal. Seat 0 is the declarer, then come 1 and 2.

Cards are renumbered as they go: when one leaves, the lower cards of equal worth move up. So cards
that touch are neighbouring bits, and positions that differ only in spent ranks are one position.
"""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.kernel.cards import ACES, DECK, SEVENS, TEN_HIGH, TENS, card_points, either, has, next_seat
from ulti_core.kernel.jit import Ints, Struct, compiled, inlined, recursive
from ulti_core.kernel.native import count, highest, lowest, pick
from ulti_core.kernel.tricks import beaters, keeping, replies
from ulti_core.solver.goal import NEVER, Goal, mix
from ulti_core.solver.ordering import Hands, next_lead, next_reply
from ulti_core.solver.payoffs import Fate, Mark
from ulti_core.solver.proofs import (
    ducks_everything,
    quick_counters,
    safe_trumps,
    takes_everything,
    trumps_last_trick,
    ulti_is_lost,
)

MEMORY_BITS = 15


class Memo(Struct):
    """A transposition table entry: the points in hand with which the declarer is known to fail and to succeed."""

    cards: int
    context: int
    fails_with: Annotated[int, "i2"]
    succeeds_with: Annotated[int, "i2"]
    lead: Annotated[int, "i4"]  # the last lead that worked for the leader, as a mask


class Search(Struct):
    goal: Goal
    trumps: int
    kept_seven: int
    must_beat: int  # DECK or 0
    full_count: bool
    last_trick: int  # the points for winning the last trick
    touching: int  # the cards that are worth the same as the next higher one
    slack: Annotated[Ints, int, 32]  # for each card, the cards that move up when it leaves
    given: Annotated[Ints, int, 3]  # the fixed cards of the first trick, in playing order; 0 for a free choice
    first_size: int  # the number of cards in each hand at that trick
    epoch: int  # changing it forgets all earlier searches
    nodes: int
    memory: Annotated[Sequence[Memo], Memo, 1 << MEMORY_BITS]


@inlined
def _distinct(search: Search, cards: int) -> int:
    """Keep one card of each run of interchangeable cards."""
    return cards & ~(cards >> 1 & search.touching)


@inlined
def _playable(search: Search, hands: Hands, seat: int, led: int, winning: int) -> int:
    cards = replies(hands[seat], led, search.trumps, winning & search.must_beat)
    return _distinct(search, keeping(cards, pick(seat == 0, search.kept_seven, 0)))


@inlined
def _planes(hands: Hands) -> int:
    """Pack three hands into 64 bits: one defender in each half, and the declarer in both."""
    return (hands[0] | hands[1]) << 32 | hands[0] | hands[2]


@inlined
def _without(search: Search, hands: Hands, trick: int) -> Hands:
    planes = _planes(hands) & ~(trick << 32 | trick)
    for _ in range(3):
        moving = search.slack[lowest(trick)]
        planes += planes & moving  # doubling a bit moves it up
        trick &= trick - 1
    first, second = planes >> 32 & DECK, planes & DECK
    return first & second, first & ~second, second & ~first


@inlined
def marks_of(trick: int, won: bool) -> int:
    marks = Mark.WON_TRICK | Mark.WON_ACE * (trick & ACES != 0) | Mark.WON_TEN * (trick & TENS != 0)
    return pick(won, marks, marks << 1)


@inlined
def _marks_after(search: Search, hands: Hands, marks: int, trick: int, won: bool) -> int:
    marks |= marks_of(trick, won)
    if search.goal.marks & Mark.TRUMPED_HOME:
        left, trumped = count(hands[0]), won and trick & hands[0] & search.trumps != 0
        on_course = trumped and (left == 2 or (left == 1 and marks & Mark.TRUMPED_HOME != 0))
        marks = marks & ~Mark.TRUMPED_HOME | Mark.TRUMPED_HOME * on_course
    return marks & search.goal.marks


@inlined
def _last_trick(search: Search, hands: Hands, leader: int, marks: int, points: int) -> bool:
    trick, best = hands[0] | hands[1] | hands[2], lowest(hands[leader])
    higher = trick & beaters(best, search.trumps, TEN_HIGH)
    best = pick(higher != 0, highest(either(higher & search.trumps, higher)), best)
    won, seven = has(hands[0], best), trick & search.trumps & SEVENS
    fate = Fate.FALLS_EARLY if not seven else Fate.WINS_LAST if has(seven, best) else Fate.LOSES_LAST
    points += won * (card_points(trick, search.full_count) + search.last_trick)
    return points >= search.goal.needs[_marks_after(search, hands, marks, trick, won)][fate]


@inlined
def _at_a_glance(search: Search, hands: Hands, leader: int, marks: int, points: int) -> int:
    """1 or 0 if the answer is certain without playing on, else -1."""
    goal, live = search.goal, hands[0] | hands[1] | hands[2]
    ours, theirs = safe_trumps(hands, search.trumps)
    if ours:
        marks |= marks_of(ours, True) & goal.marks
    if theirs:
        marks |= marks_of(theirs, False) & goal.marks
    takes_all = False
    if leader == 0 and goal.marks & ~marks & Mark.LOST_TRICK:
        takes_all = takes_everything(hands, search.trumps)
        marks |= pick(takes_all, 0, Mark.LOST_TRICK)
    least, most = goal.least[marks][Fate.FALLS_EARLY], goal.most[marks][Fate.FALLS_EARLY]
    seven = live & search.trumps & SEVENS
    if seven and goal.seven_matters:
        least = min(least, goal.least[marks][Fate.LOSES_LAST])
        most = max(most, goal.most[marks][Fate.LOSES_LAST])
        if (
            seven & hands[0]
            and goal.most[marks][Fate.WINS_LAST] < most
            and trumps_last_trick(hands, leader, search.trumps)
        ):
            most = goal.most[marks][Fate.WINS_LAST]
        if not (seven & hands[0] and ulti_is_lost(hands, search.trumps)):
            least = min(least, goal.least[marks][Fate.WINS_LAST])
            most = max(most, goal.most[marks][Fate.WINS_LAST])
    if goal.marks & ~marks & Mark.WON_TRICK and not search.trumps and leader and ducks_everything(hands):
        return int(points >= goal.needs[goal.marks & ~Mark.WON_TRICK][Fate.FALLS_EARLY])
    if points + card_points(ours, search.full_count) >= most:
        return 1
    if points + card_points(live ^ theirs, search.full_count) + search.last_trick < least:
        return 0
    if goal.points_matter:
        quick = quick_counters(hands, leader, search.trumps)
        if leader:
            if points + card_points(live ^ theirs ^ quick, search.full_count) + search.last_trick < least:
                return 0
            quick = 0
        sure = points + card_points(ours | quick, search.full_count)
        if sure >= most or (
            sure + search.last_trick >= most and ours and trumps_last_trick(hands, leader, search.trumps)
        ):
            return 1
    if takes_all and not goal.marks & Mark.TRUMPED_HOME:
        needs = goal.needs[(marks | marks_of(live, True)) & goal.marks]
        need = needs[Fate.WINS_LAST] if seven & hands[0] else max(needs[Fate.FALLS_EARLY], needs[Fate.LOSES_LAST])
        if points + card_points(live, search.full_count) + search.last_trick >= need:
            return 1
    return -1


@recursive
def reaches(search: Search, hands: Hands, leader: int, marks: int, points: int) -> bool:
    """Whether the declarer reaches the goal from the start of a trick."""
    if hands[0] & hands[0] - 1 == 0:
        return _last_trick(search, hands, leader, marks, points)
    goal, trumps, cards = search.goal, search.trumps, _planes(hands)
    context, standing = goal.shape + (marks << 2 | leader), (points - goal.base) * goal.points_matter
    memo = search.memory[mix(cards, context) >> 64 - MEMORY_BITS & (1 << MEMORY_BITS) - 1]
    fails_with, succeeds_with, hint = -NEVER, NEVER, 0
    is_first = count(hands[0]) == search.first_size and search.given[0] != 0
    if not is_first:
        answer = _at_a_glance(search, hands, leader, marks, points)
        if answer >= 0:
            return answer == 1
        if memo.cards == cards and memo.context == context + (search.epoch << 10):
            fails_with, succeeds_with, hint = memo.fails_with, memo.succeeds_with, memo.lead & DECK
            if standing <= fails_with or standing >= succeeds_with:
                return standing >= succeeds_with
    search.nodes += 1

    second = next_seat(leader)
    third = next_seat(second)
    leads = _distinct(search, keeping(hands[leader], pick(leader == 0, search.kept_seven, 0)))
    leads = _given(search, is_first, leads, 0)
    # Each seat tries cards until one gives the answer that its side wants.
    reached, led = leader != 0, 0
    while leads and reached != (leader == 0):
        led = lowest(hint) if hint & leads else next_lead(goal, hands, trumps, leader, leads)
        leads ^= 1 << led
        over_led = beaters(led, trumps, TEN_HIGH)
        seconds = _given(search, is_first, _playable(search, hands, second, led, over_led), 1)
        reached = second != 0
        while seconds and reached != (second == 0):
            reply = next_reply(goal, hands, trumps, second, seconds, led, over_led, leader, hands[third])
            seconds ^= 1 << reply
            ahead = pick(has(over_led, reply), second, leader)
            over_best = beaters(pick(has(over_led, reply), reply, led), trumps, TEN_HIGH)
            thirds = _given(search, is_first, _playable(search, hands, third, led, over_best), 2)
            reached = third != 0
            while thirds and reached != (third == 0):
                last = next_reply(goal, hands, trumps, third, thirds, led, over_best, ahead, 0)
                thirds ^= 1 << last
                winner, trick = pick(has(over_best, last), third, ahead), 1 << led | 1 << reply | 1 << last
                gain = card_points(trick, search.full_count) * (winner == 0)
                new_marks = _marks_after(search, hands, marks, trick, winner == 0)
                reached = reaches(search, _without(search, hands, trick), winner, new_marks, points + gain)

    if not is_first:
        memo.cards, memo.context = cards, context + (search.epoch << 10)
        memo.lead = 1 << led if reached == (leader == 0) else hint
        memo.fails_with, memo.succeeds_with = (fails_with, standing) if reached else (standing, succeeds_with)
    return reached


@inlined
def _given(search: Search, is_first: bool, cards: int, place: int) -> int:
    return search.given[place] if is_first and search.given[place] else cards


@compiled
def set_equals(search: Search) -> None:
    """Work out which cards are interchangeable for the goal. A suit's bits are ordered by trick-taking power."""
    goal = search.goal
    search.touching = DECK & ~ACES
    if goal.points_matter:
        for card in range(31):
            if card_points(1 << card, search.full_count) != card_points(2 << card, search.full_count):
                search.touching &= ~(1 << card)
    if goal.marks & (Mark.WON_ACE | Mark.LOST_ACE | Mark.WON_TEN | Mark.LOST_TEN):
        search.touching &= ~(TENS | TENS >> 1)
    if goal.seven_matters or search.kept_seven:
        search.touching &= ~(search.trumps & SEVENS)
    below = 0
    for card in range(32):
        search.slack[card] = below << 32 | below
        below = below | 1 << card if has(search.touching, card) else 0
