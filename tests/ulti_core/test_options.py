"""Deals that fit a view, options tried on them, and the leaks that this finds."""

from collections import Counter
from math import comb

import numpy as np
import pytest

from tests.helpers import SWEEP_HANDS
from ulti_core import Action, Game, bot
from ulti_core.analysis.decisions import DECISIONS
from ulti_core.analysis.duel import OwnBot
from ulti_core.analysis.leaks import leaks
from ulti_core.bots.options.bench import CLUB_BOTS, RANDOM_BOTS, Bench, Option
from ulti_core.bots.seating import BOTS, Seating
from ulti_core.game.actions import to_number
from ulti_core.game.cards import CARD_NUMBERS
from ulti_core.rules import load_rules

RABLO = load_rules()
DEALT = [f"{SWEEP_HANDS[0]} H7 H8", *SWEEP_HANDS[1:]]


def sampled_hands(game, count, company=CLUB_BOTS):
    return Bench(game.view().position, 1, company).draw(count)["hands"]


def holds(hands, card):
    return hands >> CARD_NUMBERS[card] & 1 == 1


def option(*actions, **others):
    return Option(tuple(to_number(RABLO, each) for each in actions), **others)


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


def test_with_nothing_heard_every_deal_is_as_likely():
    hands = sampled_hands(Game(RABLO, dealt=DEALT), 6000)
    hearts = Counter(np.bitwise_count(hands[:, 1] & 0xFF).tolist())
    for held in range(7):
        assert hearts[held] / 6000 == pytest.approx(comb(10, held) * comb(10, 6 - held) / comb(20, 6), abs=0.02)


def test_a_discard_can_only_be_where_the_talon_went_after_it():
    game = Game(RABLO, dealt=DEALT)
    game.apply("discard H7 H8", "bid parti", "pass", "take_talon", "discard LO L7", "bid piros parti")
    hands = sampled_hands(game, 600, RANDOM_BOTS)
    assert not holds(hands[:, 1], "H7").any()
    assert holds(hands[:, 2], "H7").mean() == pytest.approx(10 / 12, abs=0.08)
    game.apply("take_talon", "discard LO L7", "bid ulti", "take_talon", "discard L9 L8", "bid betli", "pass")
    assert game.view().talons == (((), ("H8", "H7")), (("LO", "L7"), ("LO", "L7")))
    hands = sampled_hands(game, 600, RANDOM_BOTS)
    assert holds(hands[:, 2], "H7").all()
    assert holds(hands[:, 1], "LO").any()
    assert not holds(hands[:, 2], "LO").any()


def test_samples_follow_the_auction_while_it_lasts():
    """Over many deals, what is expected of the last bidder's cards must be what it held."""
    errors, surprises, blind = [], [], []
    for seed in range(500):
        game, bots = Game(seed=seed), Seating(RABLO, [BOTS["club"].kind] * 3, seed, 0)
        board = game.table.board
        while board.phase < 3 and not (board.takeovers == 2 and board.phase == 0):
            bots.play(game.table, 1)
        if board.phase == 0:
            true = (int(game.table.seats[board.declarer].hand) & 0xFF).bit_count()
            heard, unheard = (
                np.bitwise_count(sampled_hands(game, 48, each)[:, board.declarer] & 0xFF).mean()
                for each in (CLUB_BOTS, RANDOM_BOTS)
            )
            errors.append(heard - true), surprises.append((heard - true) ** 2), blind.append((unheard - true) ** 2)
    assert abs(np.mean(errors)) < 0.15
    assert np.mean(surprises) < 0.8 * np.mean(blind)


def test_options_are_played_on_the_same_deals_and_a_race_finds_the_best():
    bench = Bench(Game(RABLO, dealt=DEALT).view().position, 1)
    low, sure, lost = (
        option("discard H7 H8", f"bid {name}", unopposed=True) for name in ("parti", "40-100 ulti", "piros ulti")
    )
    assert not bench.gains(low, low, 50).any()
    trials = bench.play([sure, lost], bench.draw(50))
    assert trials["stood"].all()
    assert trials["made"].tolist() == [[True] * 50, [False] * 50]
    assert trials["score"][0].min() >= 16
    assert bench.race({lost: 0.0, low: 0.0, sure: -3.0}, 0.001, 60, 5)[0] == sure


def leak_of(decide, decision, deals):
    found = leaks(RABLO, OwnBot("planted", decide), 1, 0, deals)
    return found["gain"][:, DECISIONS.index(decision)].mean() / 3


def test_a_planted_leak_is_found_where_it_was_planted():
    club = bot("club")

    def gives_up(view):
        return Action("concede") if Action("concede") in view.legal_actions and view.phase == "play" else club(view)

    assert leak_of(gives_up, "concede", 8) > 3
    assert leak_of(club, "concede", 8) < 0.3
