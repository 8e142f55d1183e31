"""Simulations, the views over them, and the ways out."""

from collections import Counter, defaultdict
from itertools import pairwise

import duckdb
import numpy as np
import pyarrow.parquet as pq
import pytest
from scipy import stats

from pipelines.lake.inventory import BLANKS
from pipelines.simulation import samples
from pipelines.simulation.workers import Workers
from pipelines.statistics.console import run_confined
from pipelines.statistics.definitions import views
from pipelines.statistics.queries import connect
from pipelines.statistics.reader import Selection
from pipelines.statistics.snapshot import Snapshot
from pipelines.statistics.views import example_queries
from tests.helpers import CLUB, RANDOM, SWEEP_HANDS, dated, rout, sweep, write_records
from ulti_core.errors import UltiError
from ulti_core.kernel.codes import Ending
from ulti_core.rules import load_rules
from ulti_core.rules.contracts import PART_NAMES
from ulti_core.rules.library import SHIPPED


def test_the_same_seed_gives_the_same_deals_whatever_the_workers(ulti, sql, tmp_path, monkeypatch):
    fingerprint = (
        "SELECT count(*) AS deals, sum(hash(deal_id, hand_0, contract, score_0))::VARCHAR AS digest FROM deals"
    )
    ulti("simulate", "--deals", 120_000, "--bots", "random", "--seed", 5, "--workers", 1)
    alone = ulti("sql", fingerprint, "--format", "json").json
    monkeypatch.setenv("ULTI_DATA", str(tmp_path / "other"))
    for deals in (70_001, 120_000):
        ulti("simulate", "--deals", deals, "--bots", "random", "--seed", 5, "--workers", 3)
    assert ulti("sql", fingerprint, "--format", "json").json == alone


def test_a_repeated_seed_adds_nothing_and_no_seed_adds_new_deals(ulti, sql):
    assert [
        ulti("simulate", "--deals", 50, *seed, "--json").json["deals"]
        for seed in (("--seed", 1), ("--seed", 1), (), ())
    ] == [50, 0, 50, 50]
    assert sql("SELECT count(DISTINCT hand_1), (SELECT sum(deals) FROM contract_stats) FROM deals") == [(150, 150)]


def test_exported_deals_verify_again_under_every_rule_set(ulti, tmp_path, sql):
    for name in SHIPPED:
        ulti("simulate", "--deals", 240, "--rules", name, "--bots", "random,club,club,random", "--match-length", 24)
    ulti("export", tmp_path / "all.jsonl.gz")
    done = ulti("verify", tmp_path / "all.jsonl.gz", "--json")
    assert done.status == 0
    stored = sql("SELECT deal_id::VARCHAR, [score_0, score_1, score_2, 0] FROM deals ORDER BY deal_id")
    assert [(each["id"], each["scores"]) for each in done.lines] == stored
    assert sql("SELECT count(*), min(deals), max(deals) FROM standings") == [(len(SHIPPED) * 10 * 4, 18, 18)]
    # The deal passes to the forehand.
    assert sql(
        "SELECT bool_and(next.dealer = this.player_0) FROM deals this JOIN deals next ON next.deal_id = this.deal_id + 1"
    ) == [(True,)]
    ulti("ingest", tmp_path / "all.jsonl.gz")
    assert sql("SELECT count(*) FROM deals WHERE population = 'logs'") == [(0,)]


def test_a_deal_keeps_its_rules_and_two_sets_with_one_name_stay_apart(ulti, folder, tmp_path, sql):
    folder.rules.mkdir()
    for value in (5, 9):
        (folder.rules / "ours.toml").write_text(f'extends = "basic"\n[values]\nulti = {value}')
        ulti("simulate", "--deals", 300, "--rules", "ours", "--seed", 1)
    (folder.rules / "ours.toml").unlink()
    assert sql("SELECT rules, value FROM contract_stats WHERE contract = 'ulti' ORDER BY ALL") == [
        ("ours", 6),
        ("ours#2", 10),
    ]
    assert "ulti = 9" in ulti("rules", "ours#2").out
    assert ulti("doctor").status == 0
    ulti("export", tmp_path / "out.jsonl")
    assert ulti("verify", tmp_path / "out.jsonl").status == 0


