"""What one seat knows, read into a view."""

import json
from random import Random

import pytest

from tests.helpers import SWEEP_HANDS
from tests.players import CLUB
from tests.ulti_core.positions import AGAINST_FORTY
from tests.ulti_core.strategies import random_action, random_rules
from ulti_core import Action, Game, advise, read_position
from ulti_core.analysis.coach.fields import write_position
from ulti_core.analysis.coach.refusals import Refusal
from ulti_core.text.languages import in_language

PARTI, ROBBED, FORTY = AGAINST_FORTY["auction"]


def test_every_view_of_a_game_is_read_back_as_it_was():
    for seed in range(30):
        random = Random(seed)
        game = Game(random_rules(random), seed=seed)
        while not game.is_over:
            view = game.view()
            found = read_position(json.loads(json.dumps(write_position(view))), game.rules)
            assert found == view
            assert found.position.board.tobytes() == view.position.board.tobytes()
            game.apply(random_action(game, random) if random.random() < 0.3 else CLUB(view))


def test_skipped_seats_passed_and_a_records_spellings_are_read():
    view = read_position(
        {
            "Players": ["Anna", "Béla", "Cili"],
            "seat": "Cili",
            "hand": "tök király, piros 9 8 7, zöld 9 8 7, makk 9 8 7",
            "auction": [{"seat": "Anna", "bid": "passz"}, ROBBED, {"seat": 0, "bid": "tök negyvenszáz"}],
            "play": ["zöld ász", "zöld alsó"],
        }
    )
    assert view == read_position(AGAINST_FORTY)
    assert [bid for _, bid in view.auction] == ["parti", None, "piros parti", "40-100", None, None, None]
    assert (view.talons, view.marriages) == (((("LO", "A7"), ("BO", "LO")),), ())
    assert view.legal_actions == (Action("kontra", "40-100"), Action("done"))


def test_a_seat_that_must_wait_gets_a_view_and_no_advice():
    view = read_position(AGAINST_FORTY | {"play": "LA"})
    with pytest.raises(Refusal, match="turn of seat 1"):
        advise(view)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seat": 3}, "no_such_seat"),
        ({"hand": 5}, "not_a_position"),
        ({"kontra": []}, "unknown_field"),
        ({"hand": "BK H9 H8"}, "hand_size"),
        ({"play": "LA BK"}, "card_twice"),
        ({"auction": []}, "must_open"),
        ({"auction": [PARTI | {"discard": "HA HT"}]}, "others_talon"),
        ({"auction": [PARTI, ROBBED, PARTI]}, "not_higher"),
        ({"auction": [PARTI, ROBBED | {"bid": "schwarz"}]}, "no_such_contract"),
        ({"auction": [PARTI, ROBBED | {"talon": False}, FORTY]}, "talon_untouched"),
        ({"auction": [PARTI, ROBBED | {"discard": "LO"}, FORTY]}, "not_two_cards"),
        ({"auction": [PARTI, ROBBED | {"discard": "LO BK"}, FORTY]}, "discard_held"),
        ({"auction": [PARTI, ROBBED | {"took": "HA LO"}, FORTY]}, "took_lost"),
        ({"auction": [PARTI, ROBBED, ROBBED | {"bid": "ulti"}], "play": ""}, "took_other"),
        ({"auction": [PARTI, {"seat": 2, "bid": "ulti"}], "play": ""}, "discard_unknown"),
        ({"auction": [PARTI, {"seat": 0, "pass": True}, FORTY]}, "auction_over"),
        ({"auction": [PARTI, FORTY | {"seat": 1, "talon": False}], "rules": "basic"}, "needs_talon"),
        ({"trump": "H"}, "bad_trump"),
        ({"trump": None}, "no_trump_named"),
        ({"play": "LA LO"}, "discard_played"),
        ({"play": "LA LU", "kontras": [{"seat": 1, "part": "ulti"}]}, "bad_kontra"),
        ({"play": "", "kontras": [{"seat": 1, "part": "40-100"}]}, "bad_kontra"),
        ({"marriages": [{"seat": 0, "value": 40}]}, "bad_marriage"),
        ({"auction": [PARTI], "play": "LA", "marriages": [{"seat": 2, "value": 20}]}, "early_marriage"),
        ({"play": "LA LU H9", "hand": "BK H8 H7 L9 L8 L7 A9 A8 A7"}, "revoke"),
        ({"play": "LA AU L7 AA LK", "hand": "BK H9 H8 H7 L9 L8 A9 A8 A7"}, "revoke"),
        ({"play": "AA HA A7 HK HT", "hand": "BK H9 H8 H7 L9 L8 L7 A9 A8"}, "no_deal_fits"),
        ({"auction": [PARTI | {"bid": "ulti"}], "play": "B7 B8"}, "kept_seven"),
        ({"open_hands": {"0": SWEEP_HANDS[0]}, "hand": SWEEP_HANDS[2], "play": "", "auction": [PARTI]}, "not_open"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(changes, cause):
    with pytest.raises(Refusal) as refused:
        read_position(AGAINST_FORTY | changes)
    assert refused.value.cause == cause
    assert in_language(refused.value.message, "hu") != refused.value.message
