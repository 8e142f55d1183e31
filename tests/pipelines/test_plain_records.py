"""The quick way through a log stores just what the patient way does."""

import json
from copy import deepcopy
from random import Random

import pytest

from pipelines.imports.chunks import ChunkReader, Task
from pipelines.imports.rejects import RejectsByPlace
from tests.helpers import dated, sweep
from tests.ulti_core.strategies import random_game, random_rules
from ulti_core.records.verify import Examiner, Verifier
from ulti_core.rules import load_rules
from ulti_core.rules.library import SHIPPED

NAMES = ["Anna", "Bálint", "Csenge"]
ODD_VALUES = {
    "id": [None, 1.0, " 7 ", True],
    "players": [None, [], NAMES[:2], [*NAMES, "Dénes"], ["1", "0", "2"], [" Anna ", None, ""]],
    "scores": [None, [], [0, 0], [2, -1, -1], dict.fromkeys(NAMES, 0)],
    "played_at": [None, "", "2026. március 13.", "tegnap", "0001-01-01"],
    "match": [7, "", " Friday "],
    "match_key": [7, ""],
    "board": [0, " ", "A"],
    "origin": ["", " our  app"],
    "rules": [None, "basic", "nonsense"],
    "house_rules": [{}, {"extends": "rablo", "values": {"parti": 3}}, {"values": 1}],
    "trump": [None, "piros", "none", "x"],
    "end": [None, "conceded", "revoke", "x"],
    "talon": [True, False, "H7 H8"],
    "dealt": [None, [], ["HA"], ["HA HA", "", "BA"]],
    "hands": [sweep()["hands"], [], [[], [], []]],
    "play": [None, "", "HAHT", "H7   ", "piros ász"],
    "marriages": [None, [{"seat": "Anna", "value": 20}], [{"seat": "1", "value": 40}], [{"seat": 9, "value": 7}]],
    "kontras": [None, [{"seat": "defence", "part": "parti"}], [{"seat": "Bálint", "part": "ulti"}], [{"seat": 1, "part": "x"}]],
    "auction": [[], [{"seat": 0, "bid": "passz"}], [{"seat": 0}], [{"seat": 0, "bid": "zöld ulti"}]],
    "remark": ["x", json.loads("[" * 120 + "]" * 120)],
    "Trump": ["H"],
    "transcript": [{}],
}  # fmt: skip


def respelt(record, random):
    """The same deal, or one with a small slip."""
    call = random.choice(record["auction"] or [{"seat": 0}])
    hand = random.randrange(3)
    match random.randrange(8):
        case 0:
            call["seat"] = random.choice([NAMES[call["seat"]], str(call["seat"]), 3])
        case 1:
            call["discard"] = random.choice([call.get("discard", "").split(), "H7", "p7 p8"])
        case 2:
            record["dealt"][hand] = record["dealt"][hand].split()
        case 3:
            record["dealt"][hand] += random.choice([" ", f" {record['dealt'][hand][:2]}", "é"])
        case 4:
            record["play"] = random.choice([str.lower, str.split, lambda text: text[:-3]])(record.get("play", ""))
        case 5:
            record["scores"] = [*record["scores"], random.randrange(2)]
        case 6 if call.pop("pass", False):
            call["bid"] = random.choice(["passz", "pass"])
    return record


def stored(lines, in_bulk):
    examiner = Examiner(Verifier(), "log.jsonl", None)
    judged = examiner.judge(lines, in_bulk)
    receipt, deals, rejects = ChunkReader(examiner, RejectsByPlace()).rows_of(Task(1, lines), judged)
    rows = {row["position"]: (rules, row) for rules, table in deals for row in table.to_pylist()}
    return len(judged.verdicts), (rows, rejects.to_pylist(), receipt.read, receipt.wrong, receipt.faults)


@pytest.mark.parametrize("name", [*SHIPPED, "house"])
def test_in_bulk_is_the_same_as_one_by_one(name):
    random = Random(name)
    rules = random_rules(random) if name == "house" else load_rules(name)
    own = {"house_rules": {"extends": "rablo", **rules.tables()}} if name == "house" else {}
    right = [dated(random_game(rules, seed).record() | own, id=seed) for seed in range(60)]
    odd = [record | {field: value} for field, values in ODD_VALUES.items() for value in values for record in right[:4]]
    records = [*right, *odd, *(respelt(deepcopy(record), random) for record in right * 5)]
    random.shuffle(records)
    lines = list(enumerate(map(json.dumps, records), 1))
    (left, quick), (_, patient) = (stored(lines, in_bulk) for in_bulk in (True, False))
    assert quick == patient
    assert len(records) - left > 2 * len(right)


def test_records_that_are_right_need_no_verdict_of_their_own():
    lines = [(1, json.dumps(dated(sweep(), app={"version": 3}))), (2, json.dumps(sweep(scores=[0, 0, 0])))]
    judged = Examiner(Verifier(), "log.jsonl", None).judge(lines)
    assert (judged.places, judged.statuses()) == ([1], {"ok": 1, "score_mismatch": 1})
