"""Advice at each kind of decision. What is expected follows from the rules and the tariff."""

import json
from random import Random

import pytest

from tests.helpers import SWEEP_HANDS, memory_of
from tests.players import CLUB, impossible_parts, sure_hand
from tests.ulti_core.positions import AGAINST_FORTY, reshuffle_unseen
from tests.ulti_core.strategies import random_action, random_rules
from ulti_core import Action, Game, advise, read_position
from ulti_core.analysis.coach.hands import advise_hand
from ulti_core.errors import UltiError
from ulti_core.rules import load_rules
from ulti_core.rules.library import SHIPPED

RABLO = load_rules()
SURE_EIGHTY = "HA HT HK HO H9 H7 BA BT LA AA"


def advice_at(position, rules=RABLO, **asked):
    return advise(read_position(position, rules), samples=400, **asked)


def test_a_sure_hand_is_told_to_play_it_open_for_all_it_is_worth():
    contract, worth = "piros 40-100 ulti teritett durchmars", 2 * (8 + 8 + 24)
    best = advise_hand(f"{SURE_EIGHTY} L7 A8", RABLO, samples=400).options[0]
    assert (best.contract, best.discard, best.ev, best.if_it_stands) == (contract, "L7 A8", worth, worth)
    assert best.parts == {"40-100": 1, "ulti": 1, "durchmars": 1}
    take, leave, passing = advise_hand(SURE_EIGHTY, RABLO, "parti", samples=400).options
    assert (take.action, take.then, leave.ev) == ("take_talon", contract, worth)
    assert take.ev >= worth
    assert (leave.action, leave.value, leave.rank, passing.rank) == ("bid_without_talon", contract, 1, 3)


def test_no_sure_hand_is_told_to_wait_for_a_kontra():
    random = Random(1)
    for hand, spare, worth in (sure_hand(random) for _ in range(12)):
        answer = advise_hand(hand + spare, RABLO, samples=100)
        assert "teritett" in answer.options[0].contract
        assert answer.playable[0].if_it_stands >= worth


def test_a_bid_that_cannot_fail_is_priced_undoubled():
    asked = advise_hand(f"{SWEEP_HANDS[0]} H7 H8", RABLO, bid="durchmars", discard="H7 H8", samples=400)
    (closed,) = (each for each in asked.options if each.is_own)
    assert closed.if_it_stands == 2 * (6 + 2)  # with the silent ulti
    view = read_position(
        {
            "seat": 0,
            "hand": SWEEP_HANDS[0],
            "auction": [{"seat": 0, "bid": "durchmars", "discard": "H7 H8"}],
            "trump": "B",
            "spoken": True,
        }
    )
    assert advise(view, samples=400).options[0].ev <= 2 * (6 + 2)


def test_openings_have_no_impossible_part_and_a_low_one_is_a_plan():
    plans = 0
    for number in range(25):
        view = Game(seed=1, number=number).view()
        options = advise(view, samples=100).options
        assert [each for each in options if impossible_parts(view.hand, each)] == []
        plans += sum(each.contract == "parti" and each.then_rate > 0.5 and "ulti" in each.then for each in options)
    assert plans > 3


def test_of_equal_options_the_straight_bid_with_a_natural_discard_leads():
    best, *others = advise_hand("LA LT LK LO L9 L8 AA AT BA H7 B8 H9", RABLO).options
    assert (best.contract, best.trump, best.is_feint) == ("40-100 negyasz", "L", False)
    assert "L" not in best.discard
    assert any(each.is_feint and each.rank == 1 for each in others)


def test_a_silent_bonus_is_shown_where_it_matters():
    asked = advise_hand(f"{SWEEP_HANDS[0]} H7 H8", RABLO, bid="durchmars", discard="H7 H8", samples=100)
    assert [each.silent for each in asked.options if each.is_own] == [{"ulti": 1}]


def test_a_part_that_the_cards_rule_out_is_offered_only_as_a_way_out():
    offered = []
    for number in range(25):
        hand = Game(seed=2, number=number).view().hand
        for option in advise_hand(hand, RABLO, "piros ulti", samples=50).options:
            assert set(option.ruled_out) == set(impossible_parts(hand, option))
            offered += [option.way_out] * bool(option.ruled_out)
    assert offered
    assert all(offered)


def test_a_bid_of_ones_own_is_priced_part_by_part():
    hand = "LA LT LK LO L9 L8 L7 H9 B9 A9 H7 B7"  # one trump is out, and the side suits take nothing
    answer = advise_hand(hand, RABLO, bid="ulti", discard="H7 B7", trump="zöld", samples=400)
    (own,) = (each for each in answer.options if each.is_own)
    assert (own.actions, own.trump, own.parts["ulti"]) == (("discard H7 B7", "bid ulti"), "L", 1)
    assert own.success_rate == own.parts["parti"] < 1
    assert [(each.split, each.chance) for each in own.breaks] == [((1, 0), 1)]
    (wrong,) = (each for each in advise_hand(hand, RABLO, bid="makk ulti", samples=50).options if each.is_own)
    assert (wrong.trump, wrong.ruled_out, wrong.parts["ulti"]) == ("A", ("ulti",), 0)


