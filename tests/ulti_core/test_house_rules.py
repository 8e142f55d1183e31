"""For every option, a deal whose verdict changes with it.

A verdict is what each defender pays, all three scores, or the name of a fault. Each is worked out from the rules.
"""

import numpy as np
import pytest

from tests.helpers import AFTER_FIRST_TRICK, SWEEP_HANDS, beaten_seven, rout, sweep, verdict_of
from ulti_core import Game
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.errors import RulesError
from ulti_core.game.logs import replay
from ulti_core.rules import RuleLibrary, load_rules
from ulti_core.rules.library import SHIPPED, extend, from_document, to_document


def no_trump(bid, **fields):
    """Seat 0 wins every trick: a betli is lost with the first."""
    return sweep(bid, trump=None, **({"play": "LA L8 L7"} if "betli" in bid else {})) | fields


def calls(*entries):
    return [{"seat": seat, "bid": bid} if bid else {"seat": seat, "pass": True} for seat, bid in entries]


def kontras(part, *seats):
    return [{"seat": seat, "part": part} for seat in seats]


ALL_PASS = sweep(auction=calls((0, None)), trump=None, play="")
CONCEDED = sweep(end="conceded", play="")
LOW_LEAD = rout(auction=calls((0, "parti"), (1, "ulti")), play=f"L8 L7 LA {AFTER_FIRST_TRICK}")
EARLY_SEVEN = sweep("ulti", play=sweep()["play"].replace("BA", "X").replace("B7", "BA").replace("X", "B7"))
NO_TALON = sweep(auction=[*calls((0, "parti")), {"seat": 0, "bid": "ulti", "talon": False}])
HAND_GAME = sweep(auction=[{"seat": 0, "bid": "parti", "talon": False}])
# The declarer takes 60. The defenders have the last trick and two 20s, and an ace and a ten lie in the talon.
RICH_TALON = beaten_seven(
    hands=["LA LT LK L7 BA BT BU AA AT AK", "LO LU L9 L8 B9 B8 B7 A9 A8 A7", "H8 H7 HK HO HU H9 BO BK AO AU"],
    play="LA L9 H9 LT LU HU LK LO HO BA B7 BO BT B8 BK BU B9 HK AA A7 AU AT A8 AO AK A9 H7 L7 L8 H8",
)
# The declarer takes every trick, for 70. The defenders hold the 40 and three 20s.
IDLE_MARRIAGES = sweep(
    hands=["BA BT BU B9 B8 B7 LA LT AA AT", "BK BO LK LO L9 L8 L7 LU HK HO", "AK AO AU A9 A8 A7 HU H9 H8 H7"],
    play="BA BO H7 BT BK H8 LA L7 H9 LT L8 HU AA L9 A7 AT LU A8 BU LO A9 B9 LK AU B8 HO AO B7 HK AK",
)
# Seat 0 takes 90 points with a 20 in leaves, and holds no trump 7.
WITH_TWENTY = sweep(
    hands=["BA BT BK BU B9 B8 LA LK LO AA", "HA HT HK HO HU H9 LT L9 L8 B7", "BO LU L7 AT AK AO AU A9 A8 A7"],
    play="BA B7 BO LA LT L7 LK L8 LU LO L9 A7 AA H9 A8 BT HU A9 BK HO AU BU HK AO B9 HT AK B8 HA AT",
)
ONE_TRICK = {"play": "LA L8 L7"}
SILENT_ULTI, SILENT_100 = 2, 2
SWEEP_120 = 1 + 2 + 1 + 2 + 1  # parti, ulti, schneider, schwarz, and the marriage

