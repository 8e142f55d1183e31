"""Stored reviews: who loses points, each deal once, within the budget, and gone with its import."""

import dagster as dg
import pyarrow.parquet as pq
import pytest

from dashboards.records.skill import level_in_words
from pipelines.definitions import defs
from pipelines.defs.resources import WarehouseResource
from pipelines.defs.reviews import review_sensor
from pipelines.simulation import reviews
from pipelines.simulation.reviews import left_of_budget
from pipelines.simulation.workers import Workers
from tests.dashboards.pages import open_page
from tests.helpers import beaten_seven, dated, sweep, write_records
from ulti_core import Game, bot


def played(number):
    """Vera plays at random against two club bots."""
    game, seats = Game(seed=5, number=number), [bot("club")] * 3
    names, seats[number % 3] = ["Anna", "Béla"], bot("random", number)
    names.insert(number % 3, "Vera")
    while not game.is_over:
        game.apply(seats[game.turn](game.view()))
    return game.record() | {"id": number, "players": names, "played_at": f"2026-03-{1 + 4 * number:02}"}


def test_reviews_find_the_weak_player_and_go_with_their_import(ulti, sql, tmp_path, folder):
    ulti(
        "ingest",
        write_records(tmp_path / "a.jsonl", *map(played, range(4))),
        write_records(tmp_path / "b.jsonl", played(4)),
    )
    assert "2 deals wait" in ulti("skill", "--review", 3).err
    assert sql("SELECT DISTINCT deal_id FROM reviewed_deals ORDER BY 1") == [(3,), (4,), (5,)]
    rows = ulti("skill", "--review", 9, "--json").json
    assert (rows[-1]["player"], [row["deals"] for row in rows], left_of_budget(folder, 7)) == ("Vera", [5, 5, 5], 2)
    assert rows[-1]["score"] == pytest.approx(sql("SELECT total / deals FROM league WHERE player = 'Vera'")[0][0])
    by_kind = ulti("skill", "--player", "vera", "--json").json
    assert sum(row["loss"] for row in by_kind) == pytest.approx(rows[-1]["loss"])
    page = open_page("players", population="logs", player="Vera")
    assert all(each in page for each in (f"<b>{rows[-1]['loss']:.2f}</b>", "deals?", "&amp;step="))
    ulti("forget", "a.jsonl")
    on_disk = [pq.ParquetFile(path).read()["deal_id"].to_pylist() for path in folder.batches.glob("review-*/*.parquet")]
    assert {deal for deals in on_disk for deal in deals} == {5}


def test_a_long_review_turns_from_forgotten_deals_to_new_ones(ulti, tmp_path, folder, sql, monkeypatch):
    def replace_the_log(_):
        if not sql("FROM deals WHERE file = 'new.jsonl'"):
            ulti("forget", "old.jsonl")
            ulti("ingest", write_records(tmp_path / "new.jsonl", dated(beaten_seven())))

    monkeypatch.setattr(reviews, "_A_BATCH", 1)
    ulti("ingest", write_records(tmp_path / "old.jsonl", dated(sweep()), dated(sweep(), id=2)))
    assert reviews.review_new(folder, 2, Workers(1), replace_the_log) == 1
    assert sql("SELECT DISTINCT file FROM reviewed_deals JOIN deals USING (deal_id)") == [("new.jsonl",)]


def test_the_sensor_asks_once_for_what_came_in_and_keeps_to_the_budget(ulti, tmp_path, folder, sql):
    folder.settings.write_text("[reviews]\ndeals_a_day = 1")
    resources = {"warehouse": WarehouseResource()}
    with dg.instance_for_test() as instance, dg.build_sensor_context(instance, resources=resources) as context:
        assert isinstance(review_sensor(context), dg.SkipReason)
        ulti("ingest", write_records(tmp_path / "a.jsonl", dated(sweep()), dated(beaten_seven(), id=2)))
        assert [type(review_sensor(context)) for _ in range(2)] == [dg.RunRequest, dg.SkipReason]
        assert defs.resolve_job_def("review").execute_in_process(instance=instance).success
        assert review_sensor(context).skip_message == "The day's budget is spent."
    assert sql("SELECT DISTINCT deal_id FROM reviewed_deals") == [(2,)]


def test_a_member_is_not_given_the_mistakes_of_a_namesake_in_the_samples(ulti, tmp_path):
    population = "samples by club v3 bots"
    ulti("ingest", write_records(tmp_path / "a.jsonl", *(played(n) | {"origin": population} for n in range(3))))
    ulti("skill", "--review", 3)
    assert "of_samples=1" in open_page("players", population=f"logs: {population}", player="Vera")
    assert "deals?" in open_page("drills", theme="own", of="Vera", of_samples="1", name="Vera")
    assert "deals?" not in open_page("drills", theme="own", of="Vera", name="Vera")
    assert level_in_words(0, 0, 0) in open_page("me", name="Vera")
