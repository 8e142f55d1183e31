"""Write data/samples/ anew from the club bot's play: python -m tests.make_samples"""

import csv
import json
from datetime import date, timedelta

from pipelines.service.first_run import SAMPLES
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.game.logs import log_at, parts_at
from ulti_core.game.writing import to_record
from ulti_core.rules import load_rules

PLAYERS = ["Anna", "Bálint", "Csenge", "Dénes"]
EVENINGS, DEALS = 6, 24
RULES, LINEUP = load_rules(), Lineup.of("club", 4, DEALS)
ORIGIN = f"samples by {LINEUP.population} bots"
SHEET_HEADER = ["date", "declarer", "contract", "kontra", "rekontra", "failed", "silent"]


def evening(number):
    return date(2026, 1, 9) + timedelta(weeks=number // DEALS)


def record(scored, number):
    heading = {
        "id": number + 1,
        "origin": ORIGIN,
        "match": f"Sample evening {number // DEALS + 1}",
        "played_at": str(evening(number)),
        "players": [PLAYERS[(number + seat) % 4] for seat in range(4)],
    }
    scores = [*scored.results["scores"][number].tolist(), 0]
    return heading | to_record(RULES, log_at(scored.logs, number)) | {"scores": scores}


def with_faults(records):
    """A slip in the scores, and then three spoilt copies: two cards exchanged, play cut short, a line cut off."""
    whole = [each for each in records if len(each["play"].split()) == 30]
    whole[5]["scores"] = [
        score // 2 * 2 + change for score, change in zip(whole[5]["scores"], (4, -2, -2, 0), strict=True)
    ]
    cards = whole[0]["play"].split()
    cards[4], cards[25] = cards[25], cards[4]
    spoilt = [whole[0] | {"id": 901, "play": " ".join(cards)}, whole[1] | {"id": 902, "play": whole[1]["play"][:8]}]
    lines = [json.dumps(each, ensure_ascii=False) for each in [*records, *spoilt, whole[2] | {"id": 903}]]
    return [*lines[:-1], lines[-1][:150]]


def sheet_row(deal, parts, players):
    """The cells that follow the date."""
    last_bid = [call for call in deal["auction"] if "bid" in call][-1]

    def doubled(by_declarer):
        calls = [each for each in deal["kontras"] if (each["seat"] == last_bid["seat"]) == by_declarer]
        personal = "trump" not in deal and not by_declarer
        return ", ".join(each["part"] + f":{deal['players'][each['seat']]}" * personal for each in calls)

    failed = "conceded" if "end" in deal else " ".join(each.part for each in parts if not each.silent and not each.made)
    silent = ["def " * (each.side == "defence") + "-" * (not each.made) + each.part for each in parts if each.silent]
    scores = dict(zip(deal["players"], [*deal["scores"][:3], "*"], strict=True))
    story = [
        deal["players"][last_bid["seat"]],
        last_bid["bid"],
        doubled(False),
        doubled(True),
        failed,
        " ".join(silent),
    ]
    return [*story, *(scores[name] for name in players)]


if __name__ == "__main__":
    played = play(RULES, LINEUP, 2026, 0, (EVENINGS + 1) * DEALS)
    lines = with_faults([record(played, number) for number in range(EVENINGS * DEALS)])
    (SAMPLES / "sample-evenings.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")
    with (SAMPLES / "sample-sheet.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([SHEET_HEADER[0], "origin", *SHEET_HEADER[1:], *PLAYERS])
        for number in range(EVENINGS * DEALS, (EVENINGS + 1) * DEALS):
            cells = sheet_row(record(played, number), parts_at(played, number), PLAYERS)
            writer.writerow([evening(number), ORIGIN, *cells])