# Rule set, option, its new value, the deal, and the result before and after.
CHANGES = [
    ("basic", "values.parti", 2, sweep(), 1, 2),
    ("basic", "auction.bids_need_cards", True, sweep("20-100"), -8, "bad_trump"),
    ("basic", "values.40-100", 5, sweep("40-100"), 4, 5),
    ("basic", "values.20-100", 6, sweep("20-100"), -8, -6),
    ("basic", "values.ulti", 3, beaten_seven("ulti"), 1 - 8, 1 - 6),
    ("basic-expert", "values.negyasz", 5, sweep("negyasz"), 1 + 4, 1 + 5),
    ("basic-expert", "values.negytizes", 3, sweep("negytizes"), 1 + 4, 1 + 3),
    ("rablo", "values.durchmars", 7, sweep("durchmars"), 6 + SILENT_ULTI, 7 + SILENT_ULTI),
    ("rablo", "values.teritett_durchmars", 15, sweep("teritett durchmars"), 12 + SILENT_ULTI, 15 + SILENT_ULTI),
    ("rablo", "values.betli", 6, no_trump("betli"), -5, -6),
    ("rablo", "values.rebetli", 11, no_trump("rebetli"), -10, -11),
    ("rablo", "values.teritett_betli", 30, no_trump("teritett betli"), -20, -30),
    ("rablo", "values.szintelen_durchmars", 7, no_trump("szintelen durchmars"), 6, 7),
    ("rablo", "values.redurchmars", 13, no_trump("redurchmars"), 12, 13),
    ("rablo", "values.teritett_szintelen_durchmars", 25, no_trump("teritett szintelen durchmars"), 24, 25),
    ("ulti120", "values.schneider", 3, sweep("schneider"), SWEEP_120 - 1 + 2, SWEEP_120 - 1 + 3),
    ("ulti120", "values.schwarz", 5, sweep("schwarz"), SWEEP_120 - 2 + 4, SWEEP_120 - 2 + 5),
    ("ulti120", "values.dupla-ulti", 6, sweep("dupla-ulti"), SWEEP_120 + 4, SWEEP_120 + 6),
    ("rablo", "contracts.piros", False, CONCEDED | {"trump": "H"}, "bad_trump", -2),
    ("basic", "contracts.hundreds", False, sweep("40-100"), 4, "contract_not_allowed"),
    ("basic", "contracts.four_aces", True, sweep("negyasz"), "contract_not_allowed", 1 + 4),
    ("basic", "contracts.four_tens", True, sweep("negytizes"), "contract_not_allowed", 1 + 4),
    ("basic", "contracts.trump_durchmars", True, sweep("ulti durchmars"), "contract_not_allowed", 4 + 6),
    ("rablo", "contracts.aces_with_durchmars", True, sweep("negyasz durchmars"), "contract_not_allowed", 4 + 6 + SILENT_ULTI),
    ("rablo", "contracts.attached_parti", False, beaten_seven("ulti"), 1 - 8, -8),
    ("rablo", "contracts.attached_parti", False, sweep("negyasz"), 4 + SILENT_100 + SILENT_ULTI, 4 + SILENT_ULTI),
    ("basic", "contracts.no_trump", False, no_trump("betli"), -5, "contract_not_allowed"),
    ("basic", "contracts.open_betli", True, no_trump("teritett betli"), "contract_not_allowed", -20),
    ("basic", "contracts.open_durchmars", True, no_trump("teritett durchmars"), "contract_not_allowed", 24),
    ("ulti120", "contracts.schneider", False, sweep("schneider"), SWEEP_120 + 1, "contract_not_allowed"),
    ("basic", "contracts.fewer_parts_overcall", True, rout("20-100", auction=calls((0, "40-100 ulti"), (2, "20-100"))), "bid_not_higher", -8),
    ("basic", "contracts.ladder", ["ulti", "parti"], rout(auction=calls((0, "ulti"), (2, "parti"))), "bid_not_higher", -1),
    ("basic", "auction.style", "one_round", sweep(auction=calls((0, "parti"), (1, "40-100"), (0, "ulti"))), 1 + 4, "bad_auction"),
    ("basic", "auction.closing_passes", 3, sweep(auction=calls((0, "parti"), (0, "ulti"))), "bad_auction", 1 + 4),
    ("rablo", "auction.bid_without_talon", False, NO_TALON, 4 + SILENT_100, "bad_auction"),
    ("ulti120", "auction.hand_game", False, HAND_GAME, 2 * SWEEP_120, SWEEP_120),
    ("rablo", "auction.opener_may_pass", True, ALL_PASS, "bad_auction", [0, 0, 0]),
    ("ultiarena", "auction.all_pass", "ramsch", ALL_PASS | {"play": sweep()["play"]}, "bad_end", [-80, 0, 0]),
    ("ultiarena", "auction.all_pass_cost", 1, ALL_PASS, [-4, 2, 2], [-2, 1, 1]),
    ("basic", "auction.discard_aces_and_tens", False, RICH_TALON, 1, "bad_discard"),
    ("basic", "play.must_beat", False, LOW_LEAD, "must_beat", -1 - 8),
    ("basic", "play.keep_seven", False, EARLY_SEVEN, "keep_seven", 1 - 8),
    ("basic", "play.first_lead", "forehand", rout("40-100", play=sweep()["play"]), "card_not_held", -4),
    ("basic", "play.talon_points", "defenders", RICH_TALON, 1, -1),
    ("rablo", "marriages.need_a_trick", False, IDLE_MARRIAGES, 1 + SILENT_ULTI, -SILENT_100 + SILENT_ULTI),
    ("rablo", "marriages.automatic", True, sweep(marriages=[]), 1 + SILENT_ULTI, "bad_marriage"),
    ("basic", "marriages.without_parti", True, sweep("40-100", marriages=[{"seat": 1, "value": 20}]), "bad_marriage", 4),
    ("ulti120", "marriages.bonus", 3, sweep(), SWEEP_120, SWEEP_120 + 2),
    ("rablo", "kontra.ceiling", 1, sweep("40-100", kontras=kontras("40-100", 1)), 8 + SILENT_ULTI, "bad_kontra"),
    ("rablo", "kontra.ceiling", 2, sweep("40-100", kontras=kontras("40-100", 1, 0)), 16 + SILENT_ULTI, "bad_kontra"),
    ("rablo", "kontra.ceiling", 8, sweep("40-100", kontras=kontras("40-100", 1, 0, 2)), "bad_kontra", 32 + SILENT_ULTI),
    ("rablo", "kontra.ceiling", 64, sweep("40-100", kontras=kontras("40-100", 1, 0, 2, 0, 1, 0)), "bad_kontra", 256 + SILENT_ULTI),
    ("basic", "kontra.binds", "both_with_trumps", sweep(kontras=kontras("parti", 1)), [3, -2, -1], 2),
    ("rablo", "kontra.binds", "both", no_trump("betli", kontras=kontras("betli", 1)), [-15, 10, 5], -10),
    ("rablo", "kontra.said", "before_first_lead", CONCEDED | {"kontras": kontras("parti", 1, 0)}, "bad_end", -4),
    ("rablo", "kontra.failed_ulti", "double", beaten_seven("ulti", kontras=kontras("ulti", 1)), 1 - 12, 1 - 16),
    ("rablo", "kontra.failed_ulti", "single", beaten_seven("ulti"), 1 - 8, 1 - 4),
    ("rablo", "silent.ulti", 0, sweep(), SILENT_100 + SILENT_ULTI, SILENT_100),
    ("rablo", "silent.failed_ulti", 2, beaten_seven(), 1 - 4, 1 - 2),
    ("rablo", "silent.defender_ulti", "personal", rout("40-100"), -4 - SILENT_ULTI, [4 + 2, 4, -10]),
    ("rablo", "silent.defender_ulti", "alone", rout("40-100"), -4 - SILENT_ULTI, [4 + 2 + 2, 4 - 2, -10]),
    ("rablo", "silent.hundred", 0, sweep(), SILENT_100 + SILENT_ULTI, 1 + SILENT_ULTI),
    ("ultiarena", "silent.40-100", 3, sweep("ulti"), 4 + 2 + 3, 4 + 3 + 3),
    ("ultiarena", "silent.20-100", 5, WITH_TWENTY | {"auction": calls((0, "ulti"))}, -8 + 4 + 3, -8 + 5 + 3),
    ("rablo", "silent.durchmars", 3, sweep("40-100"), 4 + SILENT_ULTI, 4 + SILENT_ULTI + 3),
    ("rablo", "silent.four_aces", 2, rout("40-100"), -4 - SILENT_ULTI, -4 - SILENT_ULTI - 2),
    ("rablo", "silent.four_tens", 2, beaten_seven(), 1 - 4, 1 - 4 + 2),
    ("ulti120", "silent.schneider", 0, sweep(), SWEEP_120, SWEEP_120 - 1),
    ("ulti120", "silent.schwarz", 0, sweep(), SWEEP_120, SWEEP_120 - 2),
    ("rablo", "silent.declarer_only", True, rout("40-100"), -4 - SILENT_ULTI, -4),
    ("rablo", "silent.parti", "keep", sweep(), SILENT_100 + SILENT_ULTI, 1 + SILENT_100 + SILENT_ULTI),
    ("rablo", "silent.parti", "replace", sweep(kontras=kontras("parti", 1, 0)), 4 + SILENT_100 + SILENT_ULTI, 4 * SILENT_100 + SILENT_ULTI),
    ("rablo", "ending.concede", False, CONCEDED, -2, "bad_end"),
    ("rablo", "ending.conceded_at", "face_value", sweep("ulti", end="conceded", play=""), -12 - 2, -8 - 1),
    ("rablo", "ending.conceded_parti", 1, CONCEDED, -2, -1),
    ("rablo", "ending.stop", "never", no_trump("betli"), -5, "incomplete"),
    ("rablo", "ending.stop", "when_no_trump_is_lost", no_trump("betli", play=sweep()["play"]), -5, "bad_end"),
    ("rablo", "ending.give_rest", False, sweep("ulti", end="rest_to_declarer", **ONE_TRICK), 4 + SILENT_100, "bad_end"),
    ("rablo", "ending.revoke", False, sweep("ulti", end="revoke", play="LA H9"), 1 + 4, "must_follow"),
]  # fmt: skip


