"""What the pages make of the studies' figures."""

import random
import re
from html import escape, unescape
from itertools import product

import polars as pl
import pytest
from streamlit.testing.v1 import AppTest

from dashboards.answers.bid_chart import chart_lines
from dashboards.answers.questions import AUCTION_QUESTIONS, HAND_QUESTIONS
from dashboards.answers.sentences import advise, advise_bids
from dashboards.answers.verdicts import HOLDING, TOPS, Holding, judge_bids
from dashboards.components.words import catalogue
from pipelines.figures.studies import Breakdown
from pipelines.simulation.studies.files import find_study, shipped_studies
from pipelines.simulation.studies.results import pairs
from pipelines.statistics.snapshot import Snapshot
from tests.dashboards.pages import draw_page, open_page
from tests.helpers import NASTY_NAME, ROOT


def made_up(name, columns, groups):
    """`groups` has each group's gain of the second choice; and its size, if that is not 100, which gives ±1 point."""
    rival, choice = shipped_studies()[name].definition.choices
    rows = [(*values, *(*each, 100)[:2]) for values, each in groups.items()]
    finest = pl.DataFrame(rows, [*columns, "gain", "situations"], orient="row", strict=False)
    gain, size = pl.col("gain"), pl.col("situations")

    def paired(by):
        pooled = finest.group_by(by).agg((gain * size).sum() / size.sum(), size.sum()).sort(by)
        interval = {"gain_low": gain - 10 / size.sqrt(), "gain_high": gain + 10 / size.sqrt()}
        return pooled.with_columns(choice=pl.lit(choice), rival=pl.lit(rival), main_rate=0.5, **interval)

    return paired


def sentence(name, by, groups, finer=()):
    breakdown = Breakdown(*(*by, None)[:2], finer)
    return advise(shipped_studies()[name], made_up(name, [*by, *finer], groups), breakdown).sentence


def sentence_and_chart(name, groups, finer=()):
    bids = judge_bids(made_up(name, [*HOLDING, *finer], groups), finer)
    return advise_bids(shipped_studies()[name], bids).sentence, chart_lines(bids[-1])


def is_told_to_bid(text, holding):
    """Reads an English sentence as a player would."""
    for trumps, cards in re.findall(r"with (\d) or more trumps([^;]*)", text):
        for case in cards.split(", or "):
            top = 3 if "ace and ten" in case else 2 if "trump ace" in case else 1 if "top trump" in case else 0
            aces = re.search(r"(a|\d)( or more)? side ace", case)
            if holding.covers(Holding(int(trumps), top, int(aces[1].replace("a", "1")) if aces else 0)):
                return True
    return False


def verdict(text):
    return unescape(re.search(r"answer verdict[^>]*><p>(.*?)</p>", text)[1])


def test_every_shipped_study_is_one_click_away_and_is_worded():
    assert sorted(HAND_QUESTIONS + AUCTION_QUESTIONS) == sorted(shipped_studies())
    for name, study in shipped_studies().items():
        advice = [f"advice.{choice}" for choice in study.definition.choices if study.by]
        assert {f"questions.{name}", f"about.{name}", *advice} <= catalogue("hu").keys()


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        (
            {(1,): [-9], (2,): [-5], (3,): [0.9], (4,): [2], (5,): [9, 3]},
            "Double with 4 or more trumps; keep quiet with 1–2 trumps; there is no clear answer with 3 trumps.",
        ),
        ({(0,): [3], (1,): [-3], (2,): [3]}, "Double with 0 or 2 or more trumps; keep quiet with 1 trump."),
        ({(3,): [0.5], (4,): [20, 2]}, "The situations played so far cannot tell the choices apart."),
    ],
)
def test_a_sentence_advises_only_what_the_intervals_bear_out(groups, expected):
    assert sentence("kontra-ulti", ["trumps"], groups) == expected


def test_no_advice_is_given_to_a_group_of_which_a_part_clearly_loses_by_it():
    groups = {(3, 1): [-5], (3, 2): [-5], (4, 1): [9], (4, 2): [-3]}
    assert sentence("kontra-ulti", ["trumps"], groups, ("defender",)).startswith(
        "Keep quiet with 3 trumps; with 4 trumps it depends on “"
    )
    groups = {(5, True, False, 1, 3): [9], (5, True, False, 1, 4): [-3], (6, True, False, 1, 3): [4]}
    assert sentence_and_chart("ulti", groups, ("longest_side",))[0].startswith("Bid ulti with 6 or more trumps if")


