"""Studies whose answers follow from the rules, or from self-play."""

from datetime import date, timedelta
from math import comb

import numpy as np
import pytest

from pipelines.lake import failures
from pipelines.lake.schemas import KNOWN
from pipelines.simulation.studies import keeping, menus, sampling
from pipelines.simulation.studies.files import Study, all_studies, name_for, read_study, save_study, shipped_studies
from pipelines.simulation.studies.nights import advance_studies
from pipelines.simulation.studies.plans import plan_of
from pipelines.simulation.studies.results import results, stored_rows, trials
from pipelines.simulation.studies.running import run_study
from pipelines.simulation.workers import Workers
from pipelines.statistics import conditions
from pipelines.statistics.snapshot import Snapshot
from tests.docs import blocks
from tests.helpers import NASTY_NAME, SWEEP_HANDS
from tests.pipelines.faults import started
from tests.pipelines.studies import coverage
from ulti_core.analysis.decisions import DECISIONS
from ulti_core.analysis.studies.choices import read_choice
from ulti_core.analysis.studies.situations import StudiedDecision
from ulti_core.bots.seating import BOTS
from ulti_core.errors import UltiError
from ulti_core.game.cards import CARD_NUMBERS, CARDS, mask_of
from ulti_core.rules import load_rules
from ulti_core.text.languages import in_language

KONTRA = {"decision": "kontra", "choices": {"quiet": "done", "double": "kontra ulti"}}
LEAD = {"decision": "lead", "choices": {"trump": "play trump", "side": "play side"}}


@pytest.fixture
def answer(folder):
    def rows(tables, **keys):
        study = Study.of("ours", {"situations": 200} | tables | keys)
        run_study(folder, study, Workers(1))
        return stored_rows(Snapshot(folder), study)

    return rows


@pytest.fixture(autouse=True)
def house_rules(folder):
    (folder.root / "undoubled.toml").write_text('extends = "rablo"\n[kontra]\nceiling = 1')
    (folder.root / "dear.toml").write_text('extends = "rablo"\n[values]\nbetli = 7')
    (folder.root / "same.toml").write_text('extends = "rablo"')


