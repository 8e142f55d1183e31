"""Pack a small warehouse of today's format, once, when the format changes: python -m tests.pipelines.formats.make"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import duckdb

from pipelines.club import scores
from pipelines.lake.folder import DataFolder
from pipelines.lake.manifests import FORMAT
from pipelines.practice.shelf import Shelf
from pipelines.practice.sitting import Sitting
from tests.helpers import ULTI, beaten_seven, dated, sweep, write_records
from tests.pipelines.formats import plain
from tests.pipelines.sheets import payments, sheet, written
from tests.sample_files import SHEET
from ulti_core import load_rules
from ulti_core.records.sheets import TypedEvening

SETTINGS = """[nightly]
forced_hands = 5
solved_per_contract = 1
simulations = [{deals = 12, rules = "ours", players = 4}]
"""
QUERIES = [
    "SELECT deal_id, rules, population, contract, hand_0, score_0, status, evidence, night, player_0 FROM deals",
    "SELECT deal_id, part, made, points FROM parts",
    "SELECT deal_id, turn, contract, discard FROM bids",
    "SELECT deal_id, trick, first_card, winner FROM tricks",
    "SELECT rules, population, contract, deals, successes, round(ev, 6) FROM contract_stats",
    "SELECT file, line, reason, raw FROM rejects",
    "SELECT match_id, player, total FROM standings",
    "SELECT contract, hand, declarer_score FROM forced_bids",
    "SELECT deal_id, open_score FROM solved_deals",
    "SELECT bot, deals, round(mean, 6) FROM duel_stats",
    "SELECT run_id, accepted, forgotten FROM runs",
    *(
        f"SELECT * EXCLUDE (success_rate, success_low, success_high, ev, ev_low, ev_high), round(ev, 6) FROM {name}_stats"
        for name in ("contract_part", "lead", "payment", "seat", "hand", "forced_bid")
    ),
    "SELECT population, robberies, outstanding, longer, deals FROM break_stats",
    "SELECT population, part, call, defender_trumps, deals, successes FROM kontra_stats",
    "SELECT population, bid, overcall, times FROM overcall_stats",
    "SELECT deal_id, way_out FROM deals",
    "SELECT contract, way_out, deals, successes FROM way_out_stats",
    "SELECT bot, decision, deals, round(gain, 6) FROM leak_stats",
    "SELECT population, player, evenings, deals, total, money FROM league",
    "SELECT day, payer, payee, amount FROM settlements",
    "SELECT match_id, player, deal, total FROM running_totals",
    "SELECT day, board, player, score FROM board_results",
    "SELECT run_id, held, replaced FROM runs",
    "SELECT deal_id, seat, round(loss, 6), round(luck, 6) FROM reviewed_deals",
    "SELECT study, choice, sum(situations) FROM study_stats GROUP BY ALL",
    "FROM mine",
]

if __name__ == "__main__":
    root = Path(tempfile.gettempdir(), "ulti-format")
    (root / "rules").mkdir(parents=True)
    (root / "rules" / "ours.toml").write_text('extends = "basic"\n[values]\nulti = 5\n')
    (root / "ulti.toml").write_text(SETTINGS)
    log = write_records(root / "inbox" / "log.jsonl", dated(sweep()), dated(beaten_seven(), id=2), sweep(play="LA H9"))
    (root / "inbox" / "sheet.csv").write_text(SHEET)
    write_records(root / "inbox" / "mistake.jsonl", sweep("ulti"))
    (root / "players.txt").write_text("Kiss Anna = Anna\n")
    rows = payments(6)
    for version, evening in enumerate([[*rows, "lots,1,1"], rows[1:], sorted(rows)], 1):  # replaced; current; held
        text = sheet(("2026-04-03", evening)).replace("date,", "board,stake,date,").replace("\n2026", "\n7,10,2026")
        written(root / str(version) / "april.csv", text)
    for command in (
        "simulate --bots random --seed 1 --deals 20",
        "prune --older-than 0",
        "simulate --bots random --seed 1 --deals 50",
        "night 2026-03-13",
        "duel club random --deals 5",
        "leaks random --deals 2",
        "ingest inbox",
        "forget mistake.jsonl",
        "ingest 1 2 3 --cells changes",
        "skill --review 2",
    ):
        assert subprocess.run([*ULTI, *command.split()], cwd=root, env=os.environ | {"ULTI_DATA": "."}).returncode < 2
    for version in "123":
        shutil.rmtree(root / version)
    sitting = Sitting.begin("Anna", "club", load_rules())
    Shelf(DataFolder(root)).save(sitting)
    scores.begin(DataFolder(root), "a table", load_rules(), TypedEvening(["Anna", "Béla", "Cili"], "2026-04-10"))
    with duckdb.connect(root / "ulti.duckdb") as client:
        client.execute("CREATE TABLE mine AS SELECT 42 AS answer")
        contents = {f"{query} ORDER BY ALL": client.execute(f"{query} ORDER BY ALL").fetchall() for query in QUERIES}
    (root / "contents.json").write_text(json.dumps(contents, default=plain))
    DataFolder(root).views_stamp.unlink()  # it names the place where this was made
    shutil.make_archive(str(Path(__file__).with_name(f"format-{FORMAT}")), "zip", root)
    shutil.rmtree(root)
