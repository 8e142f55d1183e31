"""A stored evening is known by its payments however it is changed, and other evenings are left in peace."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import count
from random import Random

import pytest

from pipelines.club.runs import Resolution, Run, import_for
from pipelines.club.sheets import store_sheet
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.ledger.file import writing
from pipelines.ledger.model import ImportSettings
from ulti_core.records.sheets import Cells, Worksheet
from ulti_core.records.verify import Verifier

MEMBERS = [f"{family} {given}" for family in ("Kiss", "Nagy", "Tóth") for given in ["Anna", "Béla", "Cili", "Dani", "Emma", "Feri", "Gabi", "Huba", "Ila", "Jenő"]]  # fmt: skip
# What a declarer wins from each defender, about as often as at a club: a few sums make most of the deals.
AMOUNTS = [*[2] * 18, *[5] * 16, *[10] * 12, *[4] * 9, *[-2] * 8, *[-4] * 7, *[8] * 6, *[1] * 4, *[-1] * 4, *[-5] * 3, 6, 6, 9, 12, 16, 18, -7, -8, -10, -14, 3, 20, -11]  # fmt: skip
VERIFIER = Verifier(cells=Cells.CHANGES, stake=1, explain=False)


@dataclass(frozen=True)
class Evening:
    names: tuple
    rows: tuple  # a date, and the points


def deal(random, players, turn):
    playing = [place for place in range(players) if players == 3 or place != turn % 4]
    declarer, amount = random.choice(playing), random.choice(AMOUNTS)
    return tuple(2 * amount if at == declarer else -amount if at in playing else "" for at in range(players))


def evening_of(random, names, day, deals):
    return Evening(tuple(names), tuple((str(day), deal(random, len(names), turn)) for turn in range(deals)))


def season(random, weeks, deals=(8, 24)):
    """Each week most of thirty members come, and some always sit together."""
    for week in range(weeks):
        others = random.sample(MEMBERS[7:], 20)
        tables = [
            MEMBERS[:3],
            MEMBERS[3:7],
            *(others[at : at + 3] for at in range(0, 12, 3)),
            others[12:16],
            others[16:],
        ]
        yield [
            evening_of(random, names, date(2026, 1, 2) + timedelta(7 * week), random.randint(*deals))
            for names in tables
        ]


def bring_in(folder, ledger, file, evenings, answer=None, digests=count()):  # noqa: B008
    lines = [
        line
        for each in evenings
        for line in (["date", *each.names], *([day, *map(str, row)] for day, row in each.rows))
    ]
    verdicts = VERIFIER.verify_worksheets([Worksheet(list(enumerate(lines, 1)))], file, [])
    run = Run(import_for(ledger, file, str(next(digests)), ImportSettings("rablo")), answer)
    store_sheet(folder, ledger, run, verdicts, VERIFIER, keeps_rules=True)
    run.save(ledger, StoredRuleSets(folder))
    return run


def changed(random, evening, change):
    names, rows, place = list(evening.names), list(evening.rows), random.randrange(len(evening.rows))
    other_day = str(date.fromisoformat(rows[0][0]) + timedelta(random.choice([-365, -7, -1, 1, 7, 31])))
    if change == "respell two":
        names[0], names[1] = names[0].upper() + "ka", names[1].split()[-1] + " K."
    elif change == "other names":
        names = [f"Other {letter}" for letter in "abcd"[: len(names)]]
    elif change == "swap headings":
        names[0], names[2] = names[2], names[0]
    elif change == "move columns":
        names, rows = names[::-1], [(day, row[::-1]) for day, row in rows]
    elif change == "date":
        rows = [(other_day, row) for _, row in rows]
    elif change == "last row's date":
        rows[-1] = other_day, rows[-1][1]
    elif change == "order":
        days, points = zip(*rows, strict=True)
        rows = list(zip(days, random.sample(points, len(points)), strict=True))
    else:
        start, end, fresh = {"fix": (place, place + 1, 1), "delete": (place, place + 1, 0), "insert": (place, place, 1), "go on": (99, 99, 4)}[change]  # fmt: skip
        rows[start:end] = [(rows[min(start, len(rows) - 1)][0], deal(random, len(names), place)) for _ in range(fresh)]
    return Evening(tuple(names), tuple(rows))


CHANGES = ["respell two", "other names", "swap headings", "move columns", "date", "last row's date", "order", "fix", "delete", "insert", "go on"]  # fmt: skip


def counted_twice(folder, ledger, random, evening):
    """The changes, if they got the evening past us. Whatever the trial stored is taken out again."""
    changes, copy = random.sample(CHANGES, random.randint(1, 3)), evening
    for change in sorted(changes, key=lambda each: each == "last row's date"):
        copy = changed(random, copy, change)
    ledger.connection.execute("SAVEPOINT trial")
    run = bring_in(folder, ledger, random.choice(["copy.csv", "friday (1).csv", "week.csv"]), [copy])
    ledger.connection.execute("ROLLBACK TO trial")
    new_rows = sum({"fix": 1, "insert": 1, "go on": 4}.get(each, 0) for each in changes)
    return changes if run.count("accepted") - run.count("replaced") > new_rows else None


@pytest.fixture
def ledger(folder):
    StoredRuleSets(folder).label(VERIFIER.rules)
    with writing(folder) as ledger:
        yield ledger


def test_an_ordinary_season_is_seldom_questioned_and_none_of_it_counts_twice(folder, ledger):
    random, stored, questioned = Random(1), [], 0
    for evenings in season(random, 30):
        run = bring_in(folder, ledger, "week.csv", evenings)
        held = [each for number in run.questions for each in ledger.questions.get(number).versions]
        stored += [each for each in evenings if each.names not in {version.players for version in held}]
        questioned += len(held)
    assert questioned < 0.02 * 30 * 8
    assert list(filter(None, (counted_twice(folder, ledger, random, random.choice(stored)) for _ in range(400)))) == []


@pytest.mark.parametrize("is_mended", [True, False])
def test_a_row_whose_date_differs_does_not_count_twice_under_a_new_name(folder, ledger, is_mended):
    right = evening_of(Random(2), MEMBERS[:3], "2026-03-13", 8)
    wrong = replace(right, rows=(*right.rows[:-1], ("2026-03-31", right.rows[-1][1])))
    bring_in(folder, ledger, "friday.csv", [wrong if is_mended else right])
    run = bring_in(folder, ledger, "mended.csv", [right if is_mended else wrong])
    assert (run.count("held"), len(run.questions)) == (8, 1)


def test_a_correction_is_held_against_the_evening_with_its_own_date_and_players(folder, ledger):
    theirs = evening_of(Random(2), MEMBERS[:3], date(2026, 12, 18), 12)
    own = Evening(tuple(MEMBERS[3:6]), tuple(("2026-12-19", points) for _, points in theirs.rows))
    bring_in(folder, ledger, "theirs.csv", [theirs])
    (number,) = bring_in(folder, ledger, "own.csv", [own], answer=Resolution.KEEP_BOTH).source.evenings
    (question,) = bring_in(folder, ledger, "paper.csv", [changed(Random(3), own, "fix")]).questions
    assert ledger.questions.get(question).rivals == [number]