def test_the_views_of_one_deal(ulti, tmp_path, sql):
    auction = [{"seat": 0, "bid": "parti", "discard": "H7 H8"}, {"seat": 2, "bid": "40-100", "discard": "H7 H8"}]
    record = dated(
        rout(),
        dealt=[f"{SWEEP_HANDS[0]} H7 H8", *SWEEP_HANDS[1:]],
        auction=auction,
        kontras=[{"seat": 0, "part": "40-100"}],
    )
    ulti("ingest", write_records(tmp_path / "log.jsonl", record))
    assert sql(
        "SELECT contract, trump, declarer, made, declarer_score, hand_0, talon, robberies, card_points, epoch(played_at) FROM deals"
    ) == [("40-100", "bells", 2, False, -20, SWEEP_HANDS[0], "H8 H7", 1, 0, 1773429300)]
    assert sql("SELECT part, silent, side, made, multiplier, points FROM parts") == [
        ("40-100", False, "declarer", False, 2, -16),
        ("ulti", True, "defence", True, 1, -4),
    ]
    assert sql("SELECT turn, seat, contract, discard FROM bids ORDER BY turn LIMIT 4") == [
        (1, 0, "parti", "H8 H7"), (2, 1, None, None), (3, 2, "40-100", "H8 H7"), (4, 0, None, None),
    ]  # fmt: skip
    assert sql("SELECT leader, first_card, second_card, third_card, winner FROM tricks ORDER BY trick LIMIT 2") == [
        (2, "L7", "LA", "L8", 0), (0, "AA", "H9", "A7", 0),
    ]  # fmt: skip
    assert sql("SELECT bid, overcall, times FROM overcall_stats") == [("parti", "40-100", 1)]
    assert sql("SELECT part, call, defender_trumps, successes, ev, break_even FROM kontra_stats") == [
        ("40-100", "kontra", 8, 1, 20, 0.5)
    ]
    assert sql("SELECT trumps, top_trumps, seven, side_aces, marriages, voids FROM hands") == [(0, 0, False, 0, 1, 2)]
    assert sql("SELECT break_even FROM contracts WHERE contract = 'ulti'") == [(pytest.approx(2 / 3),)]
    assert sql("SELECT break_even FROM contracts WHERE contract = '40-100 ulti'") == [(None,)]


def test_a_deal_that_ends_in_mid_trick_has_no_winner_for_it(ulti, tmp_path, sql):
    ulti(
        "ingest",
        write_records(
            tmp_path / "log.jsonl",
            sweep(play="LA L8 A7", end="revoke"),
            sweep(play="LA L8 L7 AA", end="rest_to_defence"),
        ),
    )
    assert sql("SELECT second_card, third_card, winner FROM tricks ORDER BY deal_id, trick") == [
        ("L8", "A7", None),
        ("L8", "L7", 0),
        (None, None, None),
    ]


def test_sql_and_the_engine_share_their_codes():
    with connect() as connection:
        assert [connection.execute("SELECT part_name(?)", [int(part)]).fetchone()[0] for part in PART_NAMES] == list(
            PART_NAMES.values()
        )
        assert [connection.execute("SELECT ending_name(?)", [int(each)]).fetchone()[0] for each in Ending] == [
            each.label for each in Ending
        ]
        # 7 9 U K is safe; a lone 8 is a gap; so are both of 9 10.
        assert [
            connection.execute("SELECT count_gaps(?)", [hand]).fetchone()[0] for hand in (0b101101, 0b10, 0b1000100)
        ] == [0, 1, 2]


