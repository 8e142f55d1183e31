"""Evenings that are typed or corrected on the dashboard."""

from decimal import Decimal

import pytest
from msgspec.structs import replace

from pipelines.club.corrections import open_evening, save_evening, stored_evenings
from pipelines.lake.folder import DataFolder
from pipelines.statistics.database import prepare
from pipelines.statistics.sql_command import run_query
from tests.helpers import NASTY_NAME
from tests.pipelines import formats
from tests.pipelines.sheets import DAY, payments, sheet, written
from ulti_core.errors import UltiError
from ulti_core.records.sheets import TypedEvening, TypedRow, judge_typed
from ulti_core.rules import load_rules
from ulti_core.rules.library import extend


def opened_in(folder):
    (evening,) = stored_evenings(folder)
    return open_evening(folder, evening)


@pytest.mark.parametrize(
    ("story", "scores"),
    [
        ({"contract": "ulti", "kontra": "ulti rekontra; parti", "failed": "ulti"}, (-36, 18, 18)),
        ({"contract": "betli", "kontra": f"betli ×16: {NASTY_NAME}; betli: Kiss Béla"}, (90, -80, -10)),
        ({"contract": "parti", "silent": "-def ulti"}, (10, -5, -5)),
        ({"contract": "ulti", "failed": "conceded"}, (-28, 14, 14)),
    ],
)
def test_the_points_of_a_typed_deal_are_worked_out(story, scores):
    evening = TypedEvening(["Anna", NASTY_NAME, "Kiss Béla"], DAY, [TypedRow({"declarer": "Anna", **story})])
    (verdict,) = judge_typed(evening, extend(load_rules(), "ours", {"kontra": {"ceiling": 64}}))
    assert (verdict.message, verdict.seat_scores) == (None, scores)


def test_a_correction_in_the_grid_is_not_undone_by_the_old_file(folder, ulti, sql, tmp_path):
    rows = payments(6)
    path = written(tmp_path / "s.csv", sheet((DAY, [*rows, "lots,1,1"])))
    ulti("ingest", path, "--cells", "changes")
    opened = opened_in(folder)
    assert opened.typed.rows[6].points == ["lots", "1", "1"]
    edited = replace(opened.typed, rows=[*opened.typed.rows[1:6], TypedRow({}, ["-2", "1", "1"])], stake=Decimal(5))
    save_evening(folder, opened, edited)
    state = "SELECT deals, money, (SELECT count(*) FROM rejects) FROM league WHERE player = 'Anna'"
    assert sql(state) == [(6, 5 * (sum(row[0] for row in rows[1:]) - 2), 0)]
    with pytest.raises(UltiError, match="has changed"):
        save_evening(folder, opened, opened.typed)
    for text in path.read_text(), f"{path.read_text()}{DAY},2,-1,-1\n":
        assert ulti("ingest", written(path, text), "--cells", "changes", "--json").json["accepted"] == 0
    ulti("held", ulti("held", "--json").json[0]["id"], "--drop")
    assert ulti("ingest", written(path, f"{text}\n"), "--cells", "changes", "--json").json["held"] == 0


def test_a_stake_stays_while_the_file_grows_and_is_corrected(folder, ulti, sql, tmp_path):
    rows = payments(6)
    ulti("ingest", written(tmp_path / "s.csv", sheet((DAY, rows))), "--cells", "changes")
    save_evening(folder, opened_in(folder), replace(opened_in(folder).typed, stake=Decimal(10)))
    for later in [*rows, (20, -10, -10)], [(14, -7, -7), *rows[1:], (20, -10, -10)]:
        ulti("ingest", written(tmp_path / "s.csv", sheet((DAY, later))), "--cells", "changes")
        assert sql("SELECT money FROM league WHERE player = 'Anna'") == [(10 * sum(row[0] for row in later),)]


def test_an_evening_of_format_1_goes_through_the_grid_unchanged(tmp_path):
    formats.unpack(1, tmp_path)
    folder = prepare(DataFolder(tmp_path))

    def parts():
        with run_query(
            folder, "SELECT deal_id, parts FROM parts JOIN deals USING (deal_id) WHERE file = 'sheet.csv' ORDER BY ALL"
        ) as result:
            return result.fetchall()

    before, opened = parts(), opened_in(folder)
    (run,) = save_evening(folder, opened, opened.typed).runs
    assert (run.count("duplicate"), run.count("read"), parts()) == (5, 5, before)
