"""What the doors are timed on: a small and a large club, each with its files and its warehouse."""

import csv
import json
import shutil
from datetime import datetime, timedelta, timezone
from pathlib import Path
from random import Random
from typing import NamedTuple

import xlsxwriter

from pipelines.imports.ingest import ingest
from pipelines.lake.folder import DataFolder
from pipelines.service import first_run
from pipelines.simulation.self_play import Order, simulate
from pipelines.simulation.workers import Workers
from pipelines.statistics.database import prepare
from tests.bench.speed import own_positions
from tests.helpers import write_records
from tests.make_samples import SHEET_HEADER, sheet_row
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.game.logs import log_at, parts_at
from ulti_core.game.writing import to_record
from ulti_core.records.verify import Verifier
from ulti_core.rules import load_rules

MEMBERS = ["Anna", "Bálint", "Csenge", "Dénes", "Emese", "Ferenc", "Győző", "Hanna", "Imre", "Judit", "Örs", "Zsófi"]
EVENING = 30  # deals
_SUITS = dict(zip("HBLA", ("piros", "tök", "zöld", "makk"), strict=True))
_RANKS = dict(zip("789UOKTA", ("7", "8", "9", "alsó", "felső", "király", "10", "ász"), strict=True))
_SETTINGS = "[nightly]\nenabled = false\n[reviews]\ndeals_a_day = 0\n"


class Size(NamedTuple):
    name: str
    deals: int  # simulated
    records: int
    rows: int  # of a sheet


SIZES = Size("small", 20_000, EVENING, EVENING), Size("large", 5_000_000, 100_000, 20_000)


def club_records(count, seed, table_of=lambda evening: Random(evening).sample(MEMBERS, 4)):
    """Evenings that the club bot played, as a club's own app might keep them, each with its scored parts."""
    rules = load_rules()
    scored = play(rules, Lineup.of("club", 4, EVENING), seed, 0, count)
    first = datetime(1900 + 10 * seed, 1, 1, 18, tzinfo=timezone(timedelta(hours=1)))
    for number in range(count):
        evening, turn = divmod(number, EVENING)
        table = table_of(evening)
        record = to_record(rules, log_at(scored.logs, number)) | {
            "id": f"{evening}/{turn + 1}",
            "match": f"{evening + 1}. este",
            "played_at": (first + timedelta(evening, minutes=7 * turn)).isoformat(),
            "players": [table[(turn + seat) % 4] for seat in range(4)],
            "scores": [*scored.results["scores"][number].tolist(), 0],
            "device": {"app": "3.1", "table": evening % 5},
        }
        yield record, parts_at(scored, number)


def in_words(record):
    def spelt(cards):
        return ", ".join(f"{_SUITS[suit]} {_RANKS[rank]}" for suit, rank in cards.split())

    auction = [call | {"discard": spelt(call["discard"])} if "discard" in call else call for call in record["auction"]]
    return record | {"dealt": list(map(spelt, record["dealt"])), "play": spelt(record["play"]), "auction": auction}


def sheet_of(rows, seed):
    """With contracts, kontras and results."""
    yield [*SHEET_HEADER, *MEMBERS[:4]]
    for record, parts in club_records(rows, seed, lambda _: MEMBERS[:4]):
        yield [record["played_at"][:10], *sheet_row(record, parts, MEMBERS[:4])]


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


class Stock:
    """The files at hand are not in the warehouse, which holds as many others."""

    def __init__(self, root: Path, size: Size):
        self.size, self.root = size, root / size.name
        self.log, self.log_in_words = self.root / "log.jsonl", self.root / "words.jsonl"
        self.sheet, self.workbook = self.root / "sheet.csv", self.root / "sheet.xlsx"
        self.positions = self.root / "positions.jsonl"
        self._kept, self.folder = self.root / "kept", DataFolder(self.root / "data")
        if not self._kept.exists():
            shutil.rmtree(self.root, ignore_errors=True)
            self._write_files()
            self._fill()
        self.restore()

    def restore(self):
        """Undo what a door has stored. The servers' own files stay."""
        shutil.rmtree(self.folder.lake, ignore_errors=True)
        shutil.copytree(self._kept / "lake", self.folder.lake)
        shutil.copy(self._kept / "ledger", self.folder.ledger)
        self.folder.settings.write_text(_SETTINGS)
        prepare(self.folder)

    def _write_files(self):
        self.root.mkdir(parents=True)
        records = [record for record, _ in club_records(self.size.records, 1)]
        write_records(self.log, *records)
        write_records(self.log_in_words, *map(in_words, records[: self.size.rows]))
        write_csv(self.sheet, rows := list(sheet_of(self.size.rows, 3)))
        with xlsxwriter.Workbook(self.workbook) as book:
            worksheet = book.add_worksheet()
            for line, cells in enumerate(rows):
                worksheet.write_row(line, 0, cells)
        self.positions.write_text("\n".join(map(json.dumps, own_positions(self.size.rows // 100 + 1))))

    def _fill(self):
        folder, workers = prepare(self.folder), Workers()
        folder.first_run.touch()
        first_run.fill(folder, workers)
        for _ in range(5):
            simulate(folder, [Order(load_rules(), Lineup.of("club"), self.size.deals // 5)], workers)
        log = write_records(self.root / "old.jsonl", *(record for record, _ in club_records(self.size.records, 6)))
        ingest(folder, [log, write_csv(self.root / "old.csv", sheet_of(self.size.rows, 9))], Verifier())
        shutil.copytree(folder.lake, self._kept / "lake")
        shutil.copy(folder.ledger, self._kept / "ledger")
