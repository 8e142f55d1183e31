"""An export works on columns, and writes the very bytes of the single record."""

import msgspec

from pipelines.imports.ingest import ingest
from pipelines.lake.json_lines import json_line
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.stored import log_of
from pipelines.simulation.self_play import Order, simulate
from pipelines.simulation.workers import Workers
from pipelines.statistics.export import export
from pipelines.statistics.files import published
from pipelines.statistics.queries import connect
from tests.helpers import dated, sweep, write_records
from ulti_core import Game
from ulti_core.analysis.selfplay import Lineup
from ulti_core.game.writing import to_record
from ulti_core.kernel.codes import Ending
from ulti_core.records.verify import Verifier
from ulti_core.rules import load_rules
from ulti_core.rules.library import SHIPPED, extend

LOGGED = [
    dated(sweep(), id=1, match='"Friday"\\', board=7, origin="Ürömi klub", players=["Ő\U0001f0a1", None, '"', "D"]),
    sweep(id=2, players=[None, None, None, "Dénes"], play="LA L8 A7", end="revoke"),
    sweep(id=3, play="LA L8 L7", end="rest_to_defence", played_at="2026-03-13"),
    sweep(id=4, play="LA L8 L7", end="rest_to_declarer", kontras=[{"seat": "defence", "part": "parti"}]),
    sweep(id=5, play="", end="conceded", match=12),
]


def all_pass(way):
    """A deal that nobody bids for, under house rules."""
    game = Game(extend(load_rules(), way, {"auction": {"opener_may_pass": True, "all_pass": way}}), seed=1)
    while not game.is_over:
        game.apply(min(game.legal_actions(), key=lambda action: action.kind != "pass"))
    return game.record()


def test_an_export_says_what_a_game_and_the_deals_page_would(folder, tmp_path):
    rule_sets = list(map(load_rules, SHIPPED))
    orders = [Order(rules, Lineup.of("random"), 200, seed=1) for rules in rule_sets]
    simulate(folder, [*orders, Order(load_rules(), Lineup.of("random", 4, 8), 16, seed=2)], Workers(1))
    ingest(
        folder,
        [write_records(tmp_path / "log.jsonl", *LOGGED, all_pass("ramsch"), all_pass("forehand_pays"))],
        Verifier(),
    )
    with connect() as connection:
        stored = connection.sql(f"SELECT * EXCLUDE (played_at) FROM {published(folder).source('stored')}")
        rows = stored.order("deal_id").to_arrow_table().to_pylist()
    assert {row["ending"] for row in rows} == set(Ending)
    assert len(rows) == 200 * len(rule_sets) + 16 + len(LOGGED) + 2

    labelled = StoredRuleSets(folder)
    export(folder, target := tmp_path / "out.jsonl")
    lines = target.read_bytes().splitlines(keepends=True)
    for row, line in zip(rows, lines, strict=True):
        assert msgspec.json.decode(line).items() >= to_record(labelled[row["rules"]], log_of(row)).items()
    some = [*range(len(LOGGED)), -1]
    assert [json_line(rows[place], labelled) for place in some] == [lines[place] for place in some]

    export(folder, target, where="record_id = '5'")  # a batch without one card played
    assert target.read_bytes() == lines[4]