def test_the_statistics_are_those_of_the_deals(ulti, sql, tmp_path, folder):
    for seed in (1, 2):
        ulti("simulate", "--deals", 2000, "--rules", "ultiarena", "--seed", seed)
    ulti("export", tmp_path / "some.jsonl", "--limit", 300)
    ulti("ingest", tmp_path / "some.jsonl")
    groups = defaultdict(list)
    for population, contract, made, points in sql(
        "SELECT population, contract, made, declarer_score FROM deals WHERE declarer IS NOT NULL"
    ):
        groups[population, contract].append((made, points))
    rows = sql(
        "SELECT population, contract, deals, success_rate, success_low, success_high, ev, ev_low, ev_high FROM contract_stats"
    )
    assert len(rows) == len(groups)
    for population, contract, *figures in rows:
        made, points = np.array(groups[population, contract]).T
        wilson = stats.binomtest(int(made.sum()), len(made)).proportion_ci(method="wilson")
        assert figures[:5] == pytest.approx([len(made), made.mean(), *wilson, points.mean()], abs=1e-9)
        margin = (
            stats.t.ppf(0.975, len(points) - 1) * points.std(ddof=1) / len(points) ** 0.5 if len(points) > 1 else None
        )
        assert figures[5:] == (
            [None, None]
            if margin is None
            else pytest.approx([points.mean() - margin, points.mean() + margin], abs=2e-3)
        )

    bids = defaultdict(list)
    for deal, contract in sql(
        "SELECT deal_id, contract FROM bids WHERE contract IS NOT NULL AND population = current_bot('club') ORDER BY deal_id, turn"
    ):
        bids[deal].append(contract)
    overcalls = Counter(pair for each in bids.values() for pair in pairwise(each))
    assert {
        (a, b): n
        for a, b, n in sql("SELECT bid, overcall, times FROM overcall_stats WHERE population = current_bot('club')")
    } == overcalls
    assert sql(
        "SELECT part, silent, side, deals, successes FROM part_stats WHERE population = current_bot('club') ORDER BY ALL"
    ) == sql(
        "SELECT part, silent, side, count(*), countif(made) FROM parts WHERE population = current_bot('club') GROUP BY ALL ORDER BY ALL"
    )
    snapshot, selection = Snapshot(folder), Selection("ultiarena", CLUB)
    for row in snapshot.figures("lead", ["contract", "lead"], selection).head(5).to_dicts():
        behind, _ = snapshot.deals_behind("lead", {"contract": row["contract"], "lead": row["lead"]}, selection, 5000)
        assert (len(behind), behind["declarer_score"].mean()) == pytest.approx((row["deals"], row["ev"]))


def test_the_intervals_cover_the_truth_nineteen_times_in_twenty(ulti, sql):
    ulti("simulate", "--deals", 100_000, "--seed", 1)
    ((rates, means),) = sql("""
        WITH truth AS (SELECT avg(made::INT) AS rate, avg(declarer_score) AS mean FROM deals),
        samples AS (
            SELECT count(*) AS n, countif(made) AS made, sum(declarer_score) AS total, sum(declarer_score ** 2) AS squares
            FROM deals GROUP BY deal_id % 1000
        )
        SELECT avg((rate BETWEEN wilson_low(made, n) AND wilson_high(made, n))::INT),
            avg((mean BETWEEN mean_low(total, squares, n) AND mean_high(total, squares, n))::INT)
        FROM samples, truth
    """)
    assert (rates, means) == pytest.approx((0.95, 0.95), abs=0.025)


def test_every_view_and_column_has_a_comment_in_the_database_and_in_an_export(ulti, folder, tmp_path):
    ulti("simulate", "--deals", 100)
    ulti("export", tmp_path / "some.duckdb", "--where", "made", "--limit", 20)
    for path, catalog in (folder.database, "duckdb_views"), (tmp_path / "some.duckdb", "duckdb_tables"):
        with duckdb.connect(path, read_only=True) as client:
            comments = client.execute(f"SELECT comment FROM {catalog}() WHERE NOT internal").fetchall()
            assert len(comments) == len(views())
            assert all(
                comment
                for (comment,) in comments
                + client.execute("SELECT comment FROM duckdb_columns() WHERE NOT internal").fetchall()
            )
    with duckdb.connect(tmp_path / "some.duckdb") as client:
        assert client.execute(
            "SELECT sum(deals), min(success_rate), (SELECT count(DISTINCT deal_id) FROM parts) FROM contract_stats"
        ).fetchall() == [(20, 1, 20)]


def test_an_export_overwrites_nothing_unasked(ulti, folder, tmp_path):
    (tmp_path / "mine.jsonl").write_text("precious")
    assert ulti("export", tmp_path / "mine.jsonl").status == ulti("export", folder.database, "--overwrite").status == 2
    assert ulti("export", tmp_path / "mine.jsonl", "--overwrite", "--where", "nonsense").status == 2
    assert (tmp_path / "mine.jsonl").read_text() == "precious"


