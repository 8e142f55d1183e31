"""Stronger bots' figures beside weaker ones', on the same deals."""

import numpy as np
import pytest

from tests.helpers import CLUB, EXPERT, SEARCH

DEALS = 300
_DEALS = "SELECT contract, declarer_score, d.hand FROM deals JOIN {} USING (deal_id) WHERE population = '{}' ORDER BY deal_id"
_SECOND_HANDS = "(SELECT deal_id, hand FROM dealt_hands WHERE seat = 1) AS d"
_FIGURE = f"SELECT base, value, change_low, change_high FROM bot_differences WHERE population = '{EXPERT}' AND "


def test_a_difference_is_that_of_the_stored_deals_and_outlasts_them(ulti, sql):
    for bots, deals in ("club", DEALS), ("expert", DEALS // 3), ("expert", DEALS):
        assert ulti("simulate", "--bots", bots, "--deals", deals, "--seed", 5).status == 0
    sides = [list(zip(*sql(_DEALS.format(_SECOND_HANDS, each)), strict=True)) for each in (CLUB, EXPERT)]
    assert sides[0][2] == sides[1][2]
    ulti_points = np.array([np.where(np.array(names) == "ulti", scores, np.nan) for names, scores, _ in sides])
    figure = _FIGURE + "contract = 'ulti' AND measure = 'ev'"
    ((base, value, low, high),) = sql(figure)
    assert (base, value) == pytest.approx(np.nanmean(ulti_points, axis=1))
    resampled = ulti_points[:, np.random.default_rng(1).integers(DEALS, size=(4000, DEALS))]
    changes = np.diff(np.nanmean(resampled, axis=2), axis=0)
    assert (high - low) / 2 == pytest.approx(2 * changes.std(), rel=0.08)
    for measure in "share", "success_rate", "main_rate":
        stats = f"SELECT {measure} FROM contract_stats WHERE contract = 'ulti' ORDER BY population"
        ((*both, _, _),) = sql(_FIGURE + f"contract = 'ulti' AND measure = '{measure}'")
        assert both == pytest.approx([each for (each,) in sql(stats)])
    doubled = f"SELECT count(DISTINCT deal_id) / {DEALS} FROM kontras WHERE population = '{EXPERT}'"
    assert sql(_FIGURE + "contract IS NULL AND measure = 'doubled'")[0][1] == pytest.approx(sql(doubled)[0][0])
    assert ulti("prune", "--before", "2999-01-01").status == 0
    assert sql("SELECT count(*) FROM deals") == [(0,)]
    assert sql(figure) == [pytest.approx((base, value, low, high))]


def test_each_bot_is_set_against_all_weaker_ones_and_a_mixed_table_against_none(ulti, sql):
    for bots in "search", "expert,club,club", "club":
        assert ulti("simulate", "--bots", bots, "--deals", 2).status == 0
    pairs = sql("SELECT DISTINCT population, baseline FROM bot_differences ORDER BY ALL")
    assert pairs == [(SEARCH, CLUB), (SEARCH, EXPERT)]
