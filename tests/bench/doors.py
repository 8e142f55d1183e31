"""Every feature through each way that users reach it, on a small and a large input."""

import os
import re
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb
from rich.console import Console
from rich.table import Table

import pipelines
import ulti_core
from pipelines.service import servers
from tests import dagster_api
from tests.bench.first_start import first_start
from tests.bench.python import random_moves
from tests.bench.stock import SIZES, Stock
from tests.bench.targets import print_rates
from tests.bench.tools import cost_of
from tests.browser import browser_page, settle, visit
from tests.dashboards.table import make_a_move, sit_down, timed_click
from tests.helpers import SWEEP_HANDS, free_port
from tests.players import CLUB

HAND = "HA HK HO H9 H7 BA BT B8 LA L9 AU A8"
STATISTIC = "FROM contract_stats"
OVER_TRICKS = "SELECT winner, count(*) FROM tricks WHERE trick = 10 GROUP BY ALL"
OVER_DEALS = "SELECT rules, population, contract, avg(declarer_score) FROM deals GROUP BY ALL"
QUERIES = {"a statistic": STATISTIC, "over all deals": OVER_DEALS, "over all tricks": OVER_TRICKS}
QUERIES |= {"league": "FROM league"}


def seconds(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def by_size(stock, small, large):
    return small if stock.size.name == "small" else large


def commands(stock, _):
    many, out = by_size(stock, 1, 100), stock.root / "out"
    (names := stock.root / "names.txt").write_text("\n".join(f"Player {each}" for each in range(by_size(stock, 9, 90))))
    for feature, *arguments in (
        ("verify, JSON Lines", "verify", stock.log),
        ("verify, cards in words", "verify", stock.log_in_words),
        ("verify, sheet", "verify", stock.sheet),
        ("import, JSON Lines", "ingest", stock.log),
        ("import, the same again", "ingest", stock.root / "old.jsonl"),
        ("import, sheet", "ingest", stock.sheet),
        ("import, workbook", "ingest", stock.workbook),
        ("held records", "held"),
        ("forget", "forget", "old.csv"),
        ("league", "league"),
        ("players", "players"),
        ("ratings", "ratings"),
        ("report", "report", f"{out}.html", "--overwrite"),
        ("compare", "compare", "rablo", "kovacs", "--deals", 1000 * many),
        ("draw", "draw", names, "--rounds", by_size(stock, 3, 5)),
        ("self-play, expert", "simulate", "--bots", "expert", "--deals", by_size(stock, 20, 400)),
        ("self-play, beginner", "simulate", "--bots", "beginner", "--deals", 2000 * many),
        ("skill", "skill", "--review", by_size(stock, 1, 10)),
        ("self-play", "simulate", "--deals", 10_000 * many),
        ("duel", "duel", "club", "random", "--deals", 1000 * many),
        ("leaks", "leaks", "--deals", by_size(stock, 2, 20)),
        ("study", "study", "kontra-ulti", "--seed", 5, "--situations", 1000 * many),
        ("advice", "advise", HAND, "--samples", 400 * many),
        ("review", "review", 1),
        ("solve", "solve", stock.positions),
        ("rules", "rules", "rablo"),
        *((f"query, {name}", "sql", query) for name, query in QUERIES.items()),
        ("export, JSON Lines", "export", f"{out}.jsonl", "--overwrite", "--limit", 10_000 * many),
        ("export, Parquet", "export", f"{out}.parquet", "--overwrite"),
        ("export, database", "export", f"{out}.duckdb", "--overwrite", "--where", "source = 'log'"),
        ("doctor", "doctor"),
        ("prune", "prune", "--older-than", 0),
    ):
        yield feature, lambda arguments=arguments: cost_of(*arguments).seconds


def finished_game(number):
    game = ulti_core.Game(seed=1, number=number)
    while not game.is_over:
        game.apply(CLUB(game.view()))
    return game


def python(stock, _):
    view = ulti_core.Game(seed=1).view()
    ulti_core.advise(view), ulti_core.review(finished_game(0)), pipelines.query("SELECT 1")
    for feature, path in ("JSON Lines", stock.log), ("cards in words", stock.log_in_words), ("sheet", stock.sheet):
        yield f"verify, {feature}", lambda path=path: seconds(list, ulti_core.verify_file(path))
    yield "self-play", lambda: seconds(random_moves, by_size(stock, 100, 10_000))
    yield "advice", lambda: seconds(lambda: ulti_core.advise(view, samples=by_size(stock, 400, 40_000)))
    yield "review", lambda: seconds(ulti_core.review, finished_game(1))
    yield "ratings", lambda: seconds(lambda: pipelines.Warehouse().ratings())
    for name, query in QUERIES.items():
        yield f"query, {name}", lambda query=query: seconds(pipelines.query, query)


def client(stock, _):
    def ask(query):
        with duckdb.connect(stock.folder.database, read_only=True) as connection:
            connection.execute(query).fetchall()

    for name, query in QUERIES.items():
        yield f"query, {name}", lambda query=query: seconds(ask, query)


def pages(stock, stack):
    """From a click on a page's name, or on a button, until the last chart is drawn."""
    service = servers.dashboard(free_port())
    stack.enter_context(servers.running(stock.folder, [service]))
    page = stack.enter_context(browser_page())

    def start_at(address):
        visit(page, f"{service.address}/{address}")

    def timed(action):
        started = time.time()
        action()
        return settle(page, quiet_ms=400) - started

    def opening(name, filters):
        start_at(f"practice?{filters}")
        return timed(page.get_by_test_id("stSidebarNav").get_by_text(name).first.click)

    def uploading(path, is_stored):
        start_at("data")
        button = page.get_by_role("button", name="Store in the warehouse")
        preview = timed(lambda: (page.locator("input[type=file]").set_input_files(path), button.wait_for()))
        return timed(lambda: (button.click(), button.wait_for(state="detached"))) if is_stored else preview

    def asking(query):
        start_at("sql")
        page.locator("textarea").fill(query)
        return timed(page.get_by_role("button", name="Run").click)

    def moving():
        sit_down(page, f"{service.address}/practice")
        return max(make_a_move(page, timed_click) for _ in range(3))

    for address in "", f"advisor?cards={SWEEP_HANDS[2]} H7 B8", "deals":  # the server loads its modules and the engine
        start_at(address)
    for name in ("Contracts", "Which hand", "Kontra", "Studies", "Deals", "League table", "How strong", "Data", "SQL"):
        yield f"{name}", lambda name=name: opening(name, "")
    for name in ("Contracts", "Kontra", "Deals"):
        yield f"{name}, of the club", lambda name=name: opening(name, "population=logs")
    yield "league", lambda: opening("League table", "population=logs")
    yield "ratings", lambda: opening("Ratings", "")
    for name in ("Drills", "My page", "Score pad", "Tournament"):
        yield name, lambda name=name: opening(name, "")
    yield "advice", lambda: timed(lambda: page.goto(f"{service.address}/advisor?cards={HAND}"))
    yield "practice, a move", moving
    for feature, path in ("JSON Lines", stock.log), ("sheet", stock.sheet):
        yield f"verify, {feature}", lambda path=path: uploading(path, is_stored=False)
        yield f"import, {feature}", lambda path=path: uploading(path, is_stored=True)
    for name, query in QUERIES.items():
        yield f"query, {name}", lambda query=query: asking(query)


def dagster(stock, stack):
    """From the launch of a run until it has succeeded."""
    services = stack.enter_context(servers.dagster(free_port()))
    stack.enter_context(servers.running(stock.folder, services))
    address = services.webserver.address

    def run(job, asset, config):
        started = time.perf_counter()
        launched = dagster_api.launch(address, job, {}, {"ops": {asset: {"config": config}}})
        dagster_api.wait_for(address, launched, lambda status, _: status == "SUCCESS")
        return time.perf_counter() - started

    def importing(path):
        with in_inbox(stock, path):
            return run("ingest", "ingested_logs", {"files": [path.name]})

    yield "import, JSON Lines", lambda: importing(stock.log)
    yield "import, sheet", lambda: importing(stock.sheet)
    yield "skill", lambda: run("review", "reviewed_deals", {"deals": by_size(stock, 1, 10)})
    night = {"simulations": [{"deals": by_size(stock, 10**4, 10**6)}], "forced_hands": 0, "solved_per_contract": 0}
    yield "self-play", lambda: run("nightly", "simulated_deals", night)


@contextmanager
def in_inbox(stock, path):
    copy = Path(shutil.copy(path, stock.folder.inbox))
    yield
    copy.unlink(missing_ok=True)


WAYS = {"command": commands, "Python": python, "SQL client": client, "page": pages, "Dagster": dagster}


def time_all(stock, way, only):
    os.environ["ULTI_DATA"] = str(stock.folder.root)
    with ExitStack() as stack:
        for feature, timing in WAYS[way](stock, stack):
            if re.search(only, feature):
                before = sorted(stock.folder.batches.rglob("*"))
                yield feature, timing()
                if sorted(stock.folder.batches.rglob("*")) != before:
                    stock.restore()


def doors(only: str = "", way: str = "", keep: Path | None = None):
    """Seconds, small / large. `only` and `way` are patterns; `keep` is a folder for the inputs, to use them again.

    With neither pattern, the rates and the first start come first.
    """
    if not only and not way:
        print_rates()
        first_start()
    ways, found = [each for each in WAYS if re.search(way, each)], {}
    with tempfile.TemporaryDirectory() as scratch:
        for size in SIZES:
            stock = Stock(keep or Path(scratch), size)
            for each in ways:
                for feature, taken in time_all(stock, each, only):
                    print(f"{size.name}, {each}, {feature}: {taken:.2f}", file=sys.stderr)
                    found.setdefault(feature, {}).setdefault(each, []).append(f"{taken:.2f}")
    table = Table("seconds, small / large", *ways)
    for feature, timings in found.items():
        table.add_row(feature, *(" / ".join(timings.get(each, ())) for each in ways))
    Console(width=120).print(table)
