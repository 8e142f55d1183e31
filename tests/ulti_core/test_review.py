"""The review of a whole deal: its decisions, and its luck."""

from random import Random

import numpy as np
import pytest

from tests.helpers import SWEEP_HANDS, sweep, verdict_of, write_records
from tests.players import CLUB, play_out, slipping
from tests.ulti_core.strategies import random_action, random_rules
from ulti_core import Game, review
from ulti_core.analysis.coach.luck import luck_of
from ulti_core.analysis.coach.review import losses
from ulti_core.game.actions import from_number
from ulti_core.game.logs import log_at
from ulti_core.game.retracing import turns
from ulti_core.game.stepping import scenes
from ulti_core.game.view import view_of
from ulti_core.rules import load_rules
from ulti_core.rules.library import extend

RABLO = load_rules()
DEALT = [f"{SWEEP_HANDS[0]} H7 H8", *SWEEP_HANDS[1:]]


def stored(record):
    return RABLO, log_at(verdict_of(record).scored.logs, 0)


def mistakes_in(*actions, rules="rablo"):
    game = Game(rules, dealt=DEALT)
    game.apply(*actions)
    return {each.chosen: each for each in losses(play_out(game, [CLUB] * 3), 200).decisions if each.is_mistake}


def test_a_stored_deal_is_retraced_with_the_views_that_its_players_had():
    for seed in range(40):
        random, played = Random(seed), []
        game = Game(random_rules(random), seed=seed)
        while not game.is_over:
            played.append(
                (
                    game.view(),
                    random_action(game, random)
                    if game.view().phase in ("call", "play") and random.random() < 0.2
                    else CLUB(game.view()),
                )
            )
            game.apply(played[-1][1])
        retraced = [
            (view_of(each.position), from_number(game.rules, each.action)) for each in turns(game.rules, game.log())
        ]
        # A log does not tell whether a concession came before or after the declarer's word.
        assert retraced == played or retraced[:-1] == played[: len(retraced) - 1]
        assert retraced[-1][1] == played[-1][1]


def test_a_bad_bid_is_blamed_and_its_good_discard_is_not():
    found = mistakes_in("discard H7 H8", "bid piros ulti", "pass", "pass", rules="basic")
    bid = found["bid piros ulti"]
    assert (bid.seat, bid.kind, bid.decision, bid.best) == (0, "bid", "opening", "bid redurchmars")
    assert bid.loss > 2 * 12 + 2 * 16
    assert "discard H8 H7" not in found


def test_where_a_bid_can_be_raised_the_blame_falls_on_letting_it_stand():
    found = mistakes_in("discard H7 H8", "bid durchmars", "pass", "pass", "pass")
    assert (found["pass"].seat, found["pass"].decision) == (0, "call")
    assert found["pass"].loss > 2 * (24 - 12)  # played open it pays 24, and closed at most half of that


def test_a_missed_open_betli_is_charged_once():
    hands = ["H7 H8 H9 B7 B8 B9 L7 L8 A7 A8 AA LA", "HA HK HO BA BK BO LK LO AK AO", "HU HT BU BT LU LT L9 AU AT A9"]
    game = Game(dealt=hands)
    game.apply("discard A7 AA", "bid betli", "pass", "pass", "pass")
    found = losses(play_out(game, [CLUB] * 3), 400).decisions
    discard, bid, closing = [each for each in found if each.seat == 0][:3]
    assert (bid.chosen, bid.is_mistake, closing.is_mistake) == ("bid betli", True, False)
    assert bid.loss > 30
    assert discard.loss_low < 8  # only the risk of being robbed meanwhile


def test_any_auction_can_be_judged():
    for seed in range(15):
        random, game = Random(seed), Game(seed=seed)
        while not game.is_over and game.view().phase in ("call", "discard", "bid"):
            game.apply(random_action(game, random) if random.random() < 0.4 else CLUB(game.view()))
        assert losses(play_out(game, [CLUB] * 3), 50).decisions


def test_a_discard_a_concession_and_a_missed_kontra_are_blamed():
    assert "discard H8 B7" in mistakes_in("discard B7 H8", "bid parti")
    conceded = mistakes_in("discard H7 H8", "bid ulti", "pass", "pass", "pass", "name_trump B", "concede")["concede"]
    assert (conceded.decision, conceded.loss) == ("concede", pytest.approx(2 * (12 + 2) + 2 * (4 + 2), abs=0.01))
    # Seat 2 holds the 7 of leaves.
    quiet = (
        "discard H7 H8",
        "bid ulti",
        "pass",
        "pass",
        "pass",
        "name_trump L",
        "done",
        "play AA",
        "announce 20",
        "done",
        "play LK",
    )
    missed = mistakes_in(*quiet, "announce 20", "done")["done"]
    assert (missed.seat, missed.decision, missed.best.split()[0]) == (2, "kontra", "kontra")


