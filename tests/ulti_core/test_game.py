import pickle
import re
from collections import Counter
from copy import deepcopy
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

from tests.helpers import SWEEP_HANDS, memory_of, sweep, verdict_of
from tests.ulti_core.strategies import random_game, rule_sets, seeds
from ulti_core import Action, Game, IllegalAction
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.errors import UltiError
from ulti_core.game.cards import CARDS, names_in
from ulti_core.rules import load_rules


@settings(max_examples=150)
@given(rule_sets, seeds)
def test_a_game_ends_with_every_card_accounted_for_and_scores_that_balance(rules, seed):
    def count_cards(game):
        views = [game.view(seat) for seat in range(3)]
        cards = [*(card for view in views for card in view.hand), *(card for _, card in views[0].plays)]
        assert sorted([*cards, *names_in(game.table.talon)]) == sorted(CARDS)

    game = random_game(rules, seed, count_cards)
    score, declarer = game.score(), game.view().declarer
    if declarer is not None:
        assert sum(part.points for part in score.parts) == score.seats[declarer]
    assert sum(score.seats) == 0 or (declarer is None and rules.options.auction.all_pass == "ramsch")


@settings(max_examples=40)
@given(rule_sets, seeds)
def test_an_action_is_accepted_exactly_when_it_is_listed(rules, seed):
    random = Random(seed)
    everything = [
        *map(Action, ("pass", "take_talon", "concede", "done")),
        *(Action("play", card) for card in CARDS),
        *(Action(kind, each.name) for kind in ("bid", "bid_without_talon") for each in rules.ladder),
        *(Action("name_trump", suit) for suit in "HBLA"),
        *(Action("announce", value) for value in ("20", "40")),
        *(Action("kontra", part) for part in ("parti", "ulti", "betli", "durchmars", "40-100", "schwarz")),
    ]

    def try_actions(game):
        listed, memory = game.legal_actions(), memory_of(game)
        before = memory.copy()
        discards = [
            Action("discard", " ".join(names_in(1 << a | 1 << b)))
            for a, b in [random.sample(range(32), 2) for _ in range(9)]
        ]
        for action in [*everything[:4], *random.sample(everything, 25), *discards, *listed[:5]]:
            try:
                game.apply(action)
            except IllegalAction:
                assert action not in listed
                assert (memory == before).all()
            else:
                assert action in listed
                memory[:] = before

    random_game(rules, seed, try_actions)


@settings(max_examples=200)
@given(rule_sets, seeds)
def test_a_record_replays_to_the_same_score_and_so_does_one_with_two_suits_swapped(rules, seed):
    game = random_game(rules, seed)
    record = game.record()
    verdict = verdict_of(record, rules)
    assert (verdict.status, verdict.parts) == ("ok", game.score().parts), verdict.message

    swap = str.maketrans(*(("BL", "LB"), ("BA", "AB"), ("LA", "AL"))[seed % 3])

    def swapped(cards):
        return re.sub(r"\b[BLA]", lambda suit: suit[0].translate(swap), cards)

    record |= {"dealt": list(map(swapped, record["dealt"])), "play": swapped(record["play"])}
    record["auction"] = [call | {"discard": swapped(call.get("discard", ""))} for call in record["auction"]]
    record["trump"] = swapped(record.get("trump", ""))
    assert verdict_of(record, rules).status == "ok"


def sweep_in_play(bid):
    game = Game(dealt=[f"{SWEEP_HANDS[0]} H7 H8", *SWEEP_HANDS[1:]])
    game.apply("discard H7 H8", f"bid {bid}", "pass", "pass", "pass", "name_trump B", "announce 40", "done")
    game.apply("play LA", "done", "play L8", "done", "play L7")
    return game


def test_the_rest_given_to_a_declarer_with_the_seven_makes_the_ulti():
    game = sweep_in_play("ulti")
    game.give_rest("declarer")
    assert game.score().seats == (12, -6, -6)  # the ulti, and a silent 100 in place of the parti


def test_a_called_revoke_loses_every_part_and_a_legal_card_is_none():
    game = sweep_in_play("ulti")
    with pytest.raises(IllegalAction):
        game.call_revoke("BA")
    game.call_revoke("B7")
    assert game.score().seats == (-18, 9, 9)


def test_play_stops_only_once_decided():
    game = sweep_in_play("parti")
    with pytest.raises(IllegalAction):
        game.stop()
    game.apply("play AA", "play H9", "play A7", "play BA", "play HA", "play LO")  # 40 + 40 against at most 50
    game.stop()
    assert game.score().seats == (2, -1, -1)


def test_a_decided_trump_game_without_scores_may_be_a_cut_off_log():
    cut = sweep(play=sweep()["play"][:62])
    assert verdict_of(cut).reason == "incomplete"
    assert verdict_of(cut | {"scores": [2, -1, -1]}).status == "ok"


def test_a_wrong_move_says_what_is_legal():
    game = sweep_in_play("ulti")
    game.apply("play AA", "play H9")
    with pytest.raises(IllegalAction, match=r"must_follow.*play A7") as refusal:
        game.apply("play LO")
    assert refusal.value.reason == "must_follow"
    with pytest.raises(UltiError, match="not over"):
        game.score()


@settings(max_examples=20)
@given(rule_sets, seeds)
def test_a_view_that_is_read_late_shows_the_moment_when_it_was_taken(rules, seed):
    views = []  # `replace` reads every field at once
    game = random_game(rules, seed, lambda game: views.append((game.view(), replace(game.view()))))
    assert all(unread == read for unread, read in views)
    assert game.points() == game.score().seats


@pytest.mark.parametrize("copied", [deepcopy, lambda original: pickle.loads(pickle.dumps(original))])
def test_a_copy_of_a_game_plays_on_by_itself(copied):
    game = sweep_in_play("ulti")
    twin, before = copied(game), copied(game.view())
    while not twin.is_over:
        twin.apply(twin.legal_actions()[-1])
    assert verdict_of(twin.record()).status == "ok"
    assert game.view() == before


def test_the_dealer_is_fair():
    hands = play(load_rules(), Lineup.of("random"), 1, 0, 200_000).logs.heads["dealt"]
    married = (hands & hands >> 1 & 0x10101010) != 0
    assert married.mean(axis=0) == pytest.approx([0.4537, 0.3288, 0.3288], abs=0.004)
    lengths = np.bitwise_count(hands[:, 1:] & 0xFF)
    splits = Counter(lengths.max(axis=1)[lengths.sum(axis=1) == 4].tolist())
    assert [splits[longer] / splits.total() for longer in (2, 3, 4)] == pytest.approx([0.418, 0.495, 0.087], abs=0.008)