def figures(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def experiment_of(folder, tables, **keys):
    return plan_of(folder, Study.of("ours", tables | keys)).groups[0].experiments[0]


def test_a_sure_hand_gets_what_the_tariff_says(answer):
    """Eight bells and two aces take every trick, the last with the 7, which is a silent ulti of 2 where none is bid."""
    choices = {"40-100": "bid 40-100", "with ulti": "bid 40-100 ulti", "open": "bid 40-100 ulti teritett durchmars"}
    keys = {"decision": "opening", "hand": f"{SWEEP_HANDS[0]} HA HT", "afterwards": "all pass", "choices": choices}
    rules = {"rules": "undoubled.toml"}
    assert figures(answer(keys | rules), "ev_low", "ev", "ev_high", "gain", "main_rate") == [
        (12, 12, 12, 0, 1), (16, 16, 16, 4, 1), (40, 40, 40, 28, 1),
    ]  # fmt: skip


def test_a_bot_left_to_itself_may_raise_its_feint_though_the_seat_is_to_pass_afterwards(answer):
    keys = {"decision": "opening", "hand": f"{SWEEP_HANDS[0]} H7 H8", "choices": {"own": "bot", "low": "bid parti"}}
    (own, low), (own_then_pass, low_then_pass) = (
        [row["ev"] for row in answer(keys, afterwards=afterwards)] for afterwards in ("bots", "pass")
    )
    assert own_then_pass == own
    assert low_then_pass < low


def test_a_study_is_edited_and_deleted_only_as_it_was_last_seen(folder):
    before = save_study(folder, Study.of("ours", KONTRA | {"situations": 200})).as_toml()
    after = before.replace("kontra ulti", "kontra parti")
    for seen, text in (after, after), (before, before.replace("kontra ulti", "kontra nothing")):
        with pytest.raises(UltiError):
            keeping.rewrite_study(folder, "ours", seen, text)
        assert keeping.text_of(folder, "ours") == before
    keeping.rewrite_study(folder, "ours", before, after)
    with pytest.raises(UltiError):
        keeping.delete_study(folder, "ours", before)
    assert keeping.text_of(folder, "ours") == after
    keeping.delete_study(folder, "ours", after)
    assert list(folder.studies.iterdir()) == []


def test_expert_plays_on_from_the_situations_of_club(folder):
    by_club, by_expert = (experiment_of(folder, LEAD, bots=name) for name in ("club", "expert"))
    situations = by_club.situations(0, 60)
    assert by_expert.situations(0, 60).tolist() == situations.tolist()
    points = [each.outcomes(situations)["points"].ravel() for each in (by_club, by_expert, by_expert)]
    assert points[0].tolist() != points[1].tolist() == points[2].tolist()


def test_a_kontra_that_cannot_be_lost_gains_the_parts_value(answer):
    """A defender has the trump King, so the declarer has no 40. Under these rules nothing else is paid."""
    rows = answer(
        KONTRA, choices={"quiet": "done", "double": "kontra"}, contract="piros 40-100", hand="HK", rules="basic"
    )
    assert figures(rows, "main_rate", "ev", "gain_low", "gain", "gain_high") == [(0, 8, 0, 0, 0), (0, 16, 8, 8, 8)]


@pytest.mark.parametrize(("decision", "choice"), [("call", "take_talon"), ("overcall", "bot"), ("card", "play low")])
def test_two_equal_choices_gain_nothing(answer, decision, choice):
    first, second = answer({"decision": decision, "choices": {"one": choice, "other": choice}})
    assert (second["gain_low"], second["gain_high"], second["ev"]) == (0, 0, first["ev"])
    assert first["ev_low"] < first["ev"] < first["ev_high"]


def test_a_conceded_ulti_costs_12_and_2_from_each(answer):
    rows = answer({"decision": "concede", "where": "contract = 'ulti'", "choices": {"in": "concede", "on": "play"}})
    assert figures(rows[:1], "ev_low", "ev_high") == [(-28, -28)]
    assert rows[1]["main_rate"] > 0.8


def test_left_to_the_bot_a_study_finds_what_self_play_does(answer, ulti, sql):
    ulti("simulate", "--deals", 20_000, "--seed", 1)
    ((ev, low, main_rate, with_parti),) = sql(
        "SELECT ev, ev_low, main_rate, success_rate FROM contract_stats WHERE contract = 'ulti'"
    )
    (row,) = answer({"decision": "concede", "where": "contract = 'ulti'", "choices": {"it": "bot"}, "situations": 6000})
    assert (row["main_rate"], row["success_rate"]) == pytest.approx((main_rate, with_parti), abs=0.03)
    assert row["ev"] == pytest.approx(ev, abs=2 * (ev - low))


def test_a_quiet_defender_still_announces_its_40(answer):
    own, quiet = answer(KONTRA, contract="piros parti", hand="HK HO", choices={"own": "bot", "quiet": "done"})
    assert quiet["main_rate"] == pytest.approx(own["main_rate"], abs=0.03)


def test_intervals_cover_the_truth_95_times_in_100_though_situations_share_deals(folder):
    """Both defenders of a deal mostly gain or lose alike, and an ulti seldom fails."""
    study = Study.of("ours", KONTRA | {"by": "trick", "situations": 60_000})
    run_study(folder, study, Workers())
    ((_, samples, size, covered),) = coverage(folder, study, 60)
    assert (samples > 1000, size > 50, covered) == (True, True, pytest.approx(0.95, abs=0.015))


def test_given_cards_are_dealt_as_a_fair_shuffle_would_deal_them(folder):
    given = mask_of(map(CARDS.index, ["BA", "BT", "B7"]))
    hands = experiment_of(
        folder, {"decision": "opening", "hand": "tök ász, BT B7", "choices": {"a": "bot"}}
    ).situations(0, 40_000)["hand"]
    shares = [np.mean(hands >> card & 1) for card in range(32)]
    assert shares == [1 if given >> card & 1 else pytest.approx(9 / 29, abs=0.01) for card in range(32)]
    # Seats 1 and 2 are always asked, and the forehand is unless it has put one of them down.
    calls = {"decision": "call", "choices": {"a": "pass"}}
    direct = experiment_of(folder, calls, hand="BA BT").situations(0, 6_000)
    waited = experiment_of(folder, calls, seed=1).situations(0, 40_000)
    given = mask_of(map(CARDS.index, ["BA", "BT"]))
    firsts = [each[np.unique(each["deal"] * 3 + each["seat"], return_index=True)[1]] for each in (direct, waited)]
    seats = [np.bincount(each["seat"][each["hand"] & given == given]) for each in firsts]
    assert seats[0] / seats[0].sum() == pytest.approx(seats[1] / seats[1].sum(), abs=0.025)
    assert seats[0][1] / 6_000 == pytest.approx(comb(10, 2) / (comb(12, 2) + 2 * comb(10, 2)), abs=0.02)


def test_a_bid_is_in_the_suit_that_has_what_it_needs(answer):
    hand = "BA BT BK B9 B8 LA LT L9 L7 AK AO A8"
    for bid, suit in {
        "ulti": "leaves",
        "40-100": "acorns",
        "20-100": "bells",
        "piros ulti": "hearts",
        "makk ulti": "acorns",
    }.items():
        keys = {"decision": "opening", "hand": hand, "by": ["trump"], "choices": {"it": f"bid {bid}"}, "situations": 3}
        assert figures(answer(keys), "trump") == [(suit,)]


def test_the_columns_are_what_the_seat_can_count(folder, sql):
    study = Study.of(
        "ours",
        {
            "decision": "opening",
            "hand": "BA BK BO B7 LA LK LO L8 A7 A9 HT H8",
            "situations": 1,
            "choices": {"a": "bid ulti"},
        },
    )
    run_study(folder, study, Workers(1))
    (row,) = trials(Snapshot(folder), study, 9).to_dicts()
    # The holes: 4 + 4 + 4 in bells, 1 + 4 + 4 + 4 in leaves, 1 in acorns and 1 + 2 in hearts, less the worst two.
    assert {name: row[name] for name in KNOWN if row[name]} == {
        "trump": "bells", "hand": "HT H8 BA BK BO B7 LA LK LO L8 A9 A7", "trumps": 4, "top_trumps": 1, "seven": True, "trump_ace": True,
        "forty": True, "twenties": 1, "longest_side": 4, "marriages": 2, "side_aces": 1, "aces": 2, "tens": 1, "sevens": 2, "hearts": 2,
        "gaps": 9, "holes": 21, "trick": 1,
    }  # fmt: skip


def test_a_betli_with_no_holes_is_always_made_and_more_holes_are_worse(answer):
    keys = {"decision": "lead", "contract": "betli", "by": ["holes"], "choices": {"play": "play"}}
    assert figures(answer(keys, hand="H7 H8 H9 HT B7 B8 B9 L7 L8 A7"), "holes", "main_rate") == [(0, 1)]
    rates = dict(figures(answer(keys, hand="H7 H8 B7 B8 L7 L8 A7", situations=3000), "holes", "main_rate"))
    assert rates[1] > rates[3] > rates[5] > rates[8]


def test_every_choice_on_the_menus_can_be_read_and_played(folder):
    assert tuple(each.label for each in StudiedDecision) == DECISIONS
    for rules in map(load_rules, ("rablo", "ulti120")):
        for decision in DECISIONS:
            for choice in menus.choices_at(decision, rules):
                read_choice(rules, decision, choice)
                experiment = experiment_of(
                    folder, {"decision": decision, "rules": rules.name, "choices": {"a": choice}}
                )
                assert experiment.outcomes(experiment.situations(0, 10))["is_legal"].all()
    assert all(menus.columns().values())


def test_a_situation_in_which_a_choice_is_not_legal_is_left_out_for_all(answer, sql):
    rows = answer({"decision": "opening", "by": ["sevens"], "choices": {"a": "bot", "b": "discard two sevens"}})
    assert {row["sevens"] for row in rows} <= {2, 3, 4}
    assert sql("SELECT choice, sum(situations) FROM study_stats GROUP BY ALL ORDER BY ALL") == [("a", 200), ("b", 200)]


def test_rule_sets_are_compared_on_the_same_deals(answer):
    assert figures(answer({"rules": ["rablo", "same.toml"]}), "choice", "gain_low", "gain_high") == [
        ("rablo", 0, 0),
        ("same", 0, 0),
    ]
    sure = {"decision": "opening", "hand": "H7 H8 H9 HT B7 B8 B9 L7 L8 L9 A7 A8", "afterwards": "all pass"}
    rows = answer(sure, rules=["undoubled.toml", "dear.toml"], choices={"betli": "bid betli"})
    assert (rows[0]["ev"], rows[1]["ev"] >= 14) == (10, True)
    rows = answer(LEAD, rules=["rablo", "same.toml"])
    assert figures(rows[::2], "choice", "ev", "gain") == figures(rows[1::2], "choice", "ev", "gain")


def test_the_command_stores_what_it_prints_and_adds_only_what_is_missing(ulti, sql, tmp_path):
    (tmp_path / "kontra.toml").write_text(next(each for each in blocks("toml") if "quiet =" in each))
    ulti("study", tmp_path / "kontra.toml", "--situations", 301, "--workers", 1)
    done = ulti("study", tmp_path / "kontra.toml", "--situations", 900, "--json")
    assert "301 situations were there already, and 599 were added" in done.err
    names = "choice", "trumps", "situations", "ev", "ev_low", "ev_high", "gain", "gain_low", "gain_high"
    assert figures(done.json, *names) == sql(f"SELECT {', '.join(names)} FROM study_stats ORDER BY trumps, place")
    assert sql("SELECT count(*), count(DISTINCT (deal, step, choice)) FROM study_trials") == [(1800, 1800)]
    assert ulti("study", tmp_path / "kontra.toml", "--situations", 900, "--json").json == done.json


def test_the_result_is_the_same_in_any_pieces_and_regroups_like_a_new_study(folder, answer, monkeypatch):
    study = Study.of("ours", KONTRA | {"by": ["trumps", "defender"], "situations": 500})
    run_study(folder, study.changed(situations=77), Workers(1))
    monkeypatch.setattr(sampling, "_LARGEST_ROUND", 150)
    run_study(folder, study, Workers(3))
    monkeypatch.undo()
    regrouped = results(Snapshot(folder), study, ["lead"], defender=2).to_dicts()
    fresh = answer(KONTRA, by=["lead", "defender"], situations=500)
    names = "choice", "lead", "situations", "ev", "gain"
    assert figures(regrouped, *names) == figures([row for row in fresh if row["defender"] == 2], *names)


def test_a_series_follows_the_meaning_the_rules_and_the_bot(folder, monkeypatch):
    study = Study.of("ours", KONTRA | {"where": "trumps > 1", "rules": "same.toml"})

    def series(**keys):
        return plan_of(folder, study.changed(**keys)).series

    first = series()
    assert (
        series(
            question="Why?",
            situations=5,
            margin=3,
            where="Trumps>1 -- two",
            choices={"quiet": "pass", "double": "kontra Ulti"},
        )
        == first
    )
    edits = [series(where="trumps > 2"), series(by="trumps"), series(hand="HA"), series(seed=1), series(bots="random")]
    edits.append(series(choices={"double": "kontra ulti", "quiet": "done"}))
    (folder.root / "same.toml").write_text('extends = "basic"')
    edits.append(series())
    monkeypatch.setitem(BOTS, "club", BOTS["club"]._replace(version="v99"))
    assert len({first, *edits, series()}) == 9


def test_nights_add_once_each_until_the_intervals_are_narrow(folder, sql):
    saved = save_study(
        folder,
        Study.of(name_for(NASTY_NAME), LEAD | {"question": NASTY_NAME + '"\\\x7f', "situations": 900, "margin": 0.35}),
    )
    assert read_study(saved.path).question("hu") == NASTY_NAME + '"\\\x7f'
    (folder.studies / "wrong.toml").write_text("decison = 'lead'")
    added = []
    for night in (0, 0, *range(1, 8)):
        added.append(advance_studies(folder, date(2026, 3, 1) + timedelta(night), 0, Workers(1))[saved.name].added)
        if added[-2:] == [900, 0] and night:
            break
    assert (added[:3], added[-1]) == ([900, 0, 900], 0)
    assert sql("SELECT situations, margin BETWEEN 0.28 AND 0.35 FROM studies") == [(sum(added), True)]
    assert [each.work for each in failures.open_failures(folder)] == ["the study wrong"]
    assert list(all_studies(folder)[1]) == ["wrong"]
    for name in saved.name, "ulti", "../outside":
        with pytest.raises(UltiError):
            save_study(folder, Study.of(name, LEAD))


def test_the_shipped_studies_speak_both_languages(folder):
    for study in shipped_studies().values():
        assert study.question("hu") != study.question()
        assert study.definition.choices_hu.keys() <= set(plan_of(folder, study).groups[0].names)


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ({"decison": "lead"}, "Did you mean 'decision'"),
        ({"decision": "contra"}, "Did you mean kontra"),
        ({"by": ["trump_aces"]}, "Did you mean 'trump_ace'"),
        ({"by": ["points"]}, "no column 'points'"),
        ({"choices": {"a": "kontra ultii"}}, "the choice 'a'.* Did you mean 'ulti'"),
        ({"choices": {"a": "kontar ulti"}}, "Did you mean 'kontra'"),
        ({"choices": {"a": "done", "where": "trumps = 4"}}, "Move it above"),
        ({"decision": "opening", "choices": {"a": "bid betly"}}, "Did you mean 'betli'"),
        ({"decision": "opening", "choices": {"a": "bid betli, name_trump B"}}, "can be played in bells"),
        ({"decision": "lead", "choices": {"a": "play trumph"}}, "Did you mean 'trump'"),
        ({"hand": "BA BA"}, "BA is there twice"),
        ({"hand": f"{SWEEP_HANDS[0]} H7"}, "10 cards at the most"),
        ({"rules": "rabol"}, "Did you mean 'rablo'"),
        ({"bots": "search"}, "too slow"),
        ({"situations": 0}, ">= 1"),
        ({"choices": {}}, "nothing to compare"),
        ({"where": "side_ace > 1"}, "Did you mean 'side_aces'"),
        ({"where": "'ultii' = contract"}, "Did you mean 'ulti'"),
        ({"where": "trumps"}, "true or false"),
        ({"where": "hand::INT > 1"}, "where: Conversion Error"),
    ],
)
def test_a_mistake_is_named_with_the_nearest_word(answer, keys, advice):
    with pytest.raises(UltiError, match=advice):
        answer(KONTRA | keys)


