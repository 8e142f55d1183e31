"""The pages' charts by name. Each takes a reader and a selection, and some take options of their own."""

from collections.abc import Callable

from pipelines.figures import auction, bots, contracts, players
from pipelines.figures.plots import Plot

OF_PEOPLE: dict[str, Callable[..., Plot]] = {
    "players": players.results,
    "roles": players.roles,
    "running_totals": players.running_totals,
    "ratings": players.ratings,
    "rating_trend": players.rating_trend,
    "skill_trend": players.skill_trend,
}
CHARTS: dict[str, Callable[..., Plot]] = OF_PEOPLE | {
    "contracts": contracts.earnings,
    "contract_rates": contracts.rates,
    "ways_out": contracts.ways_out,
    "parts": contracts.parts,
    "payments": contracts.payments,
    "contract_by_day": contracts.by_day,
    "contracts_by_strength": contracts.by_strength,
    "leads": contracts.leads,
    "seats": auction.seats,
    "robbing": auction.robbing,
    "kontras": auction.kontras,
    "overcalls": auction.overcalls,
    "breaks": auction.breaks,
    "duels": bots.duels,
    "leaks": bots.leaks,
    "card_losses": bots.card_losses,
}
