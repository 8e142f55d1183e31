"""The rates that we hold ourselves to, each as a share of the yardstick of the same run."""

from rich.console import Console
from rich.table import Table

from tests.bench import files, python, speed
from tests.bench.stock import club_records
from tests.bench.tools import scratch_folder, yardstick
from tests.helpers import write_records


def rates():
    """What, a second of one core's time, and the share aimed at."""
    yield "A user's bot in a duel, deals", python.rate(python.duels_of(python.highest_card), 2000), 2500
    yield "Game with random moves, moves", python.rate(python.random_moves, 2000), 15
    yield "A score sheet imported, rows", files.sheet_rate(), 120
    with files.club_log(files.RECORDS) as log:
        yield "Export to JSON Lines, records", files.export_rate(log), 20
        yield "That export imported, records", files.import_rate(log, files.RECORDS), 30
    with scratch_folder() as folder:
        log = write_records(folder.root / "log.jsonl", *(record for record, _ in club_records(files.RECORDS, 1)))
        yield "A log with times and unknown fields imported, records", files.import_rate(log, files.RECORDS), 30
        yield "random self-play, verified and stored, deals", speed.selfplay_rate(folder, "random", 1_500_000, 1), 6


def print_rates():
    reading, table = yardstick(), Table("on one core, less start-up", "a second", "of the yardstick", "aim")
    for what, rate, aim in rates():
        table.add_row(
            what, f"{rate:,.0f}", f"1/{reading['playouts_per_s'] / rate:,.1f}" if reading else "", f"1/{aim:,}"
        )
    Console(width=120).print(table)
