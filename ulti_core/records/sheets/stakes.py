"""Whether the cells of an evening are points or money, and at which stake."""

from collections import Counter
from decimal import Decimal
from itertools import chain
from math import gcd, log10
from operator import add

from ulti_core.errors import Unreadable
from ulti_core.records.sheets.cells import CENTS, amount
from ulti_core.records.sheets.fit import ROUND_SUM, Fit
from ulti_core.records.sheets.reading import SheetAnswer
from ulti_core.records.sheets.rows import Played
from ulti_core.text.languages import tell

Unit = Decimal | None  # what the cells hold for one point; None where that is each deal's own stake
POINTS = Decimal(1)

# For each round stake, how many deals must all be multiples of it before that is more than chance.
# About half of all payments are multiples of 5, and a fifth are multiples of 10.
_ROUND_SUMS = {1000: 1, 500: 1, 200: 1, 100: 1, 50: 2, 25: 3, 20: 3, 10: 4, 5: 10}
_CONTRACTS_FOR_AN_ODD_STAKE = 3  # with fewer, the club may just have other prices
# Likelihoods, as powers of ten.
_RAREST, _UNEXPLAINED = -3.0, -5.0  # of a payment that its contract allows, and of one that it does not
_RISE, _FALL = -3.5, -6.0  # of a change of stake that the sheet does not mention
_CLOSE, _PROOF = 1.5, 2.5  # leads in likelihood: _CLOSE outweighs a table's habit, and _PROOF rules a rival out


def possible_units(evenings: list[list[Played]], fit: Fit, in_money: bool, habit: Decimal | None) -> list[list[Unit]]:
    """For each evening of a table, the units that explain it. Points come first, and then the likeliest.

    `in_money` says that the headers name a currency. `habit` is the stake of earlier sheets with this layout.
    """
    proved = [_by_contracts(deals, fit) for deals in evenings]
    sure = {unit for lags in proved if len(lags) == 1 for unit in lags}
    found = []
    for deals, lags in zip(evenings, proved, strict=True):
        units = sorted(lags, key=lambda unit: (unit != POINTS, lags[unit]))
        for usual in sure if len(sure) == 1 and len(units) != 1 else ():  # an unclear evening follows the others
            if lags.get(usual, _PROOF) < _CLOSE or (not units and usual != POINTS and _divides(usual, _paying(deals))):
                units = [usual]
        found.append(units)
    of_table = None if all(found) else _round_sum(_paying(list(chain(*evenings))))
    pairs = zip(found, evenings, strict=True)
    return [units or _by_cells(_paying(deals), of_table, in_money, habit) for units, deals in pairs]


def stake_of(unit: Unit, deal: Played) -> Decimal:
    """What the cells of a deal hold for one point."""
    return unit or deal.proved_stake or deal.row.stake or POINTS


def _paying(deals: list[Played]) -> list[Played]:
    """The deals that pay something and balance. An unbalanced row has a typo, and says nothing of the unit."""
    return [deal for deal in deals if deal.change and any(deal.change) and not sum(deal.change) and not deal.problem]


def _divides(unit: Unit, deals: list[Played]) -> bool:
    return all(each % (CENTS * stake_of(unit, deal)) == 0 for deal in deals for each in deal.change or ())


def _factor(deals: list[Played]) -> int:
    return gcd(*chain.from_iterable({deal.change for deal in deals if deal.change}))


def _round_sum(deals: list[Played], unit: Decimal = POINTS) -> Decimal | None:
    """The largest round stake that divides all the points, over enough deals to rule out chance; or None."""
    factor, count = _factor(deals) / (CENTS * unit), len(deals)
    return next((Decimal(each) for each, enough in _ROUND_SUMS.items() if not factor % each and count >= enough), None)