def test_sql_reads_the_users_tables_and_refuses_to_pretend_to_write(ulti, folder):
    with duckdb.connect(folder.database) as client:
        client.execute("CREATE TABLE mine AS SELECT 42 AS answer")
    assert ulti("sql", "SELECT answer, (SELECT count(*) FROM deals) AS deals FROM mine", "--format", "json").json == [
        {"answer": 42, "deals": 0}
    ]
    for statement in "CREATE TABLE lost (a INT)", "SELEC 1", "FROM nothing":
        done = ulti("sql", statement)
        assert (done.status, done.out) == (2, "")


def test_a_study_forces_bids_and_solves_each_contract_once(ulti, folder, sql):
    ulti("simulate", "--deals", 300)
    study = samples.SampleOrder(None, [load_rules()], 2000, 2)
    found = samples.take_samples(folder, study, Workers())
    assert samples.take_samples(folder, study, Workers()) == (0, 0)
    assert found.solved_deals == sql("SELECT sum(least(deals, 2)) FROM contract_stats")[0][0]
    rates = dict(
        sql("SELECT trumps, avg(main_made::INT) FROM forced_bids WHERE contract = 'ulti' AND seven GROUP BY ALL")
    )
    assert rates[3] < rates[4] < rates[5]
    assert sql("SELECT countif(main_made) FROM forced_bids WHERE contract = 'ulti' AND NOT seven") == [(0,)]
    played = "FROM solved_deals SEMI JOIN (FROM deals WHERE ending <> 'conceded') USING (deal_id)"
    assert sql(f"SELECT bool_and(open_score - declarer_loss + defence_loss = declarer_score) {played}") == [(True,)]


def test_a_duel_is_stored_once_with_the_deal_as_its_unit(ulti, sql):
    result = ulti("duel", "club", "random", "--deals", 200, "--seed", 1, "--json").json
    assert ulti("duel", "club", "random", "--deals", 200, "--seed", 1, "--json").json == result
    assert sql("SELECT deals, mean, low, high FROM duel_stats") == [
        pytest.approx((200, result["mean"], result["low"], result["high"]))
    ]
    assert result["low"] > 0
    # Against itself a bot plays one deal three times over, and the seats' scores cancel.
    assert ulti("duel", "club", "club", "--deals", 50, "--json").json["high"] == 0


@pytest.mark.parametrize(
    ("body", "report"),
    [
        ("return 'play HA'", "may not 'play HA'"),
        ("return 1 / 0", "ZeroDivisionError"),
        ("return None", "not an action"),
    ],
)
def test_a_users_bot_is_blamed_for_its_faults(ulti, tmp_path, sql, body, report):
    (tmp_path / "mine.py").write_text(f"def decide(view):\n    {body}\n")
    done = ulti("duel", "club", f"{tmp_path / 'mine.py'}:decide", "--deals", 2)
    assert (done.status, "mine:decide" in done.err, report in done.err) == (2, True, True)
    assert sql("FROM duel_stats") == []


def test_solve_advise_and_review_on_the_command_line(ulti, tmp_path):
    position = {"id": "p", "hands": SWEEP_HANDS, "trump": "B"}
    asked = [
        position | {"goal": "card_points"},
        position | {"contract": "40-100 ulti", "play": "LA L8"},
        position | {"goal": "ulti", "play": "B7"},
    ]
    done = ulti("solve", write_records(tmp_path / "p.jsonl", *asked), "--json")
    assert (done.status, [each["value"] for each in done.lines]) == (1, [90, 16, None])
    assert done.lines[1]["cards"] == {"LO": 16, "LU": 16, "L7": 16}
    advice = ulti("advise", *SWEEP_HANDS[0].split(), "H7", "H8", "--samples", 100, "--json")
    assert {"contract", "trump", "discard", "success_rate", "ev", "ev_low", "ev_high"} <= advice.json[0].keys()
    assert [each["ev"] for each in advice.json] == sorted((each["ev"] for each in advice.json), reverse=True)
    assert CLUB in advice.err
    ulti("ingest", write_records(tmp_path / "log.jsonl", sweep()))
    assert "No card gave away a point" in ulti("review", 1).out
    assert ulti("review", 2).status == 2


def test_the_console_runs_every_example(ulti, folder):
    ulti("simulate", "--deals", 2000)
    results = {name: run_confined(Snapshot(folder), query) for name, query in example_queries().items()}
    assert len(results) >= 12
    assert len(results["best_contracts"].frame) > 0
    assert run_confined(Snapshot(folder), "FROM tricks;").is_cut


