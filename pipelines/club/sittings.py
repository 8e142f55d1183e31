"""Group logged deals with cards into sittings, in the form of a sheet's evenings, so that the two can be compared."""

from collections.abc import Iterable
from datetime import date, timedelta
from itertools import combinations

from pipelines.club.versions import Comparer
from pipelines.ledger.model import EveningVersion, PlayedRow, Row, Source
from pipelines.statistics.queries import Ask
from pipelines.statistics.text import filled

_MOST = 50_000  # deals. A site's log can have millions, and then those of the right dates come first
_NEAR = """
    WITH days AS (SELECT unnest($days::DATE[])),
    near AS (
        SELECT *, [player_0, player_1, player_2] AS players,
            {night} AS night,
            coalesce(day IN (FROM days) OR night IN (FROM days), false) AS is_that_day
        FROM ({candidates})
        WHERE evidence = 'play' AND player_0 IS NOT NULL AND player_1 IS NOT NULL AND player_2 IS NOT NULL
    )
    SELECT population, match, night::VARCHAR, file, rules, deal_id, line, players, written, [score_0, score_1, score_2],
        written_at, contract, declarer
    FROM near
    WHERE is_that_day
        OR 2 <= (lower(player_0) IN $names)::INT + (lower(player_1) IN $names)::INT + (lower(player_2) IN $names)::INT
    ORDER BY is_that_day DESC, deal_id DESC LIMIT $most
"""


def sittings_near(
    ask: Ask, deals: str, days: Iterable[str], names: Iterable[str], compare: Comparer
) -> list[EveningVersion]:
    """Group into sittings the deals of the query `deals` that are on one of these days or have two of these players."""
    wanted = {"days": sorted(days), "names": sorted({"", *map(str.lower, names)}), "most": _MOST}
    sittings: dict[tuple[object, ...], EveningVersion] = {}  # by each pair of their players, since the third may change
    for population, match, night, file, rules, *deal in sorted(
        ask(filled(_NEAR, candidates=deals), wanted), key=lambda each: each[5]
    ):
        row = _as_row(*deal)
        pairs = list(combinations(sorted(compare.table(row.players)), 2))
        if night and (row.played_at or "")[11:19] in ("", "00:00:00"):  # midnight is stored like a bare date
            eve = (date.fromisoformat(night) - timedelta(1)).isoformat()
            before = filter(None, (sittings.get((population, match, eve, pair)) for pair in pairs))
            night = eve if any((each.rows[-1].played_at or "")[11:] > "22" for each in before) else night
        keys = [(population, match, night, pair) for pair in pairs]
        sitting = next((sittings[key] for key in keys if key in sittings), None) or EveningVersion(
            sources=[Source(0, file, "")], players=(), day=night, name=match, match=match, population=population,
            rules=rules, rows=[],
        )  # fmt: skip
        sitting.players = tuple(dict.fromkeys(sitting.players + row.players))
        sitting.rows.append(row)
        for key in keys:
            sittings.setdefault(key, sitting)
    return list(dict.fromkeys(sittings.values()))


def _as_row(
    deal_id: int,
    line: int | None,
    players: list[str],
    written: list[int] | None,
    scores: list[int],
    time: str | None,
    contract: str | None,
    declarer: int,
) -> Row:
    played = PlayedRow(contract, -1, declarer, 0, False, False, 0, False, None, ())  # only the contract is compared
    points = tuple(written) if written else None
    return Row(line, None, "ok", {}, None, tuple(players), points, tuple(scores), played, time, id=deal_id)
