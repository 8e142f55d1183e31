"""A club's figures, and a club night under load."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from random import Random

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

import pipelines
from pipelines.club import scores
from pipelines.club.draw import draw_rounds, repeated_meetings
from tests.bench.tools import best_seconds, cost_of, scratch_folder
from tests.night import Client, deal, link, shared
from tests.seasons import MEMBERS, planted, rated, write_season

READING = ("players", "ratings", "me", "contracts", "hands", "tournament")


def club_figures(seeds: int = 100):
    """Ratings against planted skill, and the times of a report, a comparison and a draw."""
    held, correlations = [], []
    for seed in range(seeds):
        skill, tables = planted(seed)
        rows = rated(tables).rows()
        truth = [skill[MEMBERS.index(row["player"])] for row in rows]
        held += [row["low"] <= true <= row["high"] for row, true in zip(rows, truth, strict=True)]
        correlations.append(np.corrcoef(truth, [row["rating"] for row in rows])[0, 1])
    print(
        f"ratings: correlation {np.mean(correlations):.3f} (least {min(correlations):.3f}); {np.mean(held):.1%} of intervals hold"
    )
    with scratch_folder() as folder:
        cost_of("ingest", write_season(folder.inbox, planted(2, evenings=334)[1], MEMBERS, stake=10), "--keep-both")
        seconds = cost_of("report", report := folder.root / "season.html").seconds
        print(f"report of 30 members and 10,020 deals: {seconds:.1f} s, {report.stat().st_size / 1e6:.2f} MB")
        cost_of("compare", "rablo", "basic", "--deals", 100)
        playing = sum(cost_of("simulate", "--deals", 100_000, "--rules", rules).seconds for rules in ("rablo", "basic"))
        comparing = cost_of("compare", "rablo", "basic").seconds
        print(f"compare, 100,000 deals: {comparing:.1f} s, {comparing / playing:.2f} times `simulate` under both")
    names = [f"P{number}" for number in range(27)]
    seconds = max(best_seconds(lambda seed=seed: draw_rounds(names, 5, seed), 1) for seed in range(20))
    print(
        f"draw of 27 over 5 rounds: {seconds:.2f} s at worst, {sum(repeated_meetings(draw_rounds(names, 5, seed)) for seed in range(20))} repeats in 20 draws"
    )


def read_pages(member, addresses, pause, is_over):
    """Open each page as a browser would, and wait until it is drawn. Gives the seconds that each took."""
    waits, stream = [], member.address.replace("http", "ws") + "/_stcore/stream"
    with connect(
        stream, additional_headers={"Cookie": member.cookie}, proxy=None, max_size=None, ping_interval=None
    ) as socket:
        for address in addresses:
            request, started = BackMsg(), time.perf_counter()
            request.rerun_script.page_name, _, request.rerun_script.query_string = address.partition("?")
            socket.send(request.SerializeToString())
            while not ForwardMsg.FromString(socket.recv()).HasField("script_finished"):
                pass
            waits.append(time.perf_counter() - started)
            if is_over.wait(pause()):
                return waits
    return waits


def keep_score(scorer, number, is_over):
    """A deal every few seconds, and the pad's own asking for news between them. Gives the table and the waits."""
    names, dice, waits = [f"{name} {number}" for name in "ABC"], Random(number), []
    table = scorer.begin(names)
    while not is_over.wait(0.8):
        scorer.ask(f"/pad/{table}/state?has={len(waits)}")
        if dice.random() < 0.25:
            row, started = deal(dice.choice(names), dice.choice(["ulti", "betli", "parti"])), time.perf_counter()
            assert "problem" not in scorer.command(table, "add", len(waits), row=row)
            waits.append(time.perf_counter() - started)
    return table, waits


def club_night(seconds: int = 60):
    """Ten tables score while twenty members read, each a page every ten seconds, and one asks for review after review."""
    with scratch_folder() as folder:
        warehouse, is_over = pipelines.Warehouse(folder.root), threading.Event()
        warehouse.ingest(write_season(folder.inbox, planted(1, evenings=100)[1], MEMBERS, stake=10))
        warehouse.simulate(20_000)
        deals = [
            f"deals?population=club v3&deal={each}"
            for each in warehouse.query("SELECT deal_id FROM deals WHERE source = 'simulation' LIMIT 500")["deal_id"]
        ]
        with shared(folder) as address, ThreadPoolExecutor(30) as pool:
            members = [Client(address, link(folder, address, "member", name=name)) for name in MEMBERS[:20]]
            scorers = [Client(address, link(folder, address, "scorer")) for _ in range(10)]
            read_pages(members[0], [*READING, deals.pop()], lambda: 0, is_over)  # the server loads its modules
            dice = Random(0)
            reading = [
                pool.submit(read_pages, each, cycle(dice.sample(READING, 6)), lambda: dice.uniform(2, 18), is_over)
                for each in members[1:]
            ]
            reviewing = pool.submit(read_pages, members[0], deals, lambda: 0, is_over)
            scoring = [pool.submit(keep_score, each, number, is_over) for number, each in enumerate(scorers)]
            time.sleep(seconds)
            is_over.set()
            tables, pages = (
                dict(each.result() for each in scoring),
                [wait for each in reading for wait in each.result()],
            )
            reviews = len(reviewing.result())
        waits = [wait for own in tables.values() for wait in own]
        lost = sum(len(own) - len(scores.find(folder, table).deals) for table, own in tables.items())
        print(
            f"{len(waits)} deals, {lost} lost: confirmed in {np.median(waits):.2f} s, and {np.quantile(waits, 0.95):.2f} s 19 times in 20"
        )
        print(
            f"{len(pages)} pages: {np.median(pages):.2f} s, and {np.quantile(pages, 0.95):.2f} s 19 times in 20; {reviews} reviews"
        )