def _likelihoods(unit: Unit, deals: list[Played], fit: Fit) -> list[float]:
    """The log likelihood of each deal's cells in this unit. Without a contract, any whole number of points fits."""
    found, cents = [], unit and int(CENTS * unit)
    for deal in deals:
        prices = fit.prices(deal.row.story, deal.change) if deal.change and any(deal.change) else None
        weight = _divides(unit, [deal]) if prices is None else prices.get(cents or int(CENTS * stake_of(None, deal)))
        found.append(max(log10(weight), _RAREST) if weight else _UNEXPLAINED)
    return found


def _by_contracts(evening: list[Played], fit: Fit) -> dict[Unit, float]:
    """Map each unit that the contracts allow to how far its log likelihood is behind the best."""
    deals = _paying(evening)
    told = [prices for deal in deals if (prices := fit.prices(deal.row.story, deal.change)) is not None]
    are_points, factor = all(CENTS in prices for prices in told), _factor(deals)
    if not told or (are_points and factor == CENTS):
        return {POINTS: 0} if told else {}

    def is_usual(price: int) -> bool:
        return factor % CENTS > 0 if price % CENTS else price == CENTS or price % ROUND_SUM == 0

    # Twice a payment is a kontra, so an odd stake needs rows that points cannot explain.
    may_be_odd = not are_points and len({deal.row.story.contract for deal in deals}) >= _CONTRACTS_FOR_AN_ODD_STAKE
    votes, written = Counter(chain(*told)), {deal.row.stake or POINTS for deal in deals}
    common = [price for price, count in votes.items() if 2 * count > len(told)]
    stakes = [amount(each) for each in common if is_usual(each) or (may_be_odd and not each % CENTS)]
    units = ([None] if written != {POINTS} else []) + [each for each in stakes if each == POINTS or {each} != written]
    rows = {unit: _likelihoods(unit, deals, fit) for unit in units}
    likeliest = {max(usual, key=each.__getitem__) for each in told if (usual := list(filter(is_usual, each)))}
    to_beat = max(map(sum, rows.values()), default=_UNEXPLAINED * len(deals) / 2)
    if len(likeliest) > 1 and _follow_the_stake(evening, sorted(map(amount, likeliest)), to_beat, fit):
        return {None: 0}
    faults = {unit: its.count(_UNEXPLAINED) for unit, its in rows.items()}
    totals = {unit: sum(its) for unit, its in rows.items() if 2 * faults[unit] < min(len(told) + 1, len(deals))}
    if not totals:
        return {}
    best, fullest = max(totals, key=totals.__getitem__), min(totals, key=lambda unit: (faults[unit], -totals[unit]))
    may_be_points = are_points or (best is not None and not is_usual(int(CENTS * best)))
    spared = fullest, POINTS if may_be_points else best
    return {unit: lag for unit, total in totals.items() if (lag := totals[best] - total) < _PROOF or unit in spared}


def _follow_the_stake(deals: list[Played], stakes: list[Decimal], to_beat: float, fit: Fit) -> bool:
    """Whether a stake that changes during the evening is far likelier than any that does not.

    If so, each deal gets the stake that the contracts prove, or else is refused with those that it may have.
    """
    rows = list(zip(*(_likelihoods(stake, deals, fit) for stake in stakes), strict=True))
    if sum(map(max, rows)) + _RISE <= to_beat:
        return False
    above, below = _best_before(rows, _RISE, _FALL), _best_before(rows[::-1], _FALL, _RISE)[::-1]
    sums = (map(sum, zip(*parts, strict=True)) for parts in zip(above, rows, below, strict=True))
    totals = [dict(zip(stakes, each, strict=True)) for each in sums]  # the best path through each deal and stake
    best = max(totals[0].values())
    possible = [[stake for stake, total in each.items() if best - total < _PROOF] for each in totals]
    is_money = any(POINTS not in each for each in possible)
    if best < to_beat + _PROOF or not is_money or len({max(each, key=each.__getitem__) for each in totals}) < 2:
        return False
    for deal, (stake, *others) in zip(deals, possible, strict=True):
        deal.proved_stake = stake
        if others and any(deal.change or ()):
            deal.problem = deal.problem or Unreadable(tell("sheet.stake_in_doubt", low=stake, high=others[-1]))
    return True


