"""Turn "can the declarer get at least this much?" into the card points needed for each way the deal can end."""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import Ints, Struct, compiled, inlined
from ulti_core.solver.payoffs import MARKS, Fate, Mark, Payoffs, extreme, next_subset

NEVER, ALWAYS = 999, -999  # the points needed where no number is enough, and where any number is
_MIXER = 0x2545F4914F6CDD1D


class Goal(Struct):
    marks: int  # the marks that change the points needed
    seven_matters: bool
    points_matter: bool
    base: int  # subtracted from needs and points, so that goals that differ only by an offset share memos
    shape: int  # a hash of all that a search result depends on, beside the position
    needs: Annotated[Sequence[Ints], "i2", MARKS, 3]  # the card points needed, by final marks and fate
    least: Annotated[Sequence[Ints], "i2", MARKS, 3]  # the lowest need of any end still reachable from these marks
    most: Annotated[Sequence[Ints], "i2", MARKS, 3]


@inlined
def mix(digest: int, number: int) -> int:
    digest = (digest ^ number) * _MIXER
    return digest ^ digest >> 32 & 0xFFFFFFFF


@compiled
def _need(payoffs: Payoffs, marks: int, fate: int, target: int) -> int:
    values = payoffs.values[marks][fate if payoffs.seven_seat != NONE else 0]
    for points in range(payoffs.total, -1, -payoffs.step):
        if values[points] < target:
            return NEVER if points == payoffs.total else points + payoffs.step
    return ALWAYS


@compiled
def _plain_need(payoffs: Payoffs, marks: int, fate: int, target: int, declarer: int) -> int:
    """Like `_need`, but if taking all tricks or none is irrelevant or impossible, give the ordinary end's need."""
    need, missing = _need(payoffs, marks, fate, target), extreme(payoffs.tracked, marks)
    if not missing:
        return need
    usual = _need(payoffs, marks | missing, fate, target)
    takes_all, is_ours = missing == Mark.LOST_TRICK, payoffs.seven_seat == declarer
    impossible = (fate == Fate.WINS_LAST and takes_all != is_ours) or (
        fate == Fate.LOSES_LAST and takes_all and is_ours
    )
    same_answer = (need == ALWAYS) == (usual <= (payoffs.total if takes_all else 0))
    return usual if same_answer or (impossible and payoffs.seven_seat != NONE) else need


@compiled
def set_goal(goal: Goal, payoffs: Payoffs, target: int, declarer: int, setting: int) -> None:
    """Fill in `goal` with the card points needed to get `target`. `setting` is a hash of the rules of play."""
    goal.marks, goal.seven_matters, goal.base = 0, False, NEVER
    marks = 0
    while True:
        needs = goal.needs[marks]
        for fate in range(3):
            needs[fate] = _plain_need(payoffs, marks, fate, target, declarer)
            goal.seven_matters |= needs[fate] != needs[0]
            goal.base = goal.base if needs[fate] == ALWAYS else min(goal.base, needs[fate])
            others = marks
            while others:
                mark = others & -others
                goal.marks |= mark * (needs[fate] != goal.needs[marks ^ mark][fate])
                others ^= mark
        marks = next_subset(marks, payoffs.tracked)
        if marks == 0:
            break
    goal.points_matter = goal.base != NEVER
    goal.base *= goal.points_matter
    _find_bounds(goal, setting)


@compiled
def _find_bounds(goal: Goal, setting: int) -> None:
    goal.shape = mix(setting, goal.marks)
    marks = 0
    while True:
        fixed = marks & ~Mark.TRUMPED_HOME
        for fate in range(3):
            need = goal.needs[marks][fate]
            goal.shape = mix(goal.shape, need if abs(need) == NEVER else need - goal.base)
            least, most, later = need, need, 0
            while True:
                least = min(least, goal.needs[fixed | later][fate])
                most = max(most, goal.needs[fixed | later][fate])
                later = next_subset(later, goal.marks & ~fixed)
                if later == 0:
                    break
            goal.least[marks][fate], goal.most[marks][fate] = least, most
        marks = next_subset(marks, goal.marks)
        if marks == 0:
            return