def test_four_aces_needs_the_trump_ace_and_rare_strong_hands_follow_weaker_ones():
    groups = {(5, True, False, 2): [3, 900], (5, False, True, 3): [-11], (5, True, True, 1): [-5]}
    text, chart = sentence_and_chart("four-aces", groups | {(7, True, True, 3): [-1, 10]})
    assert text.startswith("Bid four aces with 5 or more trumps if you hold the trump ace plus 2 or more side aces; o")
    assert chart == {5: ["2+", "2+", "–", "–"], 7: ["2+", "2+", "?", ""]}


@pytest.mark.parametrize("seed", range(20))
def test_the_sentence_and_the_bid_chart_agree_and_never_advise_a_clear_loser(seed):
    dice, groups = random.Random(seed), {}
    holdings = [each for each in map(Holding._make, product(range(3, 8), range(4), range(4))) if each.can_exist]
    for trumps, top, aces in holdings:
        gain = 2 * trumps + top + 2 * aces - 14 + dice.gauss(0, 2)
        groups[trumps, top > 1, top % 2 == 1, aces] = [gain, dice.choice([3, 12, 100, 400])]
    text, chart = sentence_and_chart("ulti", groups)
    assert text.startswith("Bid ulti")
    for holding, (gain, situations) in zip(holdings, groups.values(), strict=True):
        cell = chart[holding.trumps][len(TOPS) - 1 - holding.top]
        is_told = is_told_to_bid(text, holding)
        assert is_told == (cell.endswith("+") and holding.side_aces >= int(cell[0]))
        assert not (is_told and situations >= 10 and gain < -10 / situations**0.5)


def test_choices_are_compared_in_pairs_on_the_same_situations(ulti, folder, sql):
    ulti("study", "betli", "--situations", 300)
    rows = pairs(Snapshot(folder), shipped_studies()["betli"].changed(situations=300), [])
    ((expected,),) = sql(
        "SELECT avg(points) FILTER (choice = 'rebetli') - avg(points) FILTER (choice = 'betli') FROM study_trials"
    )
    pair, alone = (rows.filter(choice="rebetli", rival=rival).row(0, named=True) for rival in ("betli", "parti"))
    assert (len(rows), pair["situations"], pair["gain"]) == (6, 300, pytest.approx(expected))
    assert pair["gain_high"] - pair["gain"] < alone["gain_high"] - alone["gain"]


def test_an_answer_is_that_of_the_chosen_rules_in_either_language(ulti):
    ulti("simulate", "--deals", 20, "--rules", "basic")
    ulti("simulate", "--deals", 20)
    rows = ulti("study", "kontra-ulti", "--situations", 400, "--json").json
    assert sum(row["gain"] * row["situations"] for row in rows if row["trumps"] == 2) < 0
    assert re.match(r"Keep quiet with [01]–[23] trumps", verdict(open_page("auction")))
    assert re.match(r"[01]–[23] aduval ne kontrázz", verdict(open_page("auction", lang="hu")))
    assert "has not been run under basic" in verdict(open_page("auction", rules="basic"))


def test_a_study_is_built_run_and_kept_and_its_words_stay_text(folder, sql):
    app = AppTest.from_file(ROOT / "dashboards" / "app.py", default_timeout=180)
    menus = {"decision": "lead", "choices": "play trump,play side", "if": "trumps", "if_trumps": "4"}
    app.query_params.update(task="new", title=NASTY_NAME, name="leads", situations="500", **menus)
    app.switch_page("screens/studies.py").run()
    for label in "Run it now", "Keep it":
        next(each for each in app.button if each.label.startswith(label)).click().run()
    assert find_study(folder, "leads").definition.where == "trumps >= 4"
    ((gain, situations),) = sql("SELECT gain, situations FROM study_stats WHERE place = 2")
    text = open_page("studies", study="leads")
    assert situations == 500
    assert f"{gain:+.2f}".replace("-", "−") in text
    assert verdict(text).startswith("Compared with “play trump”, “play side suit”")
    assert escape(NASTY_NAME) in text
    assert NASTY_NAME not in text


def test_a_study_from_the_menus_keeps_its_question_in_both_languages(folder):
    app = draw_page(
        "studies", task="new", decision="lead", choices="play trump,play side", name="leads", situations="500"
    )
    for label in "Run it now", "Keep it":
        next(each for each in app.button if each.label.startswith(label)).click().run()
    study = find_study(folder, "leads")
    assert "play trump" in study.question("en") and "adu" in study.question("hu")