def test_the_console_cannot_write_read_outside_or_run_on(folder, tmp_path):
    snapshot, secret = Snapshot(folder), tmp_path / "secret.csv"
    secret.write_text("a\n1\n")
    with duckdb.connect(folder.database) as client:
        client.execute(f"CREATE TABLE mine AS SELECT 1; CREATE VIEW peek AS FROM '{secret}'")
    victim = str(folder.batches / BLANKS / "runs.parquet").replace("'", "''")
    before = {path: path.read_bytes() for path in folder.root.rglob("*") if path.is_file()}
    for query in (
        f"FROM '{secret}'",
        f"FROM read_text('{secret}')",
        f"COPY (SELECT 1) TO '{victim}'",
        f"WITH x AS (COPY (SELECT 1) TO '{victim}') SELECT 1",
        "SELECT 1; SET enable_external_access = true",
        "FROM enable_logging()",
        f"WITH x AS (COPY (SELECT 1) TO '{victim}') FROM mine",
        "FROM peek",
        f"ATTACH '{tmp_path / 'new.duckdb'}'",
    ):
        with pytest.raises(UltiError):
            run_confined(snapshot, query)
    with pytest.raises(UltiError, match=r"'abc' to INT32$"):
        run_confined(snapshot, "SELECT 'abc'::INTEGER")
    with pytest.raises(UltiError, match="limit of its memory"):
        run_confined(snapshot, "SELECT repeat('x', 2000000000) FROM range(10)", megabytes=300)
    with pytest.raises(UltiError, match="limit of 1 seconds"):
        run_confined(snapshot, "SELECT sum(hash(range)) FROM range(1000000000000)", seconds=1)
    assert before == {path: path.read_bytes() for path in folder.root.rglob("*") if path.is_file()}


def test_leaks_are_stored_once_and_a_players_share_is_a_third_but_for_the_opening(ulti, sql, folder):
    rows = ulti("leaks", "random", "--deals", 4, "--seed", 1, "--json").json
    assert [row["decision"] for row in rows] == [
        "opening",
        "call",
        "overcall",
        "concede",
        "kontra",
        "rekontra",
        "lead",
        "card",
    ]
    assert rows[0]["gain"] > 5
    assert all(row["high"] - row["low"] > 1 for row in rows)  # four deals prove nothing, even with no leak in them
    assert "opening" in ulti("leaks", "random", "--deals", 2, "--seed", 1).out
    assert sql("SELECT deals, gain, low, high FROM leak_stats ORDER BY step") == [
        pytest.approx((4, row["gain"], row["low"], row["high"])) for row in rows
    ]
    (path,) = folder.batches.glob("leak-*/leaks.parquet")
    stored = pq.ParquetFile(path).read()["gain"].to_numpy().reshape(4, 8)
    assert [row["gain"] for row in rows] == pytest.approx(stored.mean(axis=0) / [1, *[3] * 7])


def test_ways_out_are_told_from_bids_that_were_meant_where_that_is_known(ulti, sql, tmp_path):
    ulti("simulate", "--deals", 3000, "--seed", 1)
    ulti("simulate", "--deals", 50, "--bots", "random")
    ulti("ingest", write_records(tmp_path / "log.jsonl", sweep()))
    assert sql("SELECT DISTINCT population, way_out IS NULL FROM deals ORDER BY ALL") == [
        (CLUB, False),
        ("logs", True),
        (RANDOM, True),
    ]
    assert sql("SELECT contract, way_out, deals, ev, main_rate FROM way_out_stats ORDER BY ALL") == sql(
        "SELECT contract, way_out, count(*), avg(declarer_score), avg(main_made::INT) FROM deals WHERE way_out IS NOT NULL GROUP BY ALL ORDER BY ALL"
    )
    last_bids = (
        "SELECT deal_id, arg_max(took_talon, turn) AS took_talon FROM bids WHERE contract IS NOT NULL GROUP BY ALL"
    )
    assert sql(
        f"SELECT bool_and(took_talon) FROM deals JOIN ({last_bids}) USING (deal_id) WHERE way_out AND main_made"
    ) == [(True,)]
