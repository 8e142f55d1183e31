import pytest

from tests.helpers import SWEEP_HANDS
from ulti_core.analysis.advice import advise
from ulti_core.errors import UltiError
from ulti_core.rules import load_rules
from ulti_core.rules.library import SHIPPED

RABLO = load_rules()


def test_advice_for_a_sure_hand_takes_every_part():
    hand = "HA HT HK HO HU H9 H8 H7 LA AA B7 B8"
    best = advise(hand, RABLO, samples=400).options[0]
    assert (best.contract.replace("teritett ", ""), best.discard, best.success_rate) == (
        "piros 40-100 ulti durchmars",
        "B8 B7",
        1,
    )
    assert best.ev_low >= 2 * (8 + 8 + 24)


def test_advice_over_a_bid_weighs_the_talon_against_passing():
    strong = advise("HA HT HK HO HU H7 LA AA BA B8", RABLO, "ulti", samples=400).options
    weak = advise("HU H9 BK B9 LK LU L8 AK AU A9", RABLO, "piros 40-100 ulti", samples=400).options
    assert [each.action for each in strong] == ["take_talon", "pass"]
    assert [each.action for each in weak] == ["pass", "take_talon"]


@pytest.mark.parametrize("name", SHIPPED)
def test_advice_is_ranked_under_every_rule_set(name):
    for cards, over in (f"{SWEEP_HANDS[0]} H7 H8", None), (f"{SWEEP_HANDS[1]} B7 B8", "ulti"), (SWEEP_HANDS[2], "ulti"):
        options = advise(cards, load_rules(name), over, samples=100).options
        assert [each.ev for each in options] == sorted((each.ev for each in options), reverse=True)
        assert all(each.ev_low <= each.ev <= each.ev_high for each in options)


@pytest.mark.parametrize(
    ("cards", "cause"), [("HA HT", "has 2"), (SWEEP_HANDS[0], "bid to beat"), ("HA " * 12, "more than once")]
)
def test_advice_refuses_what_is_no_hand(cards, cause):
    with pytest.raises(UltiError, match=cause):
        advise(cards, RABLO)
