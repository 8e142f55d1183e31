"""Bots' deals, written as a club would write them. Their cards give the expected figures."""

from functools import cache
from itertools import accumulate
from random import Random

import numpy as np
import pytest

from tests.ulti_core.sheets import read
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.rules import load_rules
from ulti_core.rules.library import SHIPPED

NAMES = ("Anna", "Béla", "Cili")
DEALS, COMMON = 5000, 250
rule_set = cache(load_rules)


@cache
def played(rules):
    return play(load_rules(rules), Lineup.of("club"), 19, 0, DEALS).results


def story(result, rules):
    if result["contract"] < 0:
        return ["", ""]
    return [
        NAMES[result["declarer"]],
        rule_set(rules).ladder[result["contract"]].name + " hand" * int(result["hand_game"]),
    ]


def as_sheet(rows):
    return "".join(";".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("rules", SHIPPED)
def test_a_sheet_of_declarer_contract_and_points_gives_the_figures_of_the_cards(tmp_path, rules):
    cards = played(rules)
    rows = [["declarer", "contract", *NAMES], *([*story(each, rules), *each["scores"]] for each in cards)]
    found = read(tmp_path / "s.csv", as_sheet(rows), rules=load_rules(rules))
    assert found.scores == cards["scores"].tolist()
    written = np.array([each.scored.results[each.row] for each in found.verdicts])
    for column in "contract", "declarer", "scores":  # which make the totals, and each contract's mean earnings
        assert (written[column] == cards[column]).all()
    for contract in set(cards["contract"]) - {-1}:
        its = cards["contract"] == contract
        for made in ("made", "main_made") if its.sum() >= COMMON else ():
            assert written[made][its].mean() == pytest.approx(cards[made][its].mean(), abs=0.05), contract


def test_a_hand_game_that_the_sheet_does_not_name_is_right_too(tmp_path):
    cards = played("ulti120")[:500]
    rows = [["declarer", "contract", *NAMES], *([*story(each, "ulti120"), *each["scores"]] for each in cards)]
    found = read(tmp_path / "s.csv", as_sheet(rows).replace(" hand", ""), rules=load_rules("ulti120"))
    assert found.scores == cards["scores"].tolist()


@pytest.mark.parametrize("is_told", [False, True])
@pytest.mark.parametrize("layout", ["changes", "totals", "closing sum", "money"])
def test_an_ordinary_evening_is_never_misread_and_seldom_asked_about(tmp_path, layout, is_told):
    random, asked, stake = Random(5), 0, 20 if layout == "money" else 1
    for _ in range(100):
        deals = played("rablo")[random.sample(range(DEALS), 12)]
        cells = [stake * each["scores"] for each in deals]
        stories = [story(each, "rablo") if is_told else [number] for number, each in enumerate(deals, 1)]
        rows = [
            [*told, *each]
            for told, each in zip(stories, accumulate(cells) if layout == "totals" else cells, strict=True)
        ]
        rows += [[*[""] * len(stories[0]), *sum(cells)]] * (layout == "closing sum")
        title = [["Tét: 20 Ft"]] * (layout == "money" and not is_told)
        found = read(
            tmp_path / "s.csv", as_sheet([*title, [*(["declarer", "contract"] if is_told else ["#"]), *NAMES], *rows])
        )
        asked += bool(found.verdicts[0].entry.question)
        assert found.verdicts[0].entry.question or list(filter(any, found.scores)) == list(
            filter(any, deals["scores"].tolist())
        )
    assert asked <= 1
