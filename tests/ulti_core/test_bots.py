import hashlib
from collections import Counter
from random import Random

import numpy as np
import pytest

from tests.helpers import SWEEP_HANDS, memory_of
from tests.ulti_core.strategies import random_rules
from ulti_core import Game
from ulti_core.analysis.advice import advise
from ulti_core.analysis.duel import duel
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.bots import brain
from ulti_core.bots.model import brains_for
from ulti_core.bots.search.sampling import draw, observe
from ulti_core.bots.seating import BOTS, Seating, thinker
from ulti_core.errors import UltiError
from ulti_core.game.ledger import log_at, replay
from ulti_core.kernel.dice import Dice
from ulti_core.kernel.jit import entry
from ulti_core.rules import load_rules
from ulti_core.rules.library import SHIPPED, extend
from ulti_core.training import rounds

RABLO = load_rules()


def assert_replays(rules, ledger):
    findings = replay(rules, ledger.logs._replace(heads=stated_endings(ledger.logs.heads)))
    assert not findings["fault"].any()
    assert (findings["scores"] == ledger.results["scores"]).all()


def stated_endings(heads):
    heads = heads.copy()
    heads["ending"][heads["ending"] > 4] = 0
    return heads


@pytest.mark.parametrize("name", SHIPPED)
def test_every_bot_plays_legally_under_every_shipped_rule_set(name):
    for bots, deals in ("random", 3000), ("club", 3000), ("search,random,club", 6):
        assert_replays(load_rules(name), play(load_rules(name), Lineup.of(bots), 1, 0, deals))


def test_every_bot_plays_legally_under_house_rules():
    for seed in range(120):
        rules = random_rules(Random(seed))
        for bots, deals in ("club", 200), ("club,random,club", 200), ("random,search,club", seed % 3 == 0):
            if deals:
                assert_replays(rules, play(rules, Lineup.of(bots), seed, 0, deals))


@pytest.mark.parametrize("bots", ["club", "search"])
def test_a_deal_depends_on_its_seed_and_number_alone(bots):
    whole, part = play(RABLO, Lineup.of(bots), 7, 0, 5), play(RABLO, Lineup.of(bots), 7, 3, 5)
    assert [log_at(whole.logs, row) for row in (3, 4)] == [log_at(part.logs, row) for row in (0, 1)]


@pytest.mark.parametrize(
    ("label", "deals", "digest"),
    [("random v1", 500, "c63d22eca7fe"), ("club v2", 500, "827eb41704d8"), ("search v1", 4, "eb0ca2336762")],
)
def test_a_bot_that_plays_differently_needs_a_new_version(label, deals, digest):
    """The digests pin behaviour, and say nothing of its quality. Change one only together with its version."""
    lineup = Lineup.of(label.split()[0])
    ledgers = [play(load_rules(name), lineup, 1, 0, deals) for name in ("rablo", "ulti120")]
    story = repr([log_at(ledger.logs, row) for ledger in ledgers for row in range(deals)])
    assert (lineup.population, hashlib.sha256(story.encode()).hexdigest()[:12]) == (label, digest)


def reshuffle_unseen(table, random):
    """Deal anew what the seat to act cannot see, without regard to what anyone has shown by their play."""
    board, me = table.board, table.board.turn
    others = [seat for seat in table.seats if seat.number != me and not board.shown[seat.number]]
    talon = 0 if board.talon_from == me else int(table.talon)
    cards = [1 << card for card in range(32) if (sum(int(seat.hand) for seat in others) | talon) >> card & 1]
    random.shuffle(cards)
    for seat in others:
        seat.hand = sum(cards.pop() for _ in range(int(seat.hand).bit_count()))
        seat.discarded = seat.ever_discarded = 0
    table.talon = sum(cards) or table.talon
    table.dealt[:] = table.first_hands[:] = table.discards[:] = 0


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
@pytest.mark.parametrize(("bot", "deals"), [("random", 20), ("club", 60), ("search", 5)])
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


def samples(rules, brains, memory, board, seat, dice, hands):
    observe(memory.sampler, rules, brains[0], board, seat)
    for sample in range(len(hands)):
        draw(memory.sampler, rules, brains[0], dice)
        for other in range(3):
            hands[sample, other] = memory.sampler.world.seats[other].hand


def sampled_hands(game, count):
    hands, table = np.zeros((count, 3), np.int64), game.table
    compiled_samples(
        game.rules.kernel, brains_for(game.rules), thinker(), table.board, table.seats[game.turn], Dice.new(), hands
    )
    return hands


compiled_samples = entry(samples)


def test_samples_fit_what_the_seat_knows_and_what_the_bid_implies():
    sevens, trump_lengths = [], []
    for seed in range(150):
        game, bots = Game(seed=seed), Seating(RABLO, [BOTS["club"].kind] * 3, seed, 0)
        board, stop = game.table.board, 1 + seed % 20
        while not game.is_over and (board.plays < stop or game.view().phase != "play"):
            bots.play(game.table, 1)
        if game.is_over:
            continue
        view, hands = game.view(), sampled_hands(game, 30)
        assert (np.bitwise_count(hands) == [len(game.view(seat).hand) for seat in range(3)]).all()
        assert (np.bitwise_count(np.bitwise_or.reduce(hands, axis=1) | board.played) == 30).all()
        assert (hands[:, view.seat] == game.table.seats[view.seat].hand).all()
        for place, (seat, card) in enumerate(view.plays):
            led = view.plays[place // 3 * 3][1][0]
            assert card[0] == led or not (hands[:, seat] >> 8 * "HBLA".index(led) & 0xFF).any()
        for seat in range(3):
            first = hands[:, seat] | board.spent[seat]
            assert (
                np.bitwise_count(first & first >> 1 & 0x10101010) >= sum(who == seat for who, _ in view.marriages)
            ).all()
            assert seat not in view.open_hands or (hands[:, seat] == game.table.seats[seat].hand).all()
        if "ulti" in view.contract and view.seat != view.declarer:
            first = hands[:, view.declarer] | board.spent[view.declarer]
            sevens.append((first & board.trumps & 0x01010101 != 0).mean())
            trump_lengths.append(
                np.bitwise_count(first & board.trumps).mean()
                - int(game.table.first_hands[view.declarer] & board.trumps).bit_count()
            )
    assert np.mean(sevens) > 0.9
    assert abs(np.mean(trump_lengths)) < 0.25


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


def test_a_fit_learns_and_repeats_exactly():
    course = rounds.Course(90, seed=1, deals=20_000, sparring_deals=500)
    first, second = next(rounds.fit(course)), next(rounds.fit(course))
    assert first.gain > first.margin
    assert (first.weights == second.weights).all()
    assert len(first.weights) == brain.ROWS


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
