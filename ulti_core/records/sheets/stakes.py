"""Whether the cells of an evening are points or money."""

from collections import Counter
from decimal import Decimal
from itertools import chain
from math import gcd, log10

from ulti_core.records.sheets.cells import CENTS, amount
from ulti_core.records.sheets.fit import ROUND_SUM, Fit
from ulti_core.records.sheets.reading import Answer
from ulti_core.records.sheets.tally import Played

Unit = Decimal | None  # what the cells hold for one point; None where that is each deal's own stake
POINTS = Decimal(1)

# For each round sum, the number of deals after which it is no chance that every cell is its multiple.
# About half of all payments are multiples of 5, and a fifth are multiples of 10.
_ROUND_SUMS = {1000: 1, 500: 1, 200: 1, 100: 1, 50: 2, 25: 3, 20: 3, 10: 4, 5: 10}
_SLIP = 1e-3  # the weight of a row that a reading does not explain
_CLOSE = log10(30)  # a reading that is less than 30 times as likely as another does not rule it out
_FAR = log10(10_000)  # points that explain every row are doubted only for a stake that is so much likelier
_CONTRACTS_FOR_AN_ODD_STAKE = 3  # fewer may just be priced otherwise


def possible_units(evenings: list[list[Played]], fit: Fit, in_money: bool, habit: Decimal | None) -> list[list[Unit]]:
    """For each evening of a table, the units that explain it. Points come first, and then the likeliest.

    `in_money` says that the headers name a currency. `habit` is the stake of earlier sheets with this layout.
    """
    paying = [[deal for deal in deals if _pays(deal)] for deals in evenings]
    proved = [_by_contracts(deals, fit) for deals in paying]
    sure = {units[0] for units in proved if len(units) == 1}  # an evening that shows less goes by these, if they agree
    of_table = _round_sum([deal for deals in paying for deal in deals])
    found = []
    for deals, units in zip(paying, proved, strict=True):
        for usual in sure if len(sure) == 1 else ():
            units = [usual] if usual in units or (not units and usual != POINTS and _divides(usual, deals)) else units
        found.append(units or (_by_cells(deals, _round_sum(deals) or of_table, in_money, habit) if deals else [POINTS]))
    return found


def _pays(deal: Played) -> bool:
    """A row that does not balance has a slip, and shows nothing of the unit."""
    return deal.change is not None and any(deal.change) and sum(deal.change) == 0 and not deal.problem


def _cents(unit: Unit, deal: Played) -> Decimal:
    return CENTS * (unit or deal.row.stake or POINTS)


def _divides(unit: Unit, deals: list[Played]) -> bool:
    return all(each % _cents(unit, deal) == 0 for deal in deals for each in deal.change or ())


def _factor(deals: list[Played]) -> int:
    return gcd(*chain.from_iterable({deal.change for deal in deals if deal.change}))


def _round_sum(deals: list[Played], unit: Decimal = POINTS) -> Decimal | None:
    """The largest of which all the points are multiples, over more deals than chance explains."""
    factor, count = _factor(deals) / (CENTS * unit), len(deals)
    return next((Decimal(each) for each, enough in _ROUND_SUMS.items() if not factor % each and count >= enough), None)