def test_playing_on_is_blamed_only_at_the_last_chance_to_concede():
    rules = extend(RABLO, "house", {"ending": {"conceded_parti": 0}})
    game = Game(rules, dealt=[f"{SWEEP_HANDS[2]} H7 H8", *SWEEP_HANDS[:2]])
    game.apply("discard H7 H8", "bid parti", "pass", "pass", "pass", "name_trump B", "announce 20", "done", "play L7")
    found = losses(play_out(game, [CLUB] * 3), 50).decisions
    assert [(each.chosen, each.decision) for each in found if each.best == "concede"] == [("play L7", "concede")]


def test_a_decision_leads_to_its_step_and_shows_its_options():
    game = play_out(Game(seed=2), [CLUB] * 3)
    found, story = review(game, 50), scenes(RABLO, game.log())
    for each in found.decisions:
        assert [option.actions[0] for option in each.options if option.is_own] == [each.chosen]
        assert each.best in [option.actions[0] for option in each.options]
        assert each.loss_low <= each.loss <= each.loss_high
        assert each.kind != "play" or (story[each.step + 1].seat, f"play {story[each.step + 1].card}") == (
            each.seat,
            each.chosen,
        )
    assert [each.unbiased_loss for each in found.decisions] == [
        each.unbiased_loss for each in losses(game, 50).decisions
    ]


def test_a_decision_is_judged_the_same_whatever_the_others_held():
    def opening(hands):
        game = Game(dealt=["HA HK HO H9 H7 BA BT B8 LA L9 AU A8", *hands])
        game.apply("discard HA BA", "bid betli")
        return review(play_out(game, [CLUB] * 3), 50).decisions[:2]

    hands = ["HT HU H8 BK BO BU B9 B7 LT LK", "LO LU L8 L7 AA AT AK AO A9 A7"]
    assert opening(hands) == opening(hands[::-1])


def test_with_only_the_final_hands_no_seat_sees_a_talon_that_it_may_not_have_seen():
    auction = [{"seat": 0, "bid": "parti"}, {"seat": 1, "bid": "piros parti"}, {"seat": 0, "bid": "ulti"}]
    rules, log = stored(sweep(auction=auction))
    found = losses((rules, log), 50)
    in_auction = [(each.seat, each.kind) for each in found.decisions if each.step < 6]
    assert (in_auction, found.luck) == ([(2, "pass"), (0, "discard"), (0, "bid"), (1, "pass"), (2, "pass")], None)
    views = [view_of(each.position) for each in turns(rules, log) if each.is_known]
    assert {view.discarded for view in views if view.seat == 1} == {()}
    assert views[-3].talons[-1] == ((), ("H8", "H7"))


def test_a_deal_that_ends_early_or_has_no_declarer_is_reviewed_as_far_as_it_goes():
    given = review(stored(sweep(play="LA L8 L7", end="rest_to_declarer")), 50)
    assert [each.chosen for each in given.decisions if each.kind == "play"] == ["play LA", "play L8", "play L7"]
    ramsch = Game("ulti120", seed=1)
    ramsch.apply("pass", "pass", "pass")
    found = review(play_out(ramsch, [CLUB] * 3), 50)
    assert ({each.kind for each in found.decisions}, found.opening_value) == ({"pass", "play"}, None)


def test_luck_takes_half_the_variance_out_and_leaves_the_mean():
    games = [play_out(Game(seed=4, number=number), [slipping(0.03, number), CLUB, CLUB]) for number in range(100)]
    scores, luck = np.array([(game.score().seats, luck_of(RABLO, game.log())) for game in games]).swapaxes(0, 1)
    assert (scores - luck).var() < scores.var() / 2
    assert (abs(luck.mean(axis=0)) < 3 * luck.std(axis=0) / len(games) ** 0.5).all()


def test_a_review_on_the_command_line(ulti, tmp_path):
    ulti("ingest", write_records(tmp_path / "log.jsonl", sweep()))
    found = ulti("review", 1, "--json").json
    (bid,) = (each for each in found["decisions"] if each["kind"] == "bid")
    assert (bid["seat"], bid["chosen"], found["opening_value"], found["mistakes"]) == (0, "bid parti", 8, [])
    (raising,) = (each for each in found["decisions"] if (each["seat"], each["kind"]) == (0, "pass"))
    assert raising["loss_low"] < raising["loss"] == 2 * 24 - 8 < raising["loss_high"]


def test_a_deal_is_found_by_the_id_of_its_record(ulti, tmp_path):
    ulti("ingest", write_records(tmp_path / "log.jsonl", sweep(id="mine-1")))
    assert ulti("review", "mine-1", "--json").json["deal_id"] == 1
    assert ulti("review", "mine-2").status == 2
