"""Statistics that are added, changed and counted again; and the figures of two of them, worked out from the deals."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace

import duckdb
import polars as pl
import pytest

import pipelines
from pipelines.lake import store
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import take_inventory
from pipelines.lake.manifests import DamagedBatch, check_batch
from pipelines.statistics import definitions
from pipelines.statistics.definitions import statistics
from pipelines.statistics.reader import Selection
from pipelines.statistics.snapshot import Snapshot
from tests.docs import blocks
from tests.helpers import CLUB, RANDOM, ROOT, SWEEP_HANDS, ULTI, beaten_seven, dated, sweep, write_records
from tests.pipelines.formats import unpack
from ulti_core.errors import UltiError

SIMULATE = ["simulate", "--bots", "random", "--seed", 1, "--deals"]
(EXAMPLE,) = (each for each in blocks("toml") if "facts =" in each)  # the manual's statistic, by the number of bids
EXAMPLE = EXAMPLE.replace(" AND evidence = 'play'", "")  # so that it counts every deal


class Release:
    """A copy of the pipelines to edit, as a later release would."""

    def __init__(self, root, folder):
        self.root, self.folder = root, folder
        shutil.copytree(ROOT / "pipelines", root / "pipelines")

    def write(self, name, text):
        (self.root / "pipelines" / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.root / "pipelines" / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new, 1))

    def run(self, *command):
        environment = os.environ | {"ULTI_DATA": str(self.folder.root)}
        done = subprocess.run(list(map(str, command)), cwd=self.root, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    def sql(self, query):
        """Its rows, which a plain client must get too, and its notes."""
        done = self.run(*ULTI, "sql", query, "--json")
        rows = [tuple(row.values()) for row in json.loads(done.stdout)]
        with duckdb.connect(self.folder.database, read_only=True) as client:
            assert client.execute(query).fetchall() == rows
        return rows, done.stderr


def test_a_later_release_adds_a_column_a_statistic_and_a_kind_of_file_to_the_first_format(tmp_path):
    """That warehouse has 20 pruned deals, 42 other simulated ones, and some logged."""
    unpack(1, tmp_path / "data")
    later = Release(tmp_path, DataFolder(tmp_path / "data"))
    later.edit("lake/schemas.py", '    "bid_path": TEXT,', '    "lucky": pa.bool_(),\n    "bid_path": TEXT,')
    later.edit("lake/columns.py", "    return columns\n", '    return columns | {"lucky": pa.repeat(True, rows)}\n')
    later.edit("statistics/sql/views/deals.sql", "forced, hand_game,", "forced, hand_game, lucky,")
    later.write("statistics/sql/statistics/luck.toml", EXAMPLE.replace("bids", "lucky"))
    later.edit(
        "lake/schemas.py", "SCHEMAS = {", 'SCHEMAS = {\n    "hunches": pa.schema({**_STUDY, "cost": pa.int32()}),'
    )
    later.write("statistics/sql/views/hunches.sql", "-- One row a hunch.\nSELECT rules, cost FROM {hunches_files}")
    by_luck = """
        SELECT lucky, count(*), (SELECT sum(deals) FROM luck_stats WHERE lucky IS NOT DISTINCT FROM deals.lucky)::INT AS n,
            (SELECT sum(cost) FROM hunches)::INT AS cost
        FROM deals GROUP BY lucky ORDER BY lucky
    """
    contents = json.loads((later.folder.root / "contents.json").read_text())
    (old,) = (len(rows) for query, rows in contents.items() if "FROM deals" in query)
    rows, notes = later.sql(by_luck)
    assert rows == [(None, old, old, None)]
    assert "luck_stats covers 30 of the 50 deals of random v1 under rablo" in notes
    assert "covers" not in later.sql("SELECT count(*) FROM way_out_stats")[1]  # those deals never said
    later.run(*ULTI, "simulate", "--bots", "random", "--deals", 7)
    later.run(*ULTI, "ingest", write_records(tmp_path / "new.jsonl", dated(sweep(), players=["Dóra", "Ede", "Feri"])))
    later.run(
        sys.executable,
        "-c",
        "from pipelines.lake import store, schemas, manifests, folder\n"
        "stage = store.fresh_stage(data := folder.DataFolder.default(), 'hunch')\n"
        "schemas.write_rows(stage, 'hunches', [{'cost': 5}])\n"
        "store.publish(data, stage, store.next_name(data, 'hunch'), manifests.Manifest())",
    )
    assert later.sql(by_luck)[0] == [(True, 8, 8, 5), (None, old, old, 5)]
    later.run(*ULTI, "export", "some.duckdb", "--where", "lucky")
    later.run(*ULTI, "doctor", "--quick")


@pytest.fixture
def redefine(monkeypatch):
    """Change a statistic, in this process."""

    def forget():
        for cached in definitions.views, definitions.queries:
            cached.cache_clear()

    def change(name, **fields):
        monkeypatch.setitem(statistics(), name, replace(statistics()[name], **fields))
        forget()
        return statistics()[name]

    yield change
    monkeypatch.undo()
    forget()


def test_an_identity_follows_the_meaning_and_not_the_layout(redefine, monkeypatch):
    lead, seat = statistics()["lead"], statistics()["seat"]
    before, seats = lead.identity, seat.identity
    tidied = "-- A remark; and 'more\n" + lead.facts.replace(" = ", "=/**/\n  ").replace("SELECT", "select /* all */")
    assert redefine("lead", facts=tidied, about="Other words.").identity == before
    for old, new in ("'plain ten'", "'Plain ten'"), (">=", ">"), ("Rank.TEN", "Rank.KING"):
        assert redefine("lead", facts=lead.facts.replace(old, new)).identity != before
    assert redefine("lead", facts=lead.facts, by=["lead"]).identity != before
    macros = definitions._macro_tokens()
    monkeypatch.setitem(macros, "rank_of", [*macros["rank_of"], "+", "1"])
    assert redefine("lead", by=lead.by).identity != before
    assert redefine("seat").identity == seats


def test_a_changed_definition_is_never_mixed_with_the_old_and_a_respelling_can_say_so(ulti, folder, sql, redefine):
    ulti(*SIMULATE, 100)
    ulti("prune", "--older-than", 0)
    ulti(*SIMULATE, 150)
    original, totals = statistics()["payment"], "SELECT sum(deals), sum(deals * payment) FROM payment_stats"
    whole, ((unpruned,),) = sql(totals), sql("SELECT sum(declarer_score) FROM deals")
    old_identity = original.identity

    changed = redefine(
        "payment", facts=original.facts.replace("declarer_score AS payment", "-declarer_score AS payment")
    )
    with pytest.raises(DamagedBatch, match="have not been counted"):
        sql(totals)
    done = ulti("sql", totals)
    assert "Counting statistics: 1 of 1" in done.err
    assert f"payment_stats covers 50 of the 150 deals of {RANDOM}" in done.err
    assert sql(totals) == [(50, -unpruned)]
    assert sql("SELECT statistic, covered FROM coverage WHERE covered < deals") == [("payment_stats", 50)]
    assert f"defined as {changed.identity}, leaves out 1 pruned" in ulti("doctor", "--quick").out
    assert not ulti("sql", "FROM contract_stats").err
    heard = []
    snapshot = Snapshot(folder, heard.append)
    for name in "contract", "payment":
        snapshot.figures(name, [], Selection("rablo", RANDOM))
    assert [(each.statistic, each.covered, each.deals) for each in heard] == [("payment_stats", 50, 150)]

    # A release respells it and forgets to say so; its deals are pruned; and the next release says so.
    respelled = redefine(
        "payment", facts=original.facts.replace("declarer_score AS payment", "(declarer_score) AS payment")
    )
    ulti(*SIMULATE, 160)
    ((latest,),) = sql("SELECT sum(declarer_score) FROM deals WHERE deal_id % 1000 >= 150")
    ulti("prune", "--older-than", 0)
    assert sql(totals)[0][0] == 60
    redefine("payment", same_as={**original.same_as, respelled.identity: old_identity})
    assert "covers" not in ulti("sql", totals).err
    assert sql(totals) == [(160, whole[0][1] + latest)]


def test_a_lost_or_spoilt_count_is_made_again_but_not_from_spoilt_deals(ulti, folder, sql):
    for deals in 100, 200:
        ulti(*SIMULATE, deals)
    before = sql("FROM contract_stats ORDER BY ALL")
    first, second = (batch.path / statistics()["contract"].file_name for batch in store.batches(folder, "simulation"))
    first.unlink()
    second.write_bytes(bytes(second.stat().st_size))
    assert "has changed" in ulti("sql", "FROM contract_stats").err
    assert ulti("doctor", "--quick").status == 0
    assert sql("FROM contract_stats ORDER BY ALL") == before
    first.unlink()
    (shard,) = first.parent.glob("simulated-*")
    shard.write_bytes(shard.read_bytes()[:-8] + bytes(8))
    assert (ulti("sql", "FROM contract_stats").status, ulti("prune", "--older-than", 0).status) == (2, 2)
    assert shard.exists()


def test_a_client_whose_views_are_of_an_old_definition_is_told(ulti, folder, redefine):
    with duckdb.connect(folder.database) as client:
        redefine("lead", by=["lead"])
        ulti(*SIMULATE, 10)
        with pytest.raises(duckdb.Error, match="newer than these views"):
            client.execute("FROM lead_stats").fetchall()


_DYING = """
import os, signal, sys
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import take_inventory
from pipelines.lake.manifests import check_batch
from pipelines.statistics.database import prepare

