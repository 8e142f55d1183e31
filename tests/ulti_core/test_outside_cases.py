import gzip
import json
from collections import Counter
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from tests.ulti_core.sheets import read
from ulti_core import verify_file
from ulti_core.analysis.positions import solve_file
from ulti_core.rules import RuleLibrary, load_rules


def lines_of(path):
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        return [json.loads(line) for line in file]


@pytest.mark.parametrize("name", ["rablo", "basic", "ulti120", "published"])
def test_every_verdict_is_the_expected_one(cases, name):
    path = cases / f"{name}.jsonl"
    for record, verdict in zip(lines_of(path), verify_file(path), strict=True):
        assert {key: verdict.summary()[key] for key in record["expect"]} == record["expect"], record["id"]
        assert (verdict.message is None) == (verdict.status == "ok")


def test_the_books_deals_are_right_under_the_books_tariff(cases):
    assert [each.status for each in verify_file(cases / "published.jsonl", "kovacs", force=True)] == ["ok"] * 11


def test_ultiarena_games_get_the_sites_scores(cases):
    path = cases / "ultiarena" / "games.jsonl.gz"
    assert [each.scores for each in verify_file(path)] == [game["seat_gp"] for game in lines_of(path)]


def test_the_sites_scoring_fault_is_caught(cases):
    path = cases / "ultiarena" / "misscored.jsonl"
    for game, verdict in zip(lines_of(path), verify_file(path), strict=True):
        needed = 40 if "40-100" in game["contract"] else 20
        holds_it = any(index == 0 and value == needed for index, _, value in game["transcript"]["marriages"])
        assert verdict.status == ("ok" if holds_it else "score_mismatch")


def test_sheets_give_the_expected_verdicts(cases):
    for name, expected in json.loads((cases / "sheets" / "expected.json").read_text()).items():
        assert [
            {"status": each.status, "scores": each.scores} for each in verify_file(cases / "sheets" / name)
        ] == expected


def test_solved_positions_get_their_values(cases):
    answers = solve_file(cases / "solved.jsonl", load_rules(), RuleLibrary())
    assert [each["value"] for each in answers] == [each["value"] for each in lines_of(cases / "solved.jsonl")]


def test_every_habit_of_a_club_is_read_right(cases, subtests):
    for expected in json.loads((cases / "club" / "expected.json").read_text()):
        name, rules = expected.pop("file"), expected.pop("rules", "rablo")
        with subtests.test(name):
            found = read(cases / "club" / name, rules=load_rules(cases / "club" / rules if "." in rules else rules))
            assert "says" not in expected or found.says(expected.pop("says"))
            figures = {
                "deals": len(found.deals),
                "mismatches": sum(each.status == "score_mismatch" for each in found.verdicts),
                "rejects": len(found.verdicts) - len(found.deals),
                "matches": len(found.evenings),
                "with_outcome": sum(each.evidence == "outcome" for each in found.verdicts),
                "totals": found.totals,
            }
            assert {key: figures[key] for key in expected} == expected, found.scores
            assert not any(each.entry.question for each in found.verdicts)


def test_every_sheet_of_a_season_is_read_right(cases, subtests):
    for expected in json.loads((cases / "season" / "expected.json").read_text(), parse_float=Decimal):
        if not expected["file"].endswith(".csv") or "--rules" in expected.get("flags", ()):
            continue
        with subtests.test(expected["file"]):
            found, money = read(cases / "season" / expected["file"], zone=ZoneInfo("Europe/Budapest")), Counter()
            for each, stake in zip(found.deals, found.stakes, strict=True):
                money.update({name: points * stake for name, points in zip(each.deal.players, each.seat_scores, strict=False) if stake})  # fmt: skip
            figures = {
                "totals": {name: found.totals[name] for name in expected.get("totals", ())},
                "money": {name: money.get(name) for name in expected.get("money", ())},
                "matches": len(found.evenings),
                "mismatches": sum(each.status == "score_mismatch" for each in found.verdicts),
                "day": found.evenings[0] and found.evenings[0].day,
            }
            assert all(expected[key] == figures[key] for key in expected.keys() & figures.keys()), figures
            assert expected["says"] in found.scores[0] if "says" in expected else found.deals == found.verdicts