def changed(name, option, value):
    section, key = option.split(".")
    return extend(load_rules(name), "house", {section: {key: value}})


def result_of(record, rules, like):
    verdict = verdict_of(record, rules)
    if verdict.status != "ok" or isinstance(like, list):
        return verdict.reason or verdict.scores or verdict.message
    declarer = [call for call in record["auction"] if "bid" in call][-1]["seat"]
    (payment,) = {-score for seat, score in enumerate(verdict.scores) if seat != declarer}
    assert verdict.scores[declarer] == 2 * payment
    return payment


@pytest.mark.parametrize(
    ("name", "option", "value", "record", "before", "after"), CHANGES, ids=[each[1] for each in CHANGES]
)
def test_an_option_changes_a_deal(name, option, value, record, before, after):
    assert result_of(record, name, before) == before
    assert result_of(record, changed(name, option, value), after) == after


def test_card_points_decide_a_ramsch():
    ramsch = ALL_PASS | {"play": sweep()["play"]}
    in_90 = extend(
        load_rules("ulti120"),
        "house",
        {"play": {"card_points": 90}, "contracts": {"schneider": False}, "silent": {"schneider": 0}},
    )
    assert verdict_of(ramsch, "ulti120").scores == [-120, 0, 0]
    assert verdict_of(ramsch, in_90).scores == [-80, 0, 0]


