"""A bid that the others pass can still be raised. The club bot often would not, so the coach finds the raise."""

from ulti_core.analysis.coach.choices import Choice, every_choice
from ulti_core.analysis.coach.replaying import table_at
from ulti_core.analysis.coach.sifting import advisable
from ulti_core.analysis.coach.weighing import bench_for, ranked
from ulti_core.bots.options.menu import PASS
from ulti_core.game.position import Position
from ulti_core.kernel import live
from ulti_core.kernel.codes import Phase


def with_best_raises(position: Position, choices: list[Choice], deals: int) -> list[Choice]:
    """Those bids that are better raised if the others pass, each with its best raise stored in `raised`."""
    distinct = {each.option.actions: each for each in choices}.values()
    return [raised for each in distinct if (raised := _raised(position, each, deals))]


def _raised(position: Position, choice: Choice, deals: int) -> Choice | None:
    rules, _, seat = position
    if not choice.is_bid or position.board.phase >= Phase.TRUMP or rules.kernel.one_round:
        return None
    table, lead_up = table_at(position), (*choice.option.actions, PASS, PASS)
    if any(live.try_action(rules.kernel, table, each) for each in lead_up):
        return None
    if (table.board.phase, table.board.turn) != (Phase.CALL, seat.number):
        return None
    later = Position.at(rules, table)
    best = ranked(bench_for(later), advisable(later, every_choice(later, PASS)), deals)[0]
    if best.first == PASS:
        return None
    return choice._replace(raised=best.option._replace(actions=(*lead_up, *best.option.actions)))
