"""What a house rule does."""

import csv
import io
from random import Random

import numpy as np
import pytest

from ulti_core.analysis.fitted import unfamiliar_options
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.game.seeds import derive_seed
from ulti_core.rules import load_rules
from ulti_core.rules.library import SHIPPED, extend
from ulti_core.training.rounds import _rule_sets


def house(tmp_path, name, text=""):
    (path := tmp_path / f"{name}.toml").write_text(f'extends = "rablo"\n{text}')
    return path


def test_a_rule_set_and_its_twin_differ_in_nothing(ulti, tmp_path):
    rows = ulti("compare", "rablo", house(tmp_path, "twin"), "--deals", 3000, "--json").json
    assert len(rows) == len({row["measure"] for row in rows}) > 50
    assert {row[key] for row in rows for key in ("change", "change_low", "change_high")} <= {0, None}
    assert "Nothing changes at all" in ulti("compare", "rablo", house(tmp_path, "twin"), "--deals", 300).out


def test_the_figures_are_those_of_the_same_deals_played_both_ways(ulti, tmp_path):
    other = house(tmp_path, "no-rekontra", "[kontra]\nceiling = 2")
    done = ulti("compare", "rablo", other, "--deals", 8000, "--seed", 3, "--json")
    found = {row["measure"]: row for row in done.json}
    base, changed = (
        play(load_rules(each), Lineup.of("club"), derive_seed("compare", 3), 0, 8000) for each in ("rablo", other)
    )
    doubled = [np.diff(each.logs.kontras.offsets) > 0 for each in (base, changed)]
    change = doubled[1].astype(int) - doubled[0]
    assert (found["doubled"]["base"], found["doubled"]["value"]) == pytest.approx([each.mean() for each in doubled])
    assert found["doubled"]["change_low"] == pytest.approx(change.mean() - 1.96 * change.std() / 8000**0.5, abs=1e-4)
    assert found["doubled"]["change_low"] > 0 == found["redoubled"]["value"] < found["redoubled"]["base"]
    assert found["seat_0"]["base"] == pytest.approx(base.results["scores"][:, 0].mean())
    assert found["spread"]["value"] == pytest.approx(changed.results["scores"].std(), rel=1e-3)
    assert 10 < found["deals_to_be_ahead"]["base"] < 200
    assert "kontra.ceiling" in done.err


def test_a_sweep_has_each_value_and_a_dearer_bid_is_played_more(ulti):
    done = ulti("compare", "rablo", "--vary", "values.20-100=4,8,12", "--deals", 6000, "--csv")
    shares = {
        row["rules"]: float(row["change"])
        for row in csv.DictReader(io.StringIO(done.out))
        if row["measure"] == "20-100 ev"
    }
    assert list(shares) == [f"values.20-100={value}" for value in (4, 8, 12)]
    assert shares["values.20-100=4"] < shares["values.20-100=8"] == 0 < shares["values.20-100=12"]
    assert "█" in ulti("compare", "rablo", "--vary", "kontra.binds=both,caller", "--deals", 500).out


@pytest.mark.parametrize(
    "arguments",
    [
        ["rablo"],
        ["rablo", "--vary", "values.ulty=4"],
        ["rablo", "--vary", "values.ulti"],
        ["rablo", "--vary", "values.ulti=x"],
        ["rablo", "basic", "--vary", "values.ulti=5"],
    ],
)
def test_a_comparison_that_makes_no_sense_is_refused(ulti, arguments):
    assert ulti("compare", *arguments).status == 2


def test_every_shipped_rule_set_can_be_compared(ulti):
    rows = ulti("compare", "rablo", *SHIPPED, "--deals", 200, "--json").json
    assert {row["rules"] for row in rows if row["measure"] == "doubled"} == set(SHIPPED)
    assert ulti("compare", "ulti120", "rablo", "--deals", 2).status == 0


@pytest.mark.parametrize("card_points", [90, 120])
def test_no_rule_set_of_the_course_is_called_unfamiliar(card_points):
    course = _rule_sets(card_points, Random(1))
    assert [keys for _ in range(400) if (keys := unfamiliar_options(next(course)))] == []


def test_a_price_that_the_fitting_never_varied_is_unfamiliar():
    values = load_rules().tables()["values"]
    dearer = extend(load_rules(), "dear", {"values": {name: values[name] + 1 for name in ("ulti", "negytizes")}})
    assert unfamiliar_options(dearer) == ["values.negytizes"]