@pytest.mark.parametrize(
    "where",
    [
        "(SELECT count(*) FROM read_text('{secret}')) > 0",
        "true; COPY (SELECT 1) TO '{secret}'",
        "true) FROM read_text('{secret}') WHERE (true",
        "true UNION SELECT true",
        "bidder = 0",
        "#1 = 0",
    ],
)
def test_a_condition_reaches_nothing_but_the_seats_columns(where, tmp_path):
    (secret := tmp_path / "secret").write_text("mine")
    with pytest.raises(Exception, match=r"one condition|no column|syntax"):
        conditions._SqlCondition(where.format(secret=secret), {})
    assert secret.read_text() == "mine"


def test_a_condition_that_runs_away_is_stopped(answer, monkeypatch):
    monkeypatch.setattr(conditions, "SECONDS", 2)
    with pytest.raises(UltiError, match="stopped at the limit"):
        answer(KONTRA, where="levenshtein(repeat(hand, 9999), repeat(trump, 99999)) > 0")


def test_a_condition_that_is_never_or_seldom_met_ends_and_says_so(ulti, sql, tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "_PATIENCE", 3000)
    monkeypatch.setattr(sampling, "_DEALS_A_SITUATION", 1)
    endings = []
    for keys, says in (
        ({"where": "trumps > 8"}, "The condition was never met"),
        ({"decision": "opening", "choices": {"bid": "bid ulti", "out": "pass"}}, "the choice 'out' was never legal"),
        ({"where": "trumps = 4"}, "of 10,000 situations came up"),
    ):
        (tmp_path / "rare.toml").write_text(Study.of("", KONTRA | keys).as_toml())
        done = ulti("study", tmp_path / "rare.toml")
        endings.append((done.status, says in done.err, bool(sql("FROM studies"))))
    assert endings == [(2, True, False), (2, True, False), (1, True, True)]