def _by_contracts(deals: list[Played], fit: Fit) -> list[Unit]:
    """The units at which the contracts pay most rows, as far as none is much likelier than the others."""
    priced = [(deal, fit.prices(deal.row.story, deal.change)) for deal in deals if deal.change]
    told = [(deal, prices) for deal, prices in priced if prices is not None]
    paid = sum(CENTS in prices for _, prices in told)
    has_decimals = _factor(deals) % CENTS > 0
    if not told or (paid == len(told) and _factor(deals) == CENTS):
        return [POINTS] if told else []
    # Twice a payment is a kontra, so an odd stake needs rows that points cannot explain.
    may_be_odd = paid < len(told) and len({deal.row.story.contract for deal, _ in told}) >= _CONTRACTS_FOR_AN_ODD_STAKE
    votes = Counter(price for _, prices in told for price in prices)
    units: list[Unit] = [None] if any(deal.row.stake not in (None, 0, 1) for deal in deals) else []
    for price in (each for each, count in votes.items() if 2 * count > len(told) and each != CENTS):
        is_plausible = has_decimals if price % CENTS else price % ROUND_SUM == 0 or may_be_odd
        if is_plausible and any(deal.row.stake != amount(price) for deal in deals):
            units.append(amount(price))
    likelihoods, explained = {}, {}
    for unit in POINTS, *units:
        weights = [prices.get(int(_cents(unit, deal)), 0) for deal, prices in told]
        others = [_divides(unit, [deal]) for deal, prices in priced if prices is None]
        explained[unit] = sum(map(bool, weights + others))
        if 2 * sum(map(bool, weights)) > len(told) and 2 * explained[unit] > len(deals):
            likelihoods[unit] = sum(log10(max(each, _SLIP)) for each in weights + others)
    ranked = sorted(likelihoods, key=likelihoods.__getitem__, reverse=True)
    if not ranked or ranked[0] == POINTS:
        return ranked[:1]
    lead = {unit: likelihoods[ranked[0]] - likelihoods[unit] for unit in ranked}
    if paid == len(told) and lead.get(POINTS, _FAR) < _FAR:
        return [POINTS]
    is_odd = ranked[0] is not None and CENTS * ranked[0] % ROUND_SUM > 0 and not has_decimals
    may_be_points = POINTS in lead and (paid == len(told) or is_odd or lead[POINTS] < _CLOSE)
    fullest = max(ranked, key=explained.__getitem__)
    rivals = (unit for unit in ranked if lead[unit] < _CLOSE or unit == fullest)
    return list(dict.fromkeys([*[POINTS] * may_be_points, *rivals]))


def _by_cells(deals: list[Played], round_sum: Decimal | None, in_money: bool, habit: Decimal | None) -> list[Unit]:
    """Without contracts, only a stake that the sheet names can be proved."""
    factor, price, stakes = _factor(deals), deals[-1].price, {deal.row.stake for deal in deals}
    in_money = in_money or price == 1 or factor % CENTS > 0 or any(deal.row.scores.is_money for deal in deals)
    is_beside = any(deal.row.facts.stake for deal in deals)  # a column of stakes usually goes with points
    if price not in (None, 1):
        return [POINTS]
    # Whole numbers are multiples of any small stake, so they show nothing of it.
    if all(stake and (stake > 1 or (in_money and stake < 1)) for stake in stakes) and _divides(None, deals):
        if in_money or (round_sum and not is_beside):
            return [None]
        return [POINTS, None] if round_sum or not is_beside else [POINTS]
    if any(stakes) and not in_money:
        return [POINTS]
    is_usual = habit and habit > 1 and _divides(habit, deals)
    if not (round_sum or is_usual or (in_money and factor != CENTS)):
        return [POINTS]
    return list(dict.fromkeys([POINTS, *filter(None, (round_sum, amount(factor), habit if is_usual else None))]))


def chosen_units(possible: list[list[Unit]], evenings: list[list[Played]], answer: Answer) -> list[list[Unit]]:
    """What an answer leaves of each evening's units. It picks no stake that leaves points which look like money."""
    chosen: list[list[Unit]] = []
    for units, deals in zip(possible, evenings, strict=True):
        if len(units) > 1 and answer.stake and answer.stake in units:
            units = [answer.stake] if answer.stake == POINTS or not _round_sum(deals, answer.stake) else units
        elif len(units) > 1 and answer.in_money is not None:
            units = [_likeliest_money(units) if answer.in_money else POINTS]
        chosen.append(units)
    return chosen


def stake_answers(possible: list[list[Unit]]) -> list[Answer]:
    """The choices of a question. A stake binds for every evening, so it is offered only if it explains them all."""
    common = [unit for unit in possible[0] if unit and all(unit in units for units in possible)]
    likeliest = {_likeliest_money(units) for units in possible if len(units) > 1}
    as_points = [Answer(in_money=False)] if POINTS not in common and any(POINTS in each for each in possible) else []
    as_money = [Answer(in_money=True)] if len(likeliest) > 1 or likeliest.isdisjoint(common) else []
    return [*as_points, *(Answer(stake=unit) for unit in common), *as_money]


def _likeliest_money(units: list[Unit]) -> Unit:
    return next(unit for unit in units if unit != POINTS)
