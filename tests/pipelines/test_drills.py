"""Which drill comes next, and what an answer changes."""

from datetime import UTC, datetime, timedelta

import dagster as dg

from pipelines.defs import drills as definitions
from pipelines.defs.resources import WarehouseResource
from pipelines.practice import drills
from pipelines.practice.drills import OWN, Drill
from tests.helpers import beaten_seven, dated, sweep, write_records
from ulti_core import load_rules
from ulti_core.analysis.coach.puzzles import Puzzle


def drill(number, theme="lead"):
    return Drill.of(theme, load_rules(), Puzzle({"seat": number}, "pass"))


def answer(folder, name, asked, is_right):
    drills.answer(folder, name, asked, is_right, drills.learner(folder, name).answers)


def test_a_first_try_moves_both_ratings_and_a_stale_screen_moves_none(folder):
    drills.keep(folder, [asked := drill(1)])
    answer(folder, "Anna", asked, False)
    drills.answer(folder, "ANNA", asked, True, 0)
    answer(folder, "anna", asked, True)
    anna = drills.learner(folder, "Anna")
    assert (anna.rating, drills.find(folder, asked.id).rating, anna.answers) == (1440, 1560, 2)
    assert drills.learner(folder, "Béla").rating == 1500


def test_joined_names_share_their_drills_until_they_are_parted(folder, ulti, tmp_path):
    for name, deal in ("Laci", sweep()), ("Kiss Laci", beaten_seven()):
        ulti("ingest", write_records(tmp_path / f"{name}.jsonl", dated(deal, players=[name, "Béla", "Cili"])))
    drills.keep(folder, [drill(1), drill(2)])
    answer(folder, "Laci", drill(1), False)
    ulti("players", "--join", "Kiss Laci", "Laci")
    answer(folder, "kiss laci", drill(2), True)
    both = drills.learner(folder, "Kiss Laci")
    assert (both.met, list(both.cards)) == ({drill(1).id, drill(2).id}, [drill(1).id])
    assert (drills.learner(folder, "Laci"), drills.person_behind(folder, "laci")) == (both, "Kiss Laci")
    ulti("players", "--part", "Laci")
    assert [len(drills.learner(folder, name).cards) for name in ("Laci", "Kiss Laci")] == [1, 0]


def test_what_is_solved_at_once_never_comes_back(folder):
    drills.keep(folder, [drill(1), drill(2, "bid")])
    answer(folder, "Anna", drills.next_drill(folder, "Anna", ["lead"]), True)
    assert drills.next_drill(folder, "Anna", ["lead"]) is None
    assert drills.next_drill(folder, "Béla", ["lead"]).id == drill(1).id


def test_a_miss_comes_back_at_growing_intervals_until_it_is_solved(folder, monkeypatch):
    class Clock(datetime):
        at = datetime.now(UTC)

        @classmethod
        def now(cls, _=None):
            return cls.at

    monkeypatch.setattr("fsrs.scheduler.datetime", Clock)
    monkeypatch.setattr(drills, "datetime", Clock)
    drills.keep(folder, [drill(2)])
    answer(folder, "Anna", missed := drill(1, OWN), False)
    assert drills.next_drill(folder, "Anna", [OWN, "lead"]).id == drill(2).id
    assert drills.next_drill(folder, "Béla", [OWN]) is None
    waits = []
    while due := drills.learner(folder, "Anna").coming_back.get(missed.id):
        waits.append(due - Clock.at)
        Clock.at = due
        assert drills.next_drill(folder, "Anna", [OWN, "lead"]).id == missed.id
        answer(folder, "Anna", missed, True)
    assert waits == sorted(waits) and waits[0] < timedelta(minutes=2) and waits[-1] > timedelta(days=5)


def test_the_asset_finds_drills_when_the_sensor_sees_them_run_out(folder, monkeypatch):
    monkeypatch.setattr(drills, "_DEALS_A_ROUND", 4)
    monkeypatch.setattr(drills, "_MOST_DEALS_A_DRILL", 8)
    warehouse = WarehouseResource(path=str(folder.root))

    def tick():
        with dg.build_sensor_context(resources={"warehouse": warehouse}) as context:
            return definitions.drills_sensor(context)

    assert isinstance(tick(), dg.SkipReason)
    answer(folder, "Anna", drill(1), True)
    assert isinstance(tick(), dg.RunRequest)
    config = {"ops": {"drills": {"config": {"each_theme": 1}}}}
    assert dg.materialize([definitions.drills], resources={"warehouse": warehouse}, run_config=config).success
    assert drills.unmet_by_theme(folder).total() > 0