def test_a_cluster_gives_the_same_trials_though_a_worker_is_killed(cluster, folder, answer, monkeypatch):
    address, scheduler, worker = cluster
    study, played = Study.of("ours", LEAD | {"situations": 1500}), []
    monkeypatch.setattr(sampling, "_LARGEST_TASK", 20)
    with started(*scheduler), started(*worker) as doomed, started(*worker):

        def kill_it_soon(situations):
            played.append(situations)
            if len(played) == 5:
                doomed.kill()

        run_study(folder, study, Workers(2, address), kill_it_soon)
    local = answer(LEAD, by=["trick"], situations=1500)
    assert (len(played) > 50, doomed.poll() is None) == (True, False)
    assert figures(stored_rows(Snapshot(folder), study), "situations", "ev", "gain_high") == figures(
        local, "situations", "ev", "gain_high"
    )


def test_a_decision_is_heeded_when_only_rule_sets_are_compared(answer):
    """Whoever has the first lead is the declarer, and mostly wins. The forehand, by contrast, often defends."""
    at_lead, at_start = (answer({"rules": ["rablo", "kovacs"]} | keys) for keys in ({"decision": "lead"}, {}))
    assert [row["rules"] for row in at_lead] == ["rablo", "kovacs"] and at_lead[0]["ev"] != at_start[0]["ev"]


def test_a_study_keeps_its_answer_under_a_new_name(folder):
    first, renamed = (Study.of(name, LEAD | {"situations": 100, "key": "leads"}) for name in ("first", "renamed"))
    run_study(folder, first, Workers(1))
    assert stored_rows(Snapshot(folder), renamed) == stored_rows(Snapshot(folder), first) != []


def test_a_discard_can_spare_several_cards_and_a_wrong_choice_is_refused_in_hungarian():
    spared = sum(1 << CARD_NUMBERS[card] for card in ("HA", "HT"))
    choice = read_choice(load_rules(), "opening", "discard no HA HT")
    assert {*choice.first, *choice.second} == {(1 << 32) - 1 - spared}
    with pytest.raises(UltiError) as refused:
        read_choice(load_rules(), "opening", "discard HA HT HK")
    assert in_language(refused.value.message, "hu") == "a talonba két lap kerül"


@pytest.mark.parametrize("bid", ["makk ulti", "makkulti", "makk-ulti", "ulti (makk)", "acorns ulti"])
def test_a_bid_keeps_its_suit_however_it_is_written(bid):
    assert read_choice(load_rules(), "opening", f"bid {bid}").trump == "HBLA".index("A")
