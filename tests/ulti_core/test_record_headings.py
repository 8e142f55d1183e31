"""The names and the date of a deal record."""

import json

import pytest

from tests.helpers import sweep, verdict_of
from tests.ulti_core.sheets import read
from ulti_core.records.verify import Examiner, Verifier


def in_bulk(record):
    return Examiner(Verifier(), "log", None).judge([(1, json.dumps(record))])


@pytest.mark.parametrize(
    ("players", "words"),
    [
        (["Anna", "Béla", "Anna"], "'Anna' is in more than one seat"),
        (["Anna", "Béla", "Cili", " ANNA"], "'Anna' is in more than one seat"),
        (["Béla", "be\u0301la", None], "'Béla' is in more than one seat"),
        (["Anna", "", "Cili"], "seat 1 has a blank name"),
        (["Anna", "Béla", " \u200b"], "seat 2 has a blank name"),
    ],
)
def test_a_name_in_two_seats_or_a_blank_one_is_refused(players, words):
    for verdict in verdict_of(sweep(players=players)), *in_bulk(sweep(players=players)).verdicts[:1]:
        assert verdict.status == "unreadable"
        assert words in verdict.message
    assert not in_bulk(sweep(players=players)).sound


@pytest.mark.parametrize(
    "fields",
    [
        {"players": ["(guest)", "Anna", "(guest)"]},
        {"players": [None, "Anna", None]},
        {"players": ["", "", ""]},
        {"players": ["Béla", "Bela", "Anna"]},
        {"players": ["exp", "exp", "exp"], "origin": "ultiarena: programs"},
    ],
)
def test_unknown_players_and_the_sites_programs_may_repeat(fields):
    (sound,) = in_bulk(sweep(**fields)).sound
    assert list(sound.facts["players"].rows()) == [verdict_of(sweep(**fields)).deal.players]


@pytest.mark.parametrize("mark", ["?", " ?? ", "N/A", "Nem tudom"])
def test_an_unknown_date_is_no_date(mark):
    verdict, (sound,) = verdict_of(sweep(played_at=mark)), in_bulk(sweep(played_at=mark)).sound
    assert (verdict.status, verdict.deal.played_at, *sound.facts["played_at"].rows()) == ("ok", None, None)


def test_a_club_may_have_its_own_word_for_an_unknown_date(tmp_path):
    (tmp_path / "words.toml").write_text('[marks]\nunknown = ["valamikor"]')
    record = json.dumps(sweep(played_at="valamikor"))
    assert read(tmp_path / "log", record).verdicts[0].status == "unreadable"
    assert read(tmp_path / "log", record, vocabulary=tmp_path / "words.toml").verdicts[0].status == "ok"