def test_the_talon_is_weighed_against_passing():
    strong = advise_hand("HA HT HK HO HU H7 LA AA BA B8", RABLO, "ulti", samples=400)
    weak = advise_hand("HU H9 BK B9 LK LU L8 AK AU A9", RABLO, "piros 40-100 ulti", samples=400)
    assert (strong.best, strong.options[-1].action) == (Action("take_talon"), "pass")
    assert [each.action for each in weak.options] == ["pass", "take_talon"]


def test_a_defender_with_the_trump_king_doubles_a_forty_hundred_and_then_plays():
    kontra, quiet = advice_at(AGAINST_FORTY).options
    assert (kontra.actions, quiet.action, quiet.value) == (("kontra 40-100", "done"), "done", "")
    assert kontra.ev - quiet.ev == pytest.approx(4, abs=0.3)
    answer = advice_at(AGAINST_FORTY | {"spoken": True})
    assert {(each.value, each.rank) for each in answer.options} == {("L9", 1), ("L8", 1), ("L7", 1)}
    assert (answer.parts, answer.holders["BO"][1]) == ({"40-100": 0}, 0)


def test_trumps_conceding_and_the_lead():
    def declaring(hand, bid, **fields):
        return advice_at(
            {"seat": 0, "hand": hand, "auction": [{"seat": 0, "bid": bid, "discard": "H7 H8"}], "play": ""} | fields
        )

    assert declaring(SWEEP_HANDS[0], "ulti").best == Action("name_trump", "B")
    hopeless = declaring("HU H9 BU B9 B8 LU L9 L8 A9 A8", "ulti", trump="B")
    assert next(each.ev for each in hopeless.options if each.action == "concede") == -2 * (12 + 2)
    lead = declaring(SWEEP_HANDS[0], "parti", trump="B", spoken=True)
    assert (lead.decision, [each.value for each in lead.options[-2:]]) == ("lead", ["B7", ""])


@pytest.mark.parametrize("name", SHIPPED)
def test_bare_cards_get_ranked_advice_under_every_rule_set(name):
    for cards, over in (f"{SWEEP_HANDS[0]} H7 H8", None), (f"{SWEEP_HANDS[1]} B7 B8", "ulti"), (SWEEP_HANDS[2], "ulti"):
        options = advise_hand(cards, load_rules(name), over, samples=50).options
        options = options[:-1] if options[-1].blocks else options
        assert max(options, key=lambda each: each.ev).rank == options[0].rank == 1
        assert [each.ev for each in options[1:]] == sorted((each.ev for each in options[1:]), reverse=True)
        assert all(each.ev_low <= each.ev <= each.ev_high for each in options)


def test_advice_is_legal_at_any_decision_and_does_not_peek():
    for seed in range(10):
        random = Random(seed)
        game = Game(random_rules(random), seed=seed)
        while not game.is_over and len(game.view().plays) < 6:
            answer, memory = advise(game.view(), samples=50), memory_of(game)
            assert {each.first_action for each in answer.options} <= set(game.legal_actions())
            before = memory.copy()
            reshuffle_unseen(game.table, random)
            assert advise(game.view(), samples=50) == answer
            memory[:] = before
            game.apply(random_action(game, random) if random.random() < 0.2 else CLUB(game.view()))


@pytest.mark.parametrize(
    ("cards", "asked", "cause"),
    [
        ("HA HT", {}, "has 2"),
        (SWEEP_HANDS[0], {}, "bid to beat"),
        ("HA " * 12, {}, "more than once"),
        (f"{SURE_EIGHTY} L7 A8", {"discard": "L7 L8"}, "not open to seat 0"),
        (f"{SURE_EIGHTY} L7 A8", {"bid": "ulti", "trump": "H"}, "not open to seat 0"),
        (f"{SURE_EIGHTY} L7 A8", {"over": "ulti", "bid": "parti"}, "not open to seat 1"),
        (f"{SURE_EIGHTY} L7 A8", {"over": "piros 20-100 ulti teritett durchmars"}, "cannot take the talon"),
    ],
)
def test_what_is_no_hand_or_no_option_is_refused(cards, asked, cause):
    with pytest.raises(UltiError, match=cause):
        advise_hand(cards, RABLO, **asked)


def test_a_position_on_the_command_line(ulti, tmp_path):
    (tmp_path / "p.json").write_text(json.dumps(AGAINST_FORTY), "utf-16")
    (tmp_path / "p.toml").write_text(f'seat = 1\nhand = "{SURE_EIGHTY}"\n[[auction]]\nseat = 0\nbid = "parti"\n')
    best = ulti("advise", "--position", tmp_path / "p.json", "--samples", 50, "--json").json[0]
    assert (best["action"], best["value"], best["parts"], best["then"]) == ("kontra", "40-100", None, None)
    plan = ulti("advise", "--position", tmp_path / "p.toml", "--samples", 50).out
    assert plan.startswith("Take the talon, then piros 40-100 ulti teritett durchmars.")
    for arguments in [], ["--position", tmp_path / "none"], ["HA", "--position", tmp_path / "p.json"]:
        assert ulti("advise", *arguments).status == 2
