"""Cards, contracts and dates as people spell them."""

import pytest

from tests.helpers import SWEEP_HANDS, sweep, verdict_of
from tests.sample_files import SHEET, TYPED
from tests.ulti_core.sheets import read
from ulti_core.errors import UltiError, Unreadable
from ulti_core.game.cards import CARDS
from ulti_core.game.spelling import read_cards
from ulti_core.records.dates import parse_time
from ulti_core.rules.contracts import parse_bid


def test_a_typed_deal_takes_names_and_any_spelling(tmp_path):
    assert read(tmp_path / "typed", TYPED).scores == [[24, -12, -12]]  # the doubled 40-100, and the ulti
    assert read(
        tmp_path / "typed.toml", TYPED.replace("♥", "piros ").replace("♠", "zöld ").encode("cp1250")
    ).scores == [[24, -12, -12]]


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("piros ász, tök X, Zöld VII, MAKK filkó", "HA BT L7 AO"),
        ("piros VIII-as, zöld X-es, makk VII-es", "H8 LT A7"),
        ("PÁ Pa TT ZF M8-as", "HA HU BT LO A8"),
        ("ace of hearts; Q♦ 10♣", "HA BO AT"),
        ("pirosalsó tök 10-es", "HU BT"),
        ("♦A 10 K (LA és L8)", "BA BT BK LA L8"),
        ("7H KB TA", "H7 BK AT"),
        ("P: –; T: ász X; Z: nincs; M: 7", "BA BT A7"),
        ("♥ A K ♦ - ♠ 7 ♣ —", "HA HK L7"),
        ("H: K T 7 / B: / L: - / A: A 9", "HK HT H7 AA A9"),
        ("piros-ász - tök-király", "HA BK"),
        ("♥AK10 ♠7", "HA HK HT L7"),
    ],
)
def test_cards_as_people_spell_them(text, cards):
    (found,) = read_cards([text])
    assert [CARDS[card] for card in found] == cards.split()


def test_an_ambiguous_card_is_settled_by_the_deal_or_refused():
    assert read_cards(["Pa PA PF"]) == [[3, 7, 4]]
    assert read_cards(["piros a, piros ász, tök a"]) == [[3, 7, 11]]
    assert read_cards(["zöld ász, makk alsó"], ["LA AU"]) == [[23, 27], [23, 27]]
    assert read_cards(["HA HÁ HF"]) == [[3, 7, 4]]
    with pytest.raises(Unreadable, match="alsó or ász"):
        read_cards(["Pa PK"])
    with pytest.raises(Unreadable, match="tök or ten"):
        read_cards(["H7 7B TA"])


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("passz", "parti"),
        ("Piros színjáték", "piros parti"),
        ("ulti húsz-száz piros", "piros 20-100 ulti"),
        ("piros 40 100 piros ultimó", "piros 40-100 ulti"),
        ("Terítettbetli", "teritett betli"),
        ("piros betli", "rebetli"),
        ("szín nélküli durchmarsch", "szintelen durchmars"),
        ("redurchmars", "redurchmars"),
        ("4ász ulti", "ulti negyasz"),
        ("sima játszma", "parti"),
        ("ász-tízes durchmars és ultimó", "ulti durchmars"),
        ("királyos durchmars", "szintelen durchmars"),
        ("piros 4A", "piros negyasz"),
        ("piros durchmars vagy redurchmars", "redurchmars"),
        ("piros ultimó (piros ulti) + piros parti", "piros ulti"),
        ("TBet", "teritett betli"),
        ("hússzáz Dur", "20-100 durchmars"),
        ("rebetli (vagy piros betli)", "rebetli"),
        ("terített duri ulti", "ulti teritett durchmars"),
    ],
)
def test_contracts_as_people_spell_them(words, name):
    assert parse_bid(words).name == name


def test_passz_is_refused_where_it_could_be_either():
    assert "pass or the lowest bid" in verdict_of(sweep("passz"), "ulti120").message


@pytest.mark.parametrize(
    "text",
    [
        "2026. 03. 13.",
        "13.03.2026",
        "2026/3/13",
        "3/13/2026",
        "13 Mar 2026",
        "2026. március 13., péntek",
        "46094",
        "2026. III. 13.",
        "2026.márc.13-án",
        "Fri, March 13th, 2026",
        "13. III. 2026",
    ],
)
def test_dates_as_people_write_them(text):
    assert parse_time(text) == "2026-03-13"


@pytest.mark.parametrize("text", ["26-03-13", "03/04/2026", "March 2026", "13.03.26"])
def test_a_date_that_could_be_two_is_refused(text):
    with pytest.raises(Unreadable):
        parse_time(text)


@pytest.mark.parametrize(
    "text", ["piros ulti vagy betli", "zöld tök ulti", "zöld betli", "ulti vagy", "terített", "100"]
)
def test_words_that_make_no_one_contract_are_refused(text):
    with pytest.raises(Unreadable):
        parse_bid(text)


def test_a_suit_in_the_bid_is_the_trump_suit():
    assert verdict_of(sweep("tök ultimó", trump=None)).scores == [12, -6, -6]  # and the silent 100
    assert "names other trumps" in verdict_of(sweep("makk ulti")).message


@pytest.mark.parametrize(("talon", "result"), [("H7 H8", None), ("piros VII, piros VIII", None), ("H7 H9", "bad_deal")])
def test_a_talon_beside_three_hands_of_ten_is_the_forehands(talon, result):
    auction = [{"seat": 0, "bid": "parti", "discard": "H8 H7"}]
    assert verdict_of(sweep(hands=None, dealt=SWEEP_HANDS, talon=talon, auction=auction)).reason == result


OWN_WORDS = """
[headers]
declarer = ["Hős"]
[contracts]
"piros ulti" = ["véres hetes"]
[results]
failed = ["elúszott"]
[rows]
sum = ["Vége"]
[ranks]
ace = ["coca"]
"""


def test_a_club_adds_its_own_words(tmp_path):
    words = tmp_path / "words.toml"
    words.write_text(OWN_WORDS, encoding="utf-8")
    text = "hős,bemondás,eredmény,A,B,C\nA,Véres hetes,,20,-10,-10\nB,betli,elúszott,-5,10,-5\nvége,,,15,0,-15\n"
    found = read(tmp_path / "s.csv", text, vocabulary=words)
    assert [each.scores for each in found.verdicts] == [[20, -10, -10], [5, -10, 5]]
    assert found.verdicts[0].entry.body.as_written()["contract"] == "piros ulti"
    typed = TYPED.replace("makk disznó", "makk coca")
    assert read(tmp_path / "typed", typed, vocabulary=words).scores == [[24, -12, -12]]
    assert "'coca' is not a card" in read(tmp_path / "typed", vocabulary=tmp_path / "absent.toml").scores[0]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("[header]\ndate = []", "not one of the tables"),
        ("[headers]\ndeclarr = ['x']", "the nearest is 'declarer'"),
        ("[headers]\ndate = 'x'", "a list of words"),
        ("[headers", "not valid TOML"),
    ],
)
def test_a_wrong_file_of_words_is_refused_with_advice(tmp_path, text, advice):
    (tmp_path / "words.toml").write_text(text)
    with pytest.raises(UltiError, match=advice):
        read(tmp_path / "s.csv", SHEET, vocabulary=tmp_path / "words.toml")
