import hashlib
from collections import Counter
from random import Random

import numpy as np
import pytest

from tests.helpers import memory_of
from tests.players import doubles_a_sure_durchmars
from tests.ulti_core.positions import reshuffle_unseen
from tests.ulti_core.strategies import random_rules
from ulti_core import Game, bot
from ulti_core.analysis.duel import duel
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.bots.seating import BOTS, Seating
from ulti_core.errors import UltiError
from ulti_core.game.cards import CARDS
from ulti_core.game.cores import on_cores
from ulti_core.game.logs import calls_in, log_at, replay
from ulti_core.rules import load_rules
from ulti_core.rules.library import SHIPPED, extend

RABLO = load_rules()


def assert_replays(rules, scored):
    findings = replay(rules, scored.logs._replace(heads=stated_endings(scored.logs.heads)))
    assert not findings["fault"].any()
    assert (findings["scores"] == scored.results["scores"]).all()


def stated_endings(heads):
    heads = heads.copy()
    heads["ending"][heads["ending"] > 4] = 0
    return heads


@pytest.mark.parametrize("name", SHIPPED)
def test_every_bot_plays_legally_under_every_shipped_rule_set(name):
    for bots, deals in ("random", 3000), ("club", 3000), ("expert", 30), ("search,random,expert", 2):
        assert_replays(load_rules(name), play(load_rules(name), Lineup.of(bots), 1, 0, deals))


def test_every_bot_plays_legally_under_house_rules():
    for seed in range(120):
        rules = random_rules(Random(seed))
        for bots, deals in (
            ("club", 200),
            ("club,random,club", 200),
            ("random,expert,club", 3),
            ("search", seed % 30 == 0),
        ):
            if deals:
                assert_replays(rules, play(rules, Lineup.of(bots), seed, 0, deals))


@pytest.mark.parametrize("bots", ["club", "expert"])
def test_a_deal_depends_on_its_seed_and_number_alone(bots):
    whole, part = play(RABLO, Lineup.of(bots), 7, 0, 5), play(RABLO, Lineup.of(bots), 7, 3, 5)
    assert [log_at(whole.logs, row) for row in (3, 4)] == [log_at(part.logs, row) for row in (0, 1)]


@pytest.mark.parametrize(
    ("label", "deals", "digest"),
    [
        ("random v1", 500, "c63d22eca7fe"),
        ("club v3", 500, "450d43bcb3f7"),
        ("expert v1", 20, "82c162e0987d"),
        ("search v3", 2, "9c121bfe2551"),
    ],
)
def test_a_bot_that_plays_differently_needs_a_new_version(label, deals, digest):
    """The digests pin behaviour, and say nothing of its quality. Change one only together with its version."""
    lineup = Lineup.of(label.split()[0])
    all_scored = [play(load_rules(name), lineup, 1, 0, deals) for name in ("rablo", "ulti120")]
    story = repr([log_at(scored.logs, row) for scored in all_scored for row in range(deals)])
    assert (lineup.population, hashlib.sha256(story.encode()).hexdigest()[:12]) == (label, digest)


def peeks(decide, rules, deals):
    """Whether any decision changes when the unseen cards do."""
    random = Random(0)
    for seed in range(deals):
        game, honest = Game(rules, seed=seed), Seating(rules, [BOTS["club"].kind] * 3, seed, 0)
        memory = memory_of(game)
        while not game.is_over:
            before, seat, outcomes = memory.copy(), game.turn, []
            for is_reshuffled in (False, True):
                if is_reshuffled:
                    reshuffle_unseen(game.table, random)
                hand = int(game.table.seats[seat].hand)
                decide(game)
                view = game.view(seat)
                own = [each for each in view.marriages if each[0] == seat]
                outcomes.append(
                    (hand & ~int(game.table.seats[seat].hand), view.auction, view.trump, view.kontras, own, view.phase)
                )
                memory[:] = before
            if outcomes[0] != outcomes[1]:
                return True
            honest.play(game.table, 1)
    return False


@pytest.mark.parametrize("rules", ["rablo", "ulti120"])
@pytest.mark.parametrize(("bot", "deals"), [("random", 20), ("club", 60), ("expert", 20), ("search", 2)])
def test_no_bot_peeks(bot, deals, rules):
    def decide(game):
        Seating(game.rules, [BOTS[bot].kind] * 3, 5, 0).play(game.table, 1)

    assert not peeks(decide, load_rules(rules), deals)


def test_the_same_test_catches_a_cheater():
    def lead_what_the_next_seat_lacks(game):
        next_hand = "".join(card[0] for card in game.view((game.turn + 1) % 3).hand)
        game.apply(
            min(game.legal_actions(), key=lambda action: (action.kind != "play", next_hand.count(action.value[:1])))
        )

    assert peeks(lead_what_the_next_seat_lacks, RABLO, 5)


def contracts_played(rules, deals=20_000):
    results = play(rules, Lineup.of("club"), 1, 0, deals).results
    return Counter(rules.ladder[contract].name for contract in results["contract"])


def test_club_bids_across_the_ladder_and_follows_the_tariff():
    usual = contracts_played(RABLO)
    for word in ("parti", "ulti", "betli", "40-100", "20-100", "durchmars"):
        assert any(word in name for name in usual)
    cheap_ulti = contracts_played(extend(RABLO, "house", {"values": {"ulti": 1}}))
    assert cheap_ulti["ulti"] + cheap_ulti["piros ulti"] < 0.9 * (usual["ulti"] + usual["piros ulti"])


