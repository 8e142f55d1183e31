"""Ratings find planted skill, and say how sure they are."""

import numpy as np
import pytest

from tests.pipelines.sheets import sheet, written
from tests.seasons import MEMBERS, planted, rated, write_season


@pytest.mark.parametrize(("spread", "evenings"), [(2.5, 330), (1.0, 330), (2.5, 100)])
def test_the_intervals_hold_the_truth_19_times_in_20(spread, evenings):
    held = []
    for seed in range(40):
        skill, tables = planted(seed, evenings=evenings, spread=spread)
        held += [row["low"] <= skill[MEMBERS.index(row["player"])] <= row["high"] for row in rated(tables).rows()]
    assert 0.90 <= np.mean(held) <= 0.98


def test_ratings_see_through_the_company_that_raw_totals_depend_on(ulti, tmp_path):
    skill, tables = planted(1)
    ulti("ingest", write_season(tmp_path, tables, MEMBERS), "--keep-both")
    ratings = {row["player"]: row for row in ulti("ratings", "--json").json}
    totals = {row["player"]: row["total"] / row["deals"] for row in ulti("league", "--json").json}
    assert sum(row["deals"] for row in ratings.values()) == 3 * 330 * 30
    found = np.corrcoef(skill, [ratings[name]["rating"] for name in MEMBERS])[0, 1]
    assert found > 0.9 > np.corrcoef(skill, [totals[name] for name in MEMBERS])[0, 1]
    assert sum(row["rating"] for row in ratings.values()) == pytest.approx(0, abs=1e-6)


def test_the_evenings_that_it_asks_for_do_tell_two_members_apart():
    gaps = []
    for seed in range(30):
        found = rated(planted(seed, members=3, evenings=8, spread=1.5)[1])
        if (gap := found.gap(*found.players[:2])).more_deals:
            # By the central limit theorem: the difference of two scores has three times a score's variance.
            known = 1 / np.array([1, -1, 0]).dot(found.covariance).dot([1, -1, 0])
            gaps.append(gap.points * (known + gap.more_deals * 2.25 / (3 * 2 * 63.2)) ** 0.5)
    assert len(gaps) > 10
    assert np.mean(gaps) == pytest.approx(1.96, abs=0.15)


def test_a_guest_is_an_opponent_and_one_lucky_evening_proves_little(ulti, tmp_path):
    rows = [(20, -10, -10), (-4, 8, -4), (2, -1, -1), (-5, -5, 10)]
    ulti("ingest", written(tmp_path / "a.csv", sheet(("2026-03-13", rows), names=("Anna", "Béla", "Feri (guest)"))))
    anna, bela = ulti("ratings", "--json").json
    assert (anna["player"], bela["player"]) == ("Anna", "Béla")
    assert anna["low"] < 0 < anna["rating"] < 13 / 4 / 2
    said = ulti("ratings", "--versus", "béla", "anna").err
    assert "Anna" in said and "both played, Béla did better on 0 of those, and Anna on 1" in said
    assert ulti("ratings", "--since", "2026-03-14", "--json").json == []
    assert ulti("ratings", "--versus", "Anna", "Feri (guest)").status == 2


def test_a_dealer_who_pays_moves_nobodys_rating(ulti, tmp_path):
    text = "date,dealer,declarer,contract,A,B,C,D\n2026-03-13,D,A,ulti,15,-5,-5,-5\n2026-03-13,D,B,ulti,-5,15,-5,-5\n2026-03-13,D,C,ulti,-5,-5,15,-5\n"
    ulti("ingest", written(tmp_path / "a.csv", text))
    assert {row["player"]: round(row["rating"], 6) for row in ulti("ratings", "--json").json} == dict.fromkeys("ABC", 0)
