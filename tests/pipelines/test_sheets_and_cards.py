"""An evening that is both on a sheet and in a log counts once, whichever came first."""

import json

import pytest

from tests.helpers import write_records
from tests.pipelines.sheets import DAY, NAMES, sheet, totals, written

DEALS, SLIP = 12, (14, -7, -7)
EITHER_FIRST = pytest.mark.parametrize("order", [1, -1], ids=["sheet first", "log first"])


@pytest.fixture
def played(ulti, tmp_path):
    """Two evenings of records."""
    ulti("simulate", "--deals", 2 * DEALS, "--bots", "random", "--seed", 3)
    ulti("export", tmp_path / "bots.jsonl")
    records = map(json.loads, (tmp_path / "bots.jsonl").read_text(encoding="utf-8").splitlines())
    return [
        {key: value for key, value in each.items() if key not in ("origin", "match")}
        | {"players": NAMES, "played_at": DAY}
        for each in records
    ]


@pytest.fixture
def bring(ulti, tmp_path):
    def both(text, records, order=1):
        files = [written(tmp_path / "friday.csv", text), write_records(tmp_path / "log.jsonl", *records)]
        return ulti("ingest", *files[::order], "--cells", "changes").status

    return both


@pytest.fixture
def league(sql):
    return lambda: dict(sql("SELECT player, total FROM league WHERE population = 'logs'"))


def points(records):
    return [tuple(each["scores"]) for each in records]


def question(ulti):
    (asked,) = ulti("held", "--json").json
    return asked["id"]


@EITHER_FIRST
def test_a_sheet_of_some_deals_and_a_log_past_midnight_are_one_evening(bring, played, league, sql, order):
    times = [f"{DAY}T23:{each:02}" for each in range(8)] + [f"2026-03-14T00:{each:02}" for each in range(4)]
    log = [each | {"played_at": time} for each, time in zip(played, times, strict=False)]
    assert bring("Tét: 0.5\n" + sheet((DAY, points(log[3:10]))), log, order) == 0
    assert league() == totals(points(log))
    assert sql("SELECT DISTINCT money = total / 2 FROM league WHERE population = 'logs'") == [(True,)]
    assert sql("SELECT DISTINCT evenings, deals FROM league WHERE population = 'logs'") == [(1, DEALS)]
    scores = "SELECT list(score ORDER BY deal) FROM running_totals WHERE player = 'Anna'"
    assert sql(scores) == [([row[0] for row in points(log)],)]


@EITHER_FIRST
@pytest.mark.parametrize("answer", ["--replace", "--keep-both"])
def test_a_row_that_differs_from_its_cards_is_held(ulti, bring, played, league, order, answer):
    log, rows = played[:DEALS], points(played[:DEALS])
    assert bring(sheet((DAY, [*rows[:4], SLIP, *rows[5:]])), log, order) == 1
    assert league() == totals(rows)
    assert ulti("held", question(ulti), answer).status == 0
    assert league() == totals(rows, [SLIP] * (answer == "--keep-both"))
    assert bring(sheet((DAY, [*rows[:4], SLIP, *rows[5:]])), log, order) == 0
    ulti("forget", "log.jsonl")
    assert league() == totals([*rows[:4], SLIP, *rows[5:]])


@pytest.mark.parametrize(
    ("change", "order"),
    [({"players": ["Ana", *NAMES[1:]]}, 1), ({"played_at": None}, -1), ({"played_at": "2026-01-09"}, 1)],
)
@pytest.mark.parametrize("forgotten", ["log.jsonl", "friday.csv"])
def test_another_name_or_date_is_asked_about(ulti, bring, played, sql, change, order, forgotten):
    log = [each | change for each in played[:DEALS]]
    count = "SELECT count(*) FROM deals WHERE population = 'logs'"
    assert bring(sheet((DAY, points(log))), log, order) == 1
    assert sql(count) == [(DEALS,)]
    ulti("forget", forgotten)
    assert (sql(count), ulti("held", "--json").json) == ([(DEALS,)], [])