def replace(*paths, rename=os.replace):
    rename(*paths)
    if os.fspath(paths[1]).endswith(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)

os.replace = replace
prepare(DataFolder.default())
"""


def test_an_upgrade_that_is_killed_after_each_kind_of_step_loses_nothing(tmp_path):
    old = DataFolder(tmp_path / "data")
    unpack(1, old.root)
    sealed = {path: path.read_bytes() for path in old.batches.glob("[sd]*/*.parquet")}  # the bots' batches
    later = Release(tmp_path, old)
    later.write("statistics/sql/statistics/length.toml", EXAMPLE)
    for step in "catalog.tsv", ".parquet", "manifest.json", "catalog.tsv", "empty-000000/runs.parquet":
        environment = os.environ | {"ULTI_DATA": str(old.root)}
        assert (
            subprocess.run([sys.executable, "-c", _DYING, step], cwd=tmp_path, env=environment).returncode
            == -signal.SIGKILL
        )
        inventory = take_inventory(old)
        assert not inventory.damaged
        for batch in inventory.batches:
            check_batch(batch, thorough=True)
    counted = "SELECT (SELECT sum(deals) FROM length_stats) = count(*) FROM deals"
    assert later.sql(counted)[0] == [(True,)]
    assert sealed == {path: path.read_bytes() for path in sealed}
    with duckdb.connect(old.database) as client:
        for query, rows in json.loads((old.root / "contents.json").read_text()).items():
            assert json.loads(json.dumps(client.execute(query).fetchall(), default=str)) == rows, query


@pytest.fixture
def records(ulti, tmp_path):
    """Deals as they would be written down. The warehouse has them twice: as simulated, and as a log."""
    ulti("simulate", "--deals", 600, "--seed", 3, "--players", 4, "--match-length", 12)
    ulti("export", tmp_path / "all.jsonl")
    ulti("ingest", tmp_path / "all.jsonl")
    return [json.loads(line) for line in (tmp_path / "all.jsonl").read_text().splitlines()]


def bids_of(record):
    return [call for call in record["auction"] if "bid" in call]


def exchanges_of(record):
    return [call for call in bids_of(record) if "discard" in call]


def first_hands(record):
    hands, talon = [set(hand.split()) for hand in record["dealt"]], set()
    for call in exchanges_of(record):
        held, talon = hands[call["seat"]] | talon, set(call["discard"].split())
        hands[call["seat"]] = held - talon
    return hands


def assert_figures(sql, view, columns, expected):
    """`expected` has the points of each event, by its values of the columns."""
    assert len(expected) > 20
    for population in sql("SELECT DISTINCT population FROM deals"):
        rows = sql(f"SELECT {columns}, deals, ev FROM {view} WHERE population = '{population[0]}'")
        assert {row[:-2]: row[-2:] for row in rows} == {
            key: (len(points), pytest.approx(sum(points) / len(points))) for key, points in expected.items()
        }


def test_the_breaks_are_those_of_the_defenders_cards(records, sql):
    expected = defaultdict(list)
    for record in (record for record in records if record.get("trump")):
        declarer = bids_of(record)[-1]["seat"]
        defenders = [hand for seat, hand in enumerate(first_hands(record)) if seat != declarer]
        held = [sum(card[0] == record["trump"] for card in hand) for hand in defenders]
        expected[min(len(exchanges_of(record)) - 1, 2), sum(held), max(held)].append(record["scores"][declarer])
    assert_figures(sql, "break_stats", "robberies, outstanding, longer", expected)
    for *key, share in sql("SELECT robberies, outstanding, longer, share FROM break_stats"):
        alike = sum(len(points) for other, points in expected.items() if list(other[:2]) == key[:2])
        assert share == pytest.approx(len(expected[tuple(key)]) / alike)


def test_the_seats_figures_are_those_of_the_scores(records, sql):
    expected = defaultdict(list)
    for record in records:
        robbers = [call["seat"] for call in exchanges_of(record)[1:]]
        for seat in range(3):
            role = "declaring" if seat == bids_of(record)[-1]["seat"] else "defending"
            key = record["players"][seat], seat, role, seat in robbers, bool(record["kontras"])
            expected[key].append(record["scores"][seat])
    assert_figures(sql, "seat_stats", "player, seat, role, robbed, doubled", expected)
    gains = sum(score > 0 for points in expected.values() for score in points)
    assert sql("SELECT sum(successes) FROM seat_stats GROUP BY population") == [(gains,)] * 2


@pytest.mark.parametrize("rules", ["basic", "ultiarena", "kovacs", "wild.toml"])
def test_a_calls_gain_is_what_the_rules_pay_with_it_less_without(rules, ulti, sql, folder, tmp_path):
    """For a part that one defender alone has doubled, the deal can be scored again without a call and its answers."""
    folder.rules.mkdir()
    (folder.rules / "wild.toml").write_text('extends = "rablo"\n[kontra]\nceiling = 16\n[silent]\nparti = "keep"')
    ulti("simulate", "--deals", 450, "--rules", rules, "--bots", "club,random,random", "--seed", 1)
    ulti("export", tmp_path / "doubled.jsonl", "--where", "kontras > 0")
    gains, others, checked = (
        {(deal, turn): gain for deal, turn, gain in sql("SELECT deal_id, turn, gain FROM kontras")},
        [],
        [],
    )
    for record in map(json.loads, (tmp_path / "doubled.jsonl").read_text().splitlines()):
        calls = record["kontras"]
        for turn, call in enumerate(calls):
            if (
                len({each["seat"] for each in calls if each["part"] == call["part"]} - {bids_of(record)[-1]["seat"]})
                == 1
            ):
                kept = [each for place, each in enumerate(calls) if place < turn or each["part"] != call["part"]]
                others.append(record | {"kontras": kept})
                checked.append((call["seat"], record["scores"][call["seat"]] - gains[int(record["id"]), turn + 1]))
    verdicts = ulti("verify", write_records(tmp_path / "without.jsonl", *others), "--json").lines
    assert len(checked) > 100
    assert [(seat, verdict["scores"][seat]) for (seat, _), verdict in zip(checked, verdicts, strict=True)] == checked
    totals = "SELECT sum(deals), round(sum(deals * ev)) FROM kontra_gain_stats"
    assert sql(totals) == [(len(gains), sum(gains.values()))]


def test_the_finer_features_and_the_rows_of_marriages_and_dealt_hands(ulti, sql, tmp_path):
    dealt = {"dealt": [f"{SWEEP_HANDS[0]} H7 H8", *SWEEP_HANDS[1:]]}
    first = sweep(auction=[{"seat": 0, "bid": "parti", "discard": "H7 H8"}]) | dealt
    ulti("ingest", write_records(tmp_path / "log.jsonl", dated(first), dated(beaten_seven("ulti"), id=2)))
    assert sql(
        "SELECT trump_ace, trump_ten, forty, twenties, longest_side, main_rate FROM holding_stats ORDER BY contract"
    ) == [(True, True, True, 0, 1, 1), (True, True, False, 0, 3, 0)]
    assert sql("SELECT deal_id, player, side, value FROM marriages ORDER BY ALL") == [
        (1, "Anna", "declarer", 40), (1, "Bálint", "defence", 20), (1, "Csenge", "defence", 20), (2, "Csenge", "defence", 20),
    ]  # fmt: skip
    assert sql("SELECT seat, size, aces, sevens, longest_suit, declared FROM dealt_hands ORDER BY seat") == [
        (0, 12, 3, 2, 8, True), (1, 10, 1, 0, 6, False), (2, 10, 0, 2, 7, False),
    ]  # fmt: skip


def test_the_named_part_is_counted_beside_its_parti(ulti, sql, folder):
    ulti("simulate", "--deals", 400)
    ((named, whole),) = sql(
        "SELECT avg(main_made::INT), avg(made::INT) FROM deals WHERE contract = 'ulti' AND ending <> 'conceded'"
    )
    figures = Snapshot(folder).figures("main_lead", [], Selection("rablo", CLUB), contract="ulti")
    assert figures.select("main_rate", "success_rate").rows() == [pytest.approx((named, whole))]
    assert named > whole


def test_a_view_goes_to_parquet_and_a_query_to_a_frame(ulti, folder, tmp_path):
    ulti("simulate", "--deals", 50)
    ulti("export", tmp_path / "deals.parquet")
    assert (
        pl.read_parquet(tmp_path / "deals.parquet").sort("deal_id").to_dicts()
        == pipelines.query("FROM deals ORDER BY deal_id").to_dicts()
    )
    done = ulti(
        "export", tmp_path / "hands.parquet", "--view", "dealt_hands", "--where", "made", "--limit", 7, "--json"
    )
    assert (done.json, len(pl.read_parquet(tmp_path / "hands.parquet"))) == ({"deals": 7, "rows": 21}, 21)
    assert "Did you mean 'kontras'" in ulti("export", tmp_path / "x.parquet", "--view", "kontra").err
    for text, data in ("CREATE TABLE lost (a INT)", folder.root), ("FROM deals", tmp_path / "nowhere"):
        with pytest.raises(UltiError):
            pipelines.query(text, data)