@pytest.mark.parametrize(("whose", "shown"), [("all", [0, 1, 2]), ("declarer", [0])])
def test_an_open_game_shows_hands_from_the_second_trick(whose, shown):
    game = Game(changed("rablo", "play.open_hands", whose), dealt=[f"{SWEEP_HANDS[0]} H7 H8", *SWEEP_HANDS[1:]])
    game.apply("discard H7 H8", "bid teritett durchmars", "pass", "pass", "pass", "name_trump B", "play LA")
    game.apply("kontra durchmars", "done", "play L8", "play L7")
    assert game.view().open_hands == {}  # the declarer has yet to answer
    game.apply("done")
    assert sorted(game.view(1).open_hands) == shown


def test_every_option_is_tested():
    options = {f"{section}.{key}" for section, table in load_rules().tables().items() for key in table}
    assert options == {each[1] for each in CHANGES} | {"play.card_points", "play.open_hands"}


@pytest.mark.parametrize(("name", "contracts", "ranks"), [("rablo", 54, 22), ("basic", 16, 12), ("ultiarena", 36, 32)])
def test_the_size_of_a_ladder(name, contracts, ranks):
    ladder = load_rules(name).ladder
    assert (len(ladder), len({each.rank for each in ladder})) == (contracts, ranks)