def test_a_row_that_is_corrected_away_from_its_cards_is_held(ulti, bring, played, league):
    rows = points(played[:DEALS])
    assert bring(sheet((DAY, rows)), played[:DEALS]) == 0
    assert bring(sheet((DAY, [*rows[:4], SLIP, *rows[5:]])), played[:DEALS]) == 1
    assert (ulti("held", question(ulti), "--drop").status, league()) == (0, totals(rows))


def test_a_deal_that_the_sheet_leaves_out_is_set_against_no_other_row(bring, played, league):
    rows = [SLIP, *points(played[:DEALS])]
    assert bring(sheet((DAY, rows[:4] + rows[5:])), played[:8]) == 0
    assert league() == totals(rows)


def test_a_short_log_is_set_against_the_rows_that_it_is_most_like(ulti, bring, played, league, sql):
    rows = points(played[:DEALS])
    slip = tuple(each + change for each, change in zip(rows[5], (2, -1, -1), strict=True))
    assert bring(sheet((DAY, [*rows[:5], slip, SLIP, SLIP, rows[11]])), [played[5], played[11]]) == 1
    assert sql("SELECT DISTINCT deals FROM evening_results") == [(9,)]
    ulti("held", question(ulti), "--replace")
    assert league() == totals([*rows[:6], SLIP, SLIP, rows[11]])


def test_a_log_with_no_row_of_the_sheet_is_named_as_another_sitting(bring, played, league, sql):
    assert bring(sheet((DAY, [SLIP] * 3)), played[:3]) == 0
    assert league() == totals([SLIP] * 3, points(played[:3]))
    assert "so both count" in str(sql("SELECT notes FROM runs WHERE what = 'log.jsonl'"))


def test_a_log_too_short_to_be_told_from_slips_is_asked_about(bring, played, league):
    assert bring(sheet((DAY, [SLIP] * 3)), played[:2]) == 1
    assert league() == totals([SLIP], points(played[:2]))


@EITHER_FIRST
@pytest.mark.parametrize("answer", ["--replace", "--keep-both"])
def test_a_row_that_the_sheet_has_twice_and_the_log_once_is_held(ulti, bring, played, league, order, answer):
    log, rows = played[:DEALS], points(played[:DEALS])
    assert bring(sheet((DAY, [*rows[:5], *rows[4:]])), log, order) == 1
    assert league() == totals(rows)
    assert ulti("held", question(ulti), answer).status == 0
    assert bring(sheet((DAY, [*rows[:5], *rows[4:]])), log, order) == 0
    assert league() == totals(rows, rows[4:5] * (answer == "--keep-both"))
    assert f"as another import has them: {DEALS}." in ulti("forget", "friday.csv").out


def test_an_answer_for_another_log_leaves_the_question_open(ulti, bring, played, tmp_path):
    rows = points(played[:DEALS])
    bring(sheet((DAY, [*rows[:4], SLIP, *rows[5:]])), played[:DEALS])
    asked, other_table = question(ulti), played[DEALS] | {"players": ["Dóra", "Ede", "Feri"]}
    ulti("ingest", write_records(tmp_path / "other.jsonl", other_table), "--replace")
    assert question(ulti) == asked


def test_rows_out_of_order_beside_a_slip_count_once(bring, played, league):
    rows = points(played[:DEALS])
    assert bring(sheet((DAY, [rows[3], *rows[:3], *rows[4:8], SLIP, *rows[9:]])), played[:DEALS]) == 1
    assert league() == totals(rows)


def test_a_log_that_begins_and_ends_later_than_the_sheet_adds_its_other_deals(bring, played, league):
    assert bring(sheet((DAY, points(played[:10]))), played[2:DEALS]) == 0
    assert league() == totals(points(played[:DEALS]))


def test_a_log_of_the_second_sitting_takes_no_row_of_the_first(bring, played, league, sql):
    assert bring(sheet((DAY, points(played[:DEALS]))) + sheet((DAY, points(played[DEALS:]))), played[DEALS:]) == 0
    assert league() == totals(points(played))
    assert sql("SELECT DISTINCT deals FROM evening_results") == [(DEALS,)]
