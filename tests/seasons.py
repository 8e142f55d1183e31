"""Seasons with planted skill, for the tests and benchmarks of a club's figures."""

from datetime import date, timedelta

import numpy as np
import pyarrow as pa

from pipelines.club.ratings import fit

MEMBERS = [f"Member {chr(65 + number // 26)}{chr(97 + number % 26)}" for number in range(30)]
PAYMENTS = np.array([1, 1, 2, 2, 4, 5, 5, 5, 6, 8, 10, 10, 12, 20])


def planted(seed, members=30, evenings=330, deals=30, spread=2.5):
    """Each member's true rating, and each evening's three players and scores. The strong mostly sit with the strong."""
    dice = np.random.default_rng(seed)
    skill = np.sort(dice.normal(0, spread, members))
    skill -= skill.mean()
    tables = []
    for _ in range(evenings):
        closeness = np.exp(-np.abs(np.arange(members) - dice.integers(members)) / (members / 8))
        seats = dice.choice(members, 3, replace=False, p=closeness / closeness.sum())
        edge = 1.5 * (skill[seats] - skill[seats].mean())  # its own, less the mean of the two others'
        declarers, amounts = dice.integers(3, size=deals), dice.choice(PAYMENTS, deals)
        wins = dice.random(deals) < 0.6 + edge[declarers] / (2 * PAYMENTS.mean())
        scores = (3 * np.eye(3, dtype=int)[declarers] - 1) * (amounts * np.where(wins, 1, -1))[:, None]
        tables.append((seats, scores))
    return skill, tables


def write_season(folder, tables, names, stake=None):
    """A sheet for each evening, in one file."""
    lines = []
    for number, (seats, scores) in enumerate(tables):
        day = date(2026, 1, 2) + timedelta(number)
        lines.append(",".join(["date", *["stake"] * bool(stake), *(f'"{names[seat]}"' for seat in seats)]))
        lines += [",".join(map(str, [day, *[stake] * bool(stake), *row])) for row in scores]
    (path := folder / "season.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def rated(tables):
    rows = [
        {"deals": len(scores), "squares": float((scores**2).sum())}
        | {f"player_{seat}": MEMBERS[seats[seat]] for seat in range(3)}
        | {f"total_{seat}": float(scores[:, seat].sum()) for seat in range(3)}
        | {f"is_guest_{seat}": False for seat in range(3)}
        for seats, scores in tables
    ]
    return fit(pa.Table.from_pylist(rows))
