"""Faults of the machine and of the settings are named, in the reader's language."""

import errno
import os
import sqlite3

import pytest

from dashboards.components.words import catalogue
from pipelines.imports import forget
from pipelines.lake import failures
from pipelines.lake.words import tell
from pipelines.statistics.conditions import condition_of
from tests.dashboards.pages import open_page
from tests.helpers import sweep, write_records
from ulti_core.child import Child
from ulti_core.errors import UltiError


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ('[nightly]\nsimulations = [{deals = 5, rules = "rabló2"}]', "rablo"),
        ('[nightly]\nsimulations = [{deals = 5, bots = "clubb"}]', "club"),
        ('[inbox]\nrules = "basik"', "basic"),
        ("[nightly]\nhuor = 3", "nightly.hour"),
    ],
)
def test_a_mistake_in_the_settings_is_named_at_once_and_leaves_the_data_page(ulti, folder, settings, named):
    folder.settings.write_text(settings)
    done = ulti("doctor")
    assert done.status == 1 and named in done.err
    page = open_page("data")
    assert "ulti.toml" in page and named in page and catalogue("en")["columns.accepted"] in page


def test_a_module_in_the_working_folder_does_not_reach_a_child(tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend("")
    with condition_of("trumps >= 4", {}) as condition:
        assert callable(condition)


def test_a_child_that_crashes_is_not_said_to_have_run_out_of_memory():
    with Child() as child, pytest.raises(UltiError, match="crashed: ValueError: invalid literal"):
        child.employ(int, "seven")


def full_database():
    with sqlite3.connect(":memory:") as connection:
        connection.executescript("PRAGMA max_page_count = 2; CREATE TABLE t AS SELECT zeroblob(100000)")


def full_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("fail", [full_database, full_disk])
def test_a_full_disk_is_called_that(ulti, tmp_path, monkeypatch, fail):
    ulti("ingest", write_records(tmp_path / "one.jsonl", sweep()))
    monkeypatch.setattr(forget, "forget", lambda *_, **__: fail())
    assert ulti("forget", "one.jsonl").err.startswith("The disk is full.")


def test_ctrl_c_within_compiled_code_prints_nothing(ulti, monkeypatch):
    def interrupted(*_, **__):
        raise SystemError("returned a result with an exception set") from KeyboardInterrupt()

    monkeypatch.setattr("ulti_core.analysis.coach.hands.advise_hand", interrupted)
    assert ulti("advise", "HA") == (130, "", "")


def test_banners_refusals_and_summaries_are_in_hungarian(ulti, folder, tmp_path):
    failures.record(folder, tell("work.reviews"), tell("upkeep.full_disk"))
    page = open_page("sql", lang="hu", query="DROP TABLE deals")
    assert all(each in page for each in ("elemzések", "Megtelt a lemez", "csak egyetlen SELECT"))
    assert (
        "Jegyzőkönyvek: 1 rendben." in ulti("verify", write_records(tmp_path / "a.jsonl", sweep()), "--lang", "hu").out
    )