def _best_before(rows: list[tuple[float, ...]], up: float, down: float) -> list[list[float]]:
    """Viterbi pass: for each row and stake, the log likelihood of the best path to it through the earlier rows."""
    places, found = range(len(rows[0])), [[0.0] * len(rows[0])]
    changes = [[0 if old == new else up if old < new else down for old in places] for new in places]
    for row in rows[:-1]:
        ways = list(map(add, found[-1], row))
        found.append([max(map(add, ways, each)) for each in changes])
    return found


def _by_cells(deals: list[Played], of_table: Decimal | None, in_money: bool, habit: Decimal | None) -> list[Unit]:
    """An evening's possible units by its numbers, which prove only a stated stake. `of_table` divides all evenings."""
    if not deals or deals[-1].price not in (None, 1):
        return [POINTS]
    factor, round_sum, stakes = _factor(deals), _round_sum(deals) or of_table, {deal.row.stake for deal in deals}
    in_money |= deals[-1].price == 1 or factor % CENTS > 0 or any(deal.row.scores.is_money for deal in deals)
    is_beside = any(deal.row.facts.stake for deal in deals)  # a column of stakes usually goes with points
    # Whole numbers are multiples of any small stake, so they show nothing of it.
    if all(stake and (stake > 1 or (in_money and stake < 1)) for stake in stakes) and _divides(None, deals):
        if in_money or (round_sum and not is_beside):
            return [None]
        return [POINTS, None] if round_sum or not is_beside else [POINTS]
    usual = habit if habit and habit > 1 and _divides(habit, deals) else None
    if (any(stakes) and not in_money) or not (round_sum or usual or (in_money and factor != CENTS)):
        return [POINTS]
    return list(dict.fromkeys([POINTS, *filter(None, (round_sum, amount(factor), usual))]))


def chosen_unit(units: list[Unit], deals: list[Played], answer: SheetAnswer) -> list[Unit]:
    """Narrow an evening's units by an answer. A stake is not picked if the resulting points still look like money."""
    if len(units) > 1 and answer.stake and answer.stake in units:
        return [answer.stake] if answer.stake == POINTS or not _round_sum(deals, answer.stake) else units
    if len(units) > 1 and answer.in_money is not None:
        return [_likeliest_money(units) if answer.in_money else POINTS]
    return units


def remembered_unit(units: list[Unit], deals: list[Played], answer: SheetAnswer, fit: Fit) -> list[Unit]:
    """Like `chosen_unit`, but ignore the answer if it fails to explain a row that another unit explains."""
    chosen = chosen_unit(units, deals, answer)
    if chosen == units or chosen[0] not in units:
        return units
    rows = zip(*(_likelihoods(unit, _paying(deals), fit) for unit in chosen + units), strict=True)
    return units if any(own == _UNEXPLAINED < max(others) for own, *others in rows) else chosen


def stake_answers(possible: list[list[Unit]]) -> list[SheetAnswer]:
    """The answers to offer about the stake. A stake applies to every evening, so it is offered only if it fits all."""
    common = [unit for unit in possible[0] if unit and all(unit in units for units in possible)]
    likeliest = {_likeliest_money(units) for units in possible if len(units) > 1}
    some_may_be_points = POINTS not in common and any(POINTS in each for each in possible)
    as_points = [SheetAnswer(in_money=False)] if some_may_be_points else []
    as_money = [SheetAnswer(in_money=True)] if len(likeliest) > 1 or likeliest.isdisjoint(common) else []
    return [*as_points, *(SheetAnswer(stake=unit) for unit in common), *as_money]


def _likeliest_money(units: list[Unit]) -> Unit:
    return next(unit for unit in units if unit != POINTS)
