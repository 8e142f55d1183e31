"""A person's deals against the bots, from the first move into the warehouse."""

import random
from datetime import timedelta

import pytest

from pipelines.practice.shelf import Shelf
from pipelines.practice.sitting import Sitting
from tests.pipelines.house_rules import HOUSE_RULES
from ulti_core import Action, IllegalAction, load_rules
from ulti_core.bots.seating import BOTS
from ulti_core.errors import UltiError

CLUB = BOTS["club"].label


def finish_deal(sitting):
    while not sitting.deal.finished_at:
        game = sitting.game(sitting.deal)
        assert game.turn == sitting.deal.seat
        sitting.play(random.choice(game.legal_actions()))


@pytest.fixture
def shelf(folder):
    return Shelf(folder)


def test_deals_under_any_rule_set_are_imported_with_the_scores_of_the_table(shelf, sql):
    for rules in [*map(load_rules, ("basic", "ulti120", "ultiarena")), HOUSE_RULES]:
        sitting = Sitting.begin("Anna", "club", rules, seat=2)
        finish_deal(sitting)
        shelf.save(sitting)
        shelf.import_finished(sitting.id)
        stored = sql(f"SELECT status, population, player_2, score_2 FROM deals WHERE rules = '{rules.name}'")
        assert stored == [("ok", f"logs: practice against {CLUB}", "Anna", sitting.totals()["Anna"])]


def test_a_match_goes_round_the_table_and_is_stored_once_as_one_match(shelf, sql):
    sitting = Sitting.begin("Anna", "club", load_rules(), length=3)
    while not sitting.is_over:
        sitting.deal_again()
        finish_deal(sitting)
        shelf.save(sitting)  # without the marks of earlier imports, as after a crash
        shelf.import_finished(sitting.id)
    sitting.deal_again()
    assert len(sitting.deals) == 3
    assert sql("SELECT player_0 FROM deals ORDER BY deal_id") == [("Anna",), ("club 1",), ("club 2",)]
    assert sql("SELECT count(DISTINCT match_id) FROM deals") == [(1,)]
    assert dict(sql("SELECT player, total FROM standings")) == sitting.totals()


def test_a_replay_is_kept_apart_and_a_forgotten_deal_stays_forgotten(shelf, sql, ulti):
    first = Sitting.begin("Anna", "club", load_rules())
    finish_deal(first)
    again = Sitting.take_up("Anna", "club", first.rules, first.deal.dealt, first.deal.moves[:2], 1)
    finish_deal(again)
    assert again.deal.moves[:2] == first.deal.moves[:2]
    for sitting in first, again:
        shelf.save(sitting)
        shelf.import_finished(sitting.id)
    assert ulti("forget", "import-1").status == 0
    shelf.import_finished(first.id)
    assert sql("SELECT population FROM deals") == [(f"logs: replay against {CLUB}",)]


def test_replays_of_one_deal_are_each_stored_however_alike(shelf, sql):
    first = Sitting.begin("Anna", "club", load_rules())
    finish_deal(first)
    for minute, kept in enumerate([2, None, None]):
        again = Sitting.take_up("Anna", "club", first.rules, first.deal.dealt, first.deal.moves[:kept], 0)
        finish_deal(again)
        again.deal.finished_at += timedelta(minutes=minute)
        shelf.save(again)
        shelf.import_finished(again.id)
    assert sql("SELECT count(*) FROM deals") == [(3,)]


def test_an_illegal_move_changes_nothing(shelf):
    sitting = Sitting.begin("Anna", "club", load_rules())
    shelf.save(sitting)
    with pytest.raises(IllegalAction), shelf.changing(sitting.id) as kept:
        kept.play(kept.game(kept.deal).legal_actions()[0], Action("pass"))
    assert shelf.find(sitting.id) == kept == sitting


def test_only_a_table_that_is_stored_is_found(shelf):
    sitting = Sitting.begin("Anna", "club", load_rules())
    shelf.save(sitting)
    assert shelf.find(f"../practice/{sitting.id}") is None
    assert list(shelf.latest()) == [sitting]


def test_a_person_cannot_take_the_name_of_a_bot():
    with pytest.raises(UltiError, match="no bot"):
        Sitting.begin("club 1", "club", load_rules())