@pytest.mark.parametrize("names", [("40-100", "ulti", "betli"), ("20-100", "piros ulti", "rebetli")])
def test_an_attached_parti_ranks_below_an_equal_total(names):
    rules = load_rules()
    first, second, third = (rules.ladder[rules.find(name)].rank for name in names)
    assert first < second < third


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('extends = "rablo"\n[kontra]\ncieling = 8', "Did you mean 'kontra.ceiling'"),
        ('extends = "rablo"\nceiling = 8', "Did you mean 'kontra.ceiling'"),
        ('extends = "rablo"\n[kontra]\nceiling = 7', "Did you mean 8"),
        ('extends = "rablo"\n[play]\ntalon_points = "defence"', "Did you mean defenders"),
        ('extends = "rablo"\n[play]\nmust_beat = "no"', "Did you mean false"),
        ('extends = "rablo"\n[values]\nulti = 0', "values.ulti"),
        ('extends = "rablo"\n[contracts]\nladder = ["betly"]', "Did you mean 'betli'"),
        ('extends = "rablo"\n[play]\ncard_points = 120', "need play.card_points = 90"),
        ('extends = "rabol"', 'extends = "rablo"'),
        ("[values", "Cannot read"),
    ],
)
def test_a_wrong_house_rule_is_refused_with_advice(tmp_path, text, advice):
    (tmp_path / "ours.toml").write_text(text)
    with pytest.raises(RulesError, match=advice):
        load_rules(tmp_path / "ours.toml")


def test_a_record_reaches_no_rules_outside_the_folder(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "secret.toml").write_text('extends = "rablo"')
    with pytest.raises(RulesError, match="no rule set"):
        RuleLibrary(tmp_path / "rules").named("../secret")


@pytest.mark.parametrize("name", SHIPPED)
def test_rules_survive_being_carried_in_a_record(name):
    rules = changed(name, "values.ulti", 9)
    assert from_document("house", to_document(rules)) == rules


NEEDS_CARDS = extend(load_rules(), "strict", {"auction": {"bids_need_cards": True}})


def test_where_bids_need_cards_only_backed_bids_and_suits_are_offered():
    game = Game(
        NEEDS_CARDS,
        dealt=["BA BT BK BO B9 LA L9 L8 L7 AA H8 H7", "HA HT HK HO HU H9 LT LK BU B8", "LO LU B7 AT AK AO AU A9 A8 A7"],
    )
    game.apply("discard H8 H7")
    bids = {action.value for action in game.legal_actions()}
    assert {"ulti", "40-100", "20-100", "20-100 ulti", "betli", "piros parti"} <= bids
    assert not {"piros ulti", "piros 40-100", "40-100 ulti", "piros durchmars"} & bids
    game.apply("bid ulti", "pass", "pass", "pass")
    assert [str(action) for action in game.legal_actions() if action.kind == "name_trump"] == ["name_trump L"]


@pytest.mark.parametrize("bots", ["random", "beginner", "club", "expert"])
def test_the_bots_keep_to_bids_that_need_cards(bots):
    scored = play(NEEDS_CARDS, Lineup.of(bots), 1, 0, 30 if bots == "expert" else 5000)
    assert not replay(NEEDS_CARDS, scored.logs)["fault"].any()
    if bots == "random":
        assert replay(NEEDS_CARDS, play(load_rules(), Lineup.of(bots), 1, 0, 100).logs)["fault"].any()


@pytest.mark.parametrize("name", ["rablo", "ulti120"])
def test_an_ulti_without_the_seven_is_never_meant(name):
    rules = load_rules(name)
    scored = play(rules, Lineup.of("club"), 1, 0, 30_000)
    heads, results = scored.logs.heads, scored.results
    is_ulti = np.isin(
        results["contract"], [place for place, each in enumerate(rules.ladder) if "ulti" in each.name.split()]
    )
    held = heads["hands"][np.arange(30_000), results["declarer"]] >> 8 * heads["trump"].clip(0) & 1
    assert set(results["way_out"][is_ulti & (held == 0) & (heads["trump"] >= 0)]) == {1}