@pytest.mark.parametrize("name", ["rablo", "ulti120"])
def test_club_beats_random(name):
    rules = load_rules(name)
    gains = (
        duel(rules, BOTS["club"], BOTS["random"], 1, 0, 1000) - duel(rules, BOTS["random"], BOTS["random"], 1, 0, 1000)
    ).mean(axis=1)
    assert gains.mean() > 10 * gains.std() / 1000**0.5


def test_expert_beats_club():
    gains = np.vstack(on_cores(lambda at: duel(RABLO, BOTS["expert"], BOTS["club"], 1, at, at + 400), [0, 400]))
    assert gains.mean() > 2.5 * gains.mean(axis=1).std() / 800**0.5


def test_expert_plays_alike_in_compiled_code_and_one_step_at_a_time():
    scored = play(RABLO, Lineup.of("expert"), 4, 0, 10)
    for number in range(10):
        game = Game(seed=4, number=number)
        while not game.is_over:
            Seating(RABLO, [BOTS["expert"].kind] * 3, 4, number).play(game.table, 1)
        assert list(game.points()) == scored.results["scores"][number].tolist()


def test_expert_never_doubles_a_sure_durchmars_that_is_bid_closed_as_club_does():
    doubled = {
        name: sum(doubles_a_sure_durchmars(name, Random(seed)) for seed in range(40)) for name in ("club", "expert")
    }
    assert doubled["expert"] == 0 < doubled["club"]


SURE_HANDS = [
    "HA HT HK HU H8 AA AT AK A9 A8 BK L9",
    "BA BK BO BU LA LK LO LU AA AK H7 H9",
    "LA LT LK LO L9 L7 HA BA AA AT B8 H9",
]


@pytest.mark.parametrize("name", ["club", "expert", "search"])
@pytest.mark.parametrize("hand", SURE_HANDS)
def test_a_hand_that_cannot_lose_a_trick_bids_a_durchmars_and_makes_it(name, hand):
    rest = [card for card in CARDS if card not in hand]
    for seed in range(12 if name == "club" else 1):
        Random(seed).shuffle(rest)
        game = Game(dealt=[hand, rest[:10], rest[10:]])
        for _ in range(2):
            game.apply(bot(name, seed)(game.view()))
        assert "durchmars" in game.view().contract
        game.apply("pass", "pass", "pass")
        while not game.is_over:
            game.apply(bot(name if game.turn == 0 else "club", seed)(game.view()))
        assert [each.made for each in game.score().parts if each.part == "durchmars"] == [True]


def test_club_raises_its_own_bid_without_the_talon_and_says_which_bids_were_ways_out():
    scored = play(RABLO, Lineup.of("club"), 1, 0, 3000)
    calls = [call for row in range(3000) for call in calls_in(log_at(scored.logs, row))]
    assert any(call.contract >= 0 and not call.took_talon for call in calls)
    results = scored.results
    scores = results["scores"][np.arange(3000), results["declarer"]]
    assert scores[results["way_out"] == 1].mean() < -1 < 4 < scores[results["way_out"] == 0].mean()
    assert set(play(RABLO, Lineup.of("random"), 1, 0, 50).results["way_out"]) == {-1}


@pytest.mark.parametrize(("name", "deals"), [("random", 10), ("club", 40), ("expert", 8), ("search", 1)])
@pytest.mark.parametrize("rules", ["rablo", "ulti120", "ultiarena"])
def test_a_bot_by_name_depends_on_the_view_and_seed_alone_and_carries_on_after_any_move(name, deals, rules):
    random, decide, asked = Random(1), bot(name, 7), []
    for seed in range(deals):
        game = Game(rules, seed=seed)
        while not game.is_over:
            asked.append((game.view(), decide(game.view())))
            game.apply(random.choice(game.legal_actions()) if random.random() < 0.2 else asked[-1][1])
    assert all(action in view.legal_actions for view, action in asked)
    assert all(bot(name, 7)(view) == action for view, action in random.sample(asked, 25))
    with pytest.raises(UltiError, match="not the turn"):
        decide(game.view(0))


def test_club_bids_the_same_whether_or_not_it_remembers_its_discard():
    for seed in range(150):
        remembering, forgetting = Game(seed=seed), Game(seed=seed)
        Seating(RABLO, [BOTS["club"].kind] * 3, seed, 0).play(remembering.table)
        while not forgetting.is_over:
            Seating(RABLO, [BOTS["club"].kind] * 3, seed, 0).play(forgetting.table, 1)
        assert remembering.record() == forgetting.record()


def test_a_bid_without_a_look_at_the_talon_does_not_panic_the_seat_that_put_it_down():
    club, overcalls = bot("club"), {"blind": 0, "after a look": 0}
    for number in range(200):
        for way in overcalls:
            game = Game(seed=8, number=number)
            talon = " ".join(game.view().hand[-2:])
            game.apply(f"discard {talon}", "bid parti")
            looks = ["take_talon", f"discard {talon}", "bid durchmars"]
            game.apply(*(["bid_without_talon durchmars"] if way == "blind" else looks), "pass")
            overcalls[way] += club(game.view()).kind != "pass"
    assert overcalls["blind"] <= overcalls["after a look"] + 20 < 150
