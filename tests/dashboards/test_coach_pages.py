"""The Advisor's answers, the practice table and the deal viewer, run without a browser."""

import json
import random
import re

import pytest

from dashboards.components.bid_builder import bid_builder
from dashboards.components.moves import BIDS
from dashboards.components.practice_table import PracticeTable
from pipelines.practice.shelf import Shelf
from pipelines.practice.sitting import Sitting
from tests.dashboards.pages import open_page
from tests.dashboards.table import cards_in, hidden_from
from tests.helpers import write_records
from tests.pipelines.house_rules import HOUSE_RULES
from ulti_core import Action, Game, bot, load_rules
from ulti_core.game.cards import CARDS
from ulti_core.rules.library import SHIPPED

TEN = "HA HK HO H9 H7 BA BT B8 LA L9"
WEAK = "H9 H8 HO BK B9 B8 LK L9 AO A9"


def verdict(text):
    return re.sub("<[^>]+>", "", re.search('<div class="verdict">.*?</div>', text)[0])


def test_the_addresses_of_the_released_advisor_still_work(folder):
    assert "put down" in verdict(open_page("advisor", cards=f"{TEN} makk alsó, makk 8"))
    assert "put down" in verdict(open_page("advisor", cards=f"{TEN} AU A8", under="ulti120"))
    text = open_page("advisor", cards=WEAK, over="piros ulti", bidder="next", lang="hu")
    assert verdict(text).startswith("A legjobb: passz.")
    assert "%" not in re.search("<td>passz.*?</tr>", text)[0]


def test_an_option_of_ones_own_is_priced_and_one_that_is_not_open_is_refused(folder):
    text = open_page("advisor", cards=f"{TEN} AU A8", own_bid="betli", own_discard="HA BA")
    own = re.search('<tr class="own">.*?</tr>', text)[0]
    assert all(each in own for each in ("Ace of hearts", "Ace of bells", "bid betli", "yours", "<b>−"))
    assert "The other trumps split" in text
    text = open_page("advisor", cards=f"{TEN} AU A8", own_bid="piros ulti", own_trump="L")
    assert "is not open to" in text and verdict(text)


def test_a_way_out_is_called_so(folder):
    assert "way out" in verdict(open_page("advisor", cards=f"{WEAK} AK LO", over="piros ulti"))


@pytest.mark.parametrize(("language", "cause"), [("en", "would not have been allowed"), ("hu", "L9")])
def test_an_impossible_position_is_refused_with_its_cause(folder, language, cause):
    position = {"seat": 1, "auction": [{"seat": 0, "bid": "piros ulti"}], "play": "LT B8"}
    text = open_page("advisor", cards=TEN.replace(" B8", ""), position=json.dumps(position), lang=language)
    assert cause in re.search('class="notice warning">[^<]*', text)[0] and 'verdict"' not in text


@pytest.mark.parametrize(
    "position",
    ["[", "[]", '{"seat": 7}', '{"play": "XX"}', '{"auction": [{"seat": 0, "bid": "<b>"}]}', '{"auction": [{"seat": 1}]}',
     '{"kontras": [{"seat": 1, "part": "?"}]}', '{"open_hands": {"1": "HA"}}', '{"marriages": [{"seat": 0, "value": 1}]}'],
)  # fmt: skip
def test_a_garbled_address_does_not_break_the_advisor(folder, position):
    assert "<b>" not in re.sub(
        "<b>([+−]|The |Your score)", "", open_page("advisor", cards="HA", position=position, own_discard="HA HA")
    )


@pytest.mark.parametrize("rules", [*SHIPPED, HOUSE_RULES], ids=str)
def test_the_practice_table_offers_just_what_is_legal_and_shows_just_what_is_known(empty_folder, rules):
    for seat in range(3):
        sitting = Sitting.begin("Anna", "club", load_rules(rules), seat=seat)
        while not sitting.deal.finished_at:
            view, markup = sitting.game(sitting.deal).view(), PracticeTable(Shelf(empty_folder), sitting).markup()
            offered = re.findall(r'value="(?:move|pick) ([^"]+)"(?![^>]* disabled)', markup)
            if view.phase == "discard":
                assert set(offered) == {card for each in view.legal_actions for card in each.value.split()}
            else:
                bids = [each for each in view.legal_actions if each.kind in BIDS]
                assert sorted(offered) == sorted(str(each) for each in view.legal_actions if each not in bids)
                assert set(re.findall(r'value="word ([^"]+)"', markup)) == {
                    word for each in bids for word in each.value.split()
                }
            assert not cards_in(markup) & hidden_from(view)
            kinds = {each.kind for each in view.legal_actions}  # or it would bid without the talon nearly always
            kind = random.choice(sorted(kinds))
            sitting.play(random.choice([each for each in view.legal_actions if each.kind == kind]))
        assert cards_in(PracticeTable(Shelf(empty_folder), sitting).markup()) == set(CARDS)


@pytest.mark.parametrize("rules", [*SHIPPED, HOUSE_RULES], ids=str)
def test_every_contract_can_be_built_from_its_words(rules):
    rules = load_rules(rules)
    bids = [Action("bid", each.name) for each in rules.ladder]
    for bid in bids:
        assert re.findall(r'value="move ([^"]+)"', bid_builder(rules, bids, bid.value.split())) == [str(bid)]


def test_deals_that_ended_in_any_way_can_be_stepped_through(ulti, tmp_path):
    def played(rules, *actions, until=0):
        game = Game(rules, seed=1)
        game.apply(*[game.legal_actions()[0]] * (rules == "rablo"), *actions)
        while not game.is_over and (len(game.view().plays) < until or game.view().phase != "play"):
            game.apply(bot("club")(game.view()) if game.view().phase == "play" else "done")
        return game

    ulti_bid = "bid piros ulti", "pass", "pass", "pass"
    conceded, ramsch = played("rablo", *ulti_bid, "concede"), played("ulti120", *["pass"] * 3, until=30)
    agreed, revoked = played("rablo", *ulti_bid, until=3), played("rablo", *ulti_bid, until=1)
    agreed.give_rest("defence")
    revoked.call_revoke(next(card for card in revoked.view().hand if ("play", card) not in revoked.legal_actions()))
    records = [game.record() for game in (conceded, ramsch, agreed, revoked)]
    final_hands = [" ".join(conceded.view(seat).hand) for seat in range(3)]
    records.append(
        {"hands": final_hands, "auction": [{"seat": 0, "bid": "ulti"}, {"seat": 1, "bid": "betli"}], "end": "conceded"}
    )
    assert ulti("ingest", write_records(tmp_path / "endings.jsonl", *records)).status == 0
    for deal in range(1, len(records) + 1):
        text = open_page("deals", deal=str(deal), step="99")
        assert 'class="felt"' in text and "Every decision" in text
