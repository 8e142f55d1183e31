"""Which choices are fit to be advised. A bid must be one that the seat could be left to play, or a way out."""

from math import inf

from ulti_core.analysis.coach.choices import Choice
from ulti_core.bots.club.offers import may_pass
from ulti_core.bots.club.player import weighs_robbing
from ulti_core.bots.options.menu import sure_bid_of
from ulti_core.game.position import Position
from ulti_core.kernel.codes import NONE, Phase

# Each limit is given in points, and as a share of the figure that it is measured from.
_LOSING_MARGIN, _LOSING_SHARE = 3.0, 0.25  # how much more a bid may be expected to lose than the best bid does
_REACH, _REACH_SHARE = 8.0, 0.7  # how far its estimate may be behind the club bot's favourite


def advisable(position: Position, choices: list[Choice]) -> list[Choice]:
    rules, board, seat = position
    bids, others = [each for each in choices if each.is_bid], [each for each in choices if not each.is_bid]
    if board.phase >= Phase.TRUMP or not bids:
        return choices
    bids = _possible(position, _not_below_a_sure_one(position, bids))
    if weighs_robbing(rules.kernel, board, seat):
        return others + [each for each in bids if each.worth > 0]
    bids = _without_bluffs(bids)
    favourite = max((each.prior for each in (*others, *bids)), default=0.0)
    floor = favourite - max(_REACH, _REACH_SHARE * abs(favourite))
    return others + ([each for each in bids if each.prior >= floor] or bids[:1])


def _not_below_a_sure_one(position: Position, bids: list[Choice]) -> list[Choice]:
    """Drop bids below one that cannot lose a trick: such a hand need not feint or hide, and nobody will double."""
    ladder, sure = position.rules.ladder, sure_bid_of(position).contract
    if sure == NONE:
        return bids
    dear = [each for each in bids if ladder[each.contract].total >= ladder[sure].total]
    dear = [each for each in dear if ladder[each.contract].bid.face_up or not ladder[sure].bid.face_up]
    is_kept = any(each.worth > ladder[sure].total for each in dear)  # a given discard may have spoilt the hand
    return dear if is_kept else bids


def _possible(position: Position, bids: list[Choice]) -> list[Choice]:
    """Drop bids with a part that the cards rule out, unless a robber's others all lose or an opener has no other."""
    rules, board, _ = position
    sound = [each for each in bids if not each.ruled_out]
    all_lose = max((each.worth for each in sound), default=-inf) < 0
    return bids if all_lose and not may_pass(rules.kernel, board) and (board.calls > 0 or not sound) else sound


def _without_bluffs(bids: list[Choice]) -> list[Choice]:
    """Drop bids that are expected to lose much more than the best one. A bare parti as the lowest bid is kept."""
    least_loss = max(0.0, -max((each.worth for each in bids), default=0.0))
    floor = -least_loss - _LOSING_MARGIN - _LOSING_SHARE * least_loss
    lowest = min((each.contract for each in bids), default=NONE)
    return [each for each in bids if each.worth >= floor or (each.contract == lowest and not each.option.stays)]
