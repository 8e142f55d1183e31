"""Whether the cells of an evening are points or money."""

from collections import Counter
from decimal import Decimal
from math import gcd, log10

from ulti_core.records.payments import Points
from ulti_core.records.sheets.cells import CENTS, amount
from ulti_core.records.sheets.fit import ROUND_SUM, Fit
from ulti_core.records.sheets.questions import Answer
from ulti_core.records.sheets.tally import Played

Unit = Decimal | None  # what the cells hold for one point; None where that is each deal's own stake
POINTS = Decimal(1)

# For each round sum, the number of deals after which it is no chance that every cell is its multiple.
# About half of all payments are multiples of 5, and a fifth are multiples of 10.
_ROUND_SUMS = {1000: 1, 500: 1, 200: 1, 100: 1, 50: 2, 25: 3, 20: 3, 10: 4, 5: 10}
_SLIP = 1e-3  # the weight of a row that a reading does not explain
_CLOSE = 2  # a reading that is less than 10² times as likely as another does not rule it out
_FAR = 4  # points that explain every row are doubted only for a stake that is 10⁴ times as likely
_CONTRACTS_FOR_AN_ODD_STAKE = 3  # fewer may just be priced otherwise


def possible_units(evenings: list[list[Played]], fit: Fit, in_money: bool, habit: Decimal | None) -> list[list[Unit]]:
    """For each evening of a table, the units that explain it. Points come first, and then the likeliest.

    `in_money` says that the headers name a currency. `habit` is the stake of earlier sheets with this layout.
    """
    paying = [[deal for deal in each if deal.change and any(deal.change) and not sum(deal.change)] for each in evenings]
    proved = [_by_contracts(deals, fit) for deals in paying]
    usual = {units[0] for units in proved if len(units) == 1}
    of_table = _round_sum([deal for deals in paying for deal in deals])
    found = []
    for deals, units in zip(paying, proved, strict=True):
        if len(usual) == 1 and (usual <= set(units) or (not units and usual != {POINTS} and _divides(*usual, deals))):
            units = list(usual)
        found.append(units or (_by_cells(deals, _round_sum(deals) or of_table, in_money, habit) if deals else [POINTS]))
    return found


def cents_of(unit: Unit, deal: Played) -> Decimal:
    return CENTS * (unit or deal.row.stake or POINTS)


def _divides(unit: Unit, deals: list[Played]) -> bool:
    return all(each % cents_of(unit, deal) == 0 for deal in deals for each in deal.change or ())


def _factor(deals: list[Played]) -> int:
    changes: set[Points] = {deal.change for deal in deals if deal.change}
    return gcd(*(each for change in changes for each in change))


def _round_sum(deals: list[Played]) -> Decimal | None:
    factor = _factor(deals)
    fitting = (
        each for each, enough in _ROUND_SUMS.items() if factor % (CENTS * each) == 0 and len(deals) >= enough
    )
    return next(map(Decimal, fitting), None)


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
    likelihoods = {}
    for unit in POINTS, *units:
        weights = [prices.get(int(cents_of(unit, deal)), 0) for deal, prices in told]
        others = [_divides(unit, [deal]) for deal, prices in priced if prices is None]
        if 2 * sum(map(bool, weights)) > len(told) and 2 * sum(map(bool, weights + others)) > len(deals):
            likelihoods[unit] = sum(log10(max(each, _SLIP)) for each in weights + others)
    ranked = sorted(likelihoods, key=likelihoods.__getitem__, reverse=True)
    if not ranked or ranked[0] == POINTS:
        return ranked[:1]
    lead = {unit: likelihoods[ranked[0]] - likelihoods[unit] for unit in ranked}
    if paid == len(told) and lead.get(POINTS, _FAR) < _FAR:
        return [POINTS]
    is_odd = ranked[0] is not None and CENTS * ranked[0] % ROUND_SUM > 0 and not has_decimals
    may_be_points = POINTS in lead and (paid == len(told) or is_odd or lead[POINTS] < _CLOSE)
    return [POINTS] * may_be_points + [unit for unit in ranked if lead[unit] < _CLOSE and unit != POINTS]


def _by_cells(deals: list[Played], round_sum: Decimal | None, in_money: bool, habit: Decimal | None) -> list[Unit]:
    """Without contracts, only a stake that the sheet names can be proved."""
    factor, price, stakes = _factor(deals), deals[-1].price, {deal.row.stake for deal in deals}
    in_money = in_money or price == 1 or factor % CENTS > 0 or any(deal.row.scores.is_money for deal in deals)
    is_beside = any(deal.row.facts.stake for deal in deals)  # a column of stakes usually goes with points
    if price not in (None, 1):
        return [POINTS]
    if (
        all(stakes)
        and stakes != {1}
        and (in_money or all(stake and stake > 1 for stake in stakes))
        and _divides(None, deals)
    ):
        if in_money or (round_sum and not is_beside):
            return [None]
        return [POINTS, None] if round_sum or not is_beside else [POINTS]
    if any(stakes) and not in_money:
        return [POINTS]
    is_usual = habit and habit > 1 and _divides(habit, deals)
    if not (round_sum or is_usual or (in_money and factor != CENTS)):
        return [POINTS]
    return list(dict.fromkeys([POINTS, *filter(None, (round_sum, amount(factor), habit if is_usual else None))]))


def chosen_unit(units: list[Unit], deals: list[Played], answer: Answer) -> list[Unit]:
    """The one that an answer picks; or all, if it picks none or leaves points that again look like money."""
    if answer.stake and answer.stake in units:
        factor = _factor(deals) / (CENTS * answer.stake)
        looks_like_money = any(factor % each == 0 and len(deals) >= enough for each, enough in _ROUND_SUMS.items())
        return units if looks_like_money and answer.stake != POINTS else [answer.stake]
    if answer.in_money is None or len(units) == 1:
        return units
    return [next(unit for unit in units if unit != POINTS) if answer.in_money else POINTS]
