"""Pack a small warehouse of today's format, once, when the format changes: python -m tests.pipelines.formats.make"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import duckdb

from pipelines.lake.manifests import FORMAT
from tests.helpers import ULTI, beaten_seven, dated, sweep, write_records
from tests.ulti_core.test_readers import SHEET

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
    for command in (
        "simulate --bots random --seed 1 --deals 20",
        "prune --older-than 0",
        "simulate --bots random --seed 1 --deals 50",
        "night 2026-03-13",
        "duel club random --deals 5",
        "leaks random --deals 2",
        "ingest inbox",
        "forget mistake.jsonl",
    ):
        assert subprocess.run([*ULTI, *command.split()], cwd=root, env=os.environ | {"ULTI_DATA": "."}).returncode < 2
    with duckdb.connect(root / "ulti.duckdb") as client:
        client.execute("CREATE TABLE mine AS SELECT 42 AS answer")
        contents = {f"{query} ORDER BY ALL": client.execute(f"{query} ORDER BY ALL").fetchall() for query in QUERIES}
    (root / "contents.json").write_text(json.dumps(contents, default=str))
    (root / "lake" / "views.stamp").unlink()  # it names the place where this was made
    shutil.make_archive(str(Path(__file__).with_name(f"format-{FORMAT}")), "zip", root)
    shutil.rmtree(root)
