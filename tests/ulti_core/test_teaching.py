"""Reasons, puzzles and claims. What is expected follows from the cards."""

import re
from random import Random

import pytest

from tests.players import CLUB, play_out
from ulti_core import Action, Game, advise, bot, load_rules, read_position, review
from ulti_core.analysis.claims import sure_rest
from ulti_core.analysis.coach.advice import behind_feint
from ulti_core.analysis.coach.puzzles import THEMES, find_puzzles, solve
from ulti_core.text.languages import in_language

AGAINST_A_HUNDRED = {
    "seat": 2,
    "hand": "LK HA H9 H8 BT B9 B8 A9 A8 A7",
    "auction": [{"seat": 0, "bid": "40-100"}],
    "trump": "L",
    "play": "BA BU",
}
STRONG_FOREHAND = [
    "HA HT HK HO H7 BA BT LA LT AA B7 L7",
    "HU H9 BK BO BU LK LO LU AT AK",
    "H8 B9 B8 L9 L8 AO AU A9 A8 A7",
]


def test_a_sure_kontra_leads_and_its_reason_is_a_certainty():
    best, *others = advise(read_position(AGAINST_A_HUNDRED, "rablo"), samples=400).options
    assert best.actions[0] == "kontra 40-100" and all(each.ev <= best.ev for each in others)
    assert best.why == ("You hold the trump King, so there is no 40.",)
    assert in_language(best.why[0], "hu") == "Nálad van az adu király, tehát nincs negyven."


def test_a_betli_that_is_thrown_away_is_explained_by_its_part():
    """Leading the ace takes a trick for certain."""
    position = {"seat": 0, "hand": "H7 H8 H9 B7 B8 B9 L7 L8 A7 HA", "spoken": True, "play": ""}
    view = read_position(position | {"auction": [{"seat": 0, "bid": "betli", "discard": "AA LA"}]}, "rablo")
    ace = next(each for each in advise(view, samples=200).options if each.value == "HA")
    assert re.match(r"The betli is made 0% of the time, not [1-9]\d*%\.", ace.why[0])


def test_an_example_is_a_legal_deal_that_ends_better_the_better_way():
    games = (play_out(Game(seed=3, number=number), [bot("beginner", 1)] * 3) for number in range(4))
    mistakes = [each for game in games for each in review(game, effort=200).decisions if each.is_mistake]
    examples = [(each, each.better.example) for each in mistakes if each.kind == "play" and each.better.example]
    assert examples and all(each.why for each in mistakes)
    for decision, example in examples:
        assert example.better.points > example.other.points
        for way, action in (example.better, decision.best), (example.other, decision.chosen):
            own = [card for seat, card in way.plays if seat == decision.seat]
            assert own[0][0] == action.split()[1][0] and set(own) <= set(example.hands[decision.seat].split())


def test_a_blocking_bid_is_called_that_and_does_not_lead():
    answer = advise("HT HK HO H9 B8 AA AT AU A8 A7", "ulti120", samples=600)
    assert "schwarz" not in answer.options[0].contract and not answer.options[0].blocks
    assert all(each.blocks for each in answer.options if "schwarz" in each.contract)
    assert any(each.blocks for each in answer.options) and not any(each.blocks for each in answer.playable)


def test_a_contract_is_priced_with_its_own_best_discard():
    """With six top-heavy trumps and the acorn ace and ten, ulti and parti are sure: 2 × (4 + 1)."""
    answer = advise("B7 B8 B9 BU BO BT BA AK AT A9 L7 L8", samples=1000)
    assert max(each.if_it_stands for each in answer.playable if each.contract == "ulti") >= 9.7
    assert all(each.if_it_stands > 0 for each in answer.playable)


def test_a_strong_hand_is_told_its_worth_and_its_feint_once():
    options = advise("HA HK HO H9 H7 BA BT B8 LA L9 AU A8", samples=1000).options
    feints = [each.then for each in options if each.is_feint]
    assert len(feints) == len(set(feints))
    leader = behind_feint(options)[0] if options[0].is_feint else options[0]
    assert leader.contract.startswith("piros 40-100 ulti")


def test_a_bidder_of_ulti_is_not_thought_to_have_put_trumps_down():
    position = {"seat": 1, "hand": "BA BT B9 B8 LA L9 AA A8 H9 H8", "auction": [{"seat": 0, "bid": "ulti"}]}
    holders = advise(read_position(position | {"trump": "B", "play": "L7"}, "rablo"), samples=1000).holders
    assert sum(places[3] for card, places in holders.items() if card[0] == "B") < 0.16


def test_a_mad_bid_and_the_pass_that_lets_it_stand_are_one_mistake():
    game = Game(dealt=STRONG_FOREHAND)
    game.apply("discard B7 L7", "bid betli", *["pass"] * 3)
    calls = [each for each in review(play_out(game, [CLUB] * 3), effort=200).decisions if each.step < 4]
    (mistake,) = (each for each in calls if each.is_mistake and each.seat == 0 and each.kind != "discard")
    assert mistake.chosen == "bid betli" and mistake.loss > 20


def test_a_puzzle_has_one_answer_which_the_weaker_bot_missed():
    rules = load_rules()
    found = [each for number in range(5) for each in find_puzzles(rules, 1, number, frozenset(THEMES))]
    assert len(found) >= 3
    for _, puzzle in found:
        solution = solve(rules, puzzle)
        lure = next(each for each in solution.options if each.is_own)
        assert lure.actions[0] == puzzle.lure and solution.options[0].ev - lure.ev > 1 and not solution.is_right(lure)


@pytest.mark.parametrize("rules", ["rablo", "basic", "ulti120"])
def test_a_claim_takes_every_trick_however_the_others_play(rules):
    claims, random = 0, Random(1)
    for number in range(60):
        game = Game(rules, seed=9, number=number)
        while not game.is_over and not (cards := sure_rest(view := game.view())):
            game.apply(CLUB(view))
        claims += not game.is_over
        while not game.is_over:
            now = game.view()
            assert now.trick or now.seat == view.seat
            game.apply(Action("play", cards.pop(0)) if now.seat == view.seat else random.choice(now.legal_actions))
    assert claims > 10
