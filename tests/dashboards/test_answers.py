"""What the pages make of the studies' figures."""

import re
from html import escape, unescape

import polars as pl
import pytest
from streamlit.testing.v1 import AppTest

from dashboards.answers.bid_chart import chart_lines
from dashboards.answers.questions import AUCTION_QUESTIONS, HAND_QUESTIONS, Breakdown
from dashboards.answers.sentences import answer
from dashboards.components.words import catalogue
from pipelines.simulation.studies.files import find_study, shipped_studies
from tests.dashboards.test_pages import open_page
from tests.helpers import NASTY_NAME, ROOT


def figures(by, choices, groups):
    """`groups` has each group's gain of the second choice, give or take one point; and its size, if that is not 100."""
    rows = []
    for values, (gain, situations, *_) in ((values, (*each, 100)) for values, each in groups.items()):
        for choice, middle, margin in zip(choices, (0, gain), (0, 1), strict=True):
            interval = {"gain": float(middle), "gain_low": middle - margin, "gain_high": middle + margin}
            rows.append({"choice": choice, "situations": situations, **dict(zip(by, values, strict=True)), **interval})
    return pl.DataFrame(rows)


def sentence(name, by, groups):
    study = shipped_studies()[name]
    breakdown = Breakdown(*(*by, None, None)[:2], ())
    return answer(study, figures(by, study.definition.choices, groups), breakdown).sentence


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
            "Double with 4 trumps; keep quiet with 1–2 trumps; it is too close to call with 3 trumps.",
        ),
        ({(0,): [3], (1,): [-3], (2,): [3]}, "Double with 0 or 2 trumps; keep quiet with 1 trump."),
        ({(3,): [0.5], (4,): [20, 2]}, "The situations played so far cannot tell the choices apart."),
    ],
)
def test_a_sentence_advises_only_what_the_intervals_bear_out(groups, expected):
    assert sentence("kontra-ulti", ["trumps"], groups) == expected


def test_a_rare_strong_hand_is_not_told_to_leave_it():
    weak = {(4, 0): [-5], (4, 1): [-2], (4, 3): [4, 2]}
    strong = {(5, 0): [2], (5, 1): [3], (5, 3): [4, 2]}
    assert sentence("ulti", ["trumps", "side_aces"], weak | strong) == (
        "Bid ulti with 5 trumps; open a parti with 4 trumps and 0–1 side aces."
    )


def test_the_bid_chart_lets_a_holding_follow_a_weaker_one_unless_it_lost():
    groups = {
        (4, False, False, 2): [-3],
        (4, True, False, 0): [-3],
        (4, True, False, 1): [3],
        (5, True, False, 1): [-3],
        (5, True, True, 2): [0],
    }
    frame = figures(["trumps", "trump_ace", "trump_ten", "side_aces"], ["parti", "ulti"], groups)
    assert chart_lines(frame) == {4: ["1+", "1+", "?", "–"], 5: ["1+", "2+", "?", "?"]}


def test_an_answer_is_that_of_the_chosen_rules_in_either_language(ulti):
    ulti("simulate", "--deals", 20, "--rules", "basic")
    ulti("simulate", "--deals", 20)
    rows = ulti("study", "kontra-ulti", "--situations", 400, "--json").json
    assert sum(row["gain"] * row["situations"] for row in rows if row["trumps"] == 2) < 0
    assert re.match(r"Keep quiet with [01]–[23] trumps", verdict(open_page("auction")))
    assert re.match(r"[01]–[23] aduval maradj csendben", verdict(open_page("auction", lang="hu")))
    assert "has not been run under basic" in verdict(open_page("auction", rules="basic"))


def test_a_study_is_built_run_and_kept_and_its_words_stay_text(folder, sql):
    app = AppTest.from_file(ROOT / "dashboards" / "app.py", default_timeout=180)
    menus = {"decision": "lead", "choices": "play trump,play side", "if": "trumps", "if_trumps": "4"}
    app.query_params.update(task="new", title=NASTY_NAME, name="leads", situations="500", **menus)
    app.switch_page("screens/studies.py").run()
    app.button(key="run study").click().run()
    app.button(key="keep study").click().run()
    assert find_study(folder, "leads").definition.where == "trumps >= 4"
    ((gain, situations),) = sql("SELECT gain, situations FROM study_stats WHERE place = 2")
    text = open_page("studies", study="leads")
    assert situations == 500
    assert f"{gain:+.2f}".replace("-", "−") in text
    assert verdict(text).startswith("Compared with “play trump”, “play side suit”")
    assert escape(NASTY_NAME) in text
    assert NASTY_NAME not in text
