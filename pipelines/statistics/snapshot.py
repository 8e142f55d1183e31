"""The warehouse at one moment, without its damaged batches. This is what the dashboard reads."""

from collections.abc import Callable
from functools import cache
from typing import Any

import duckdb

from pipelines.lake import catalog
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import take_inventory
from pipelines.lake.manifests import Batch, DamagedBatch, check_batch, check_files
from pipelines.ledger.snapshot import refresh
from pipelines.statistics.counting import Shortfall, shortfalls
from pipelines.statistics.definitions import statistics
from pipelines.statistics.files import check_counted, listed_catalog, read_batches
from pipelines.statistics.queries import CATALOG
from pipelines.statistics.reader import Reader, Selection
from pipelines.statistics.views import statistics_in

_MOST_ANSWERS, _LARGEST_ANSWER = 500, 1 << 20


class Snapshot(Reader):
    """A caching reader that skips damaged batches. Calls `on_shortfall` if a selection's figures lack pruned deals."""

    def __init__(self, folder: DataFolder, on_shortfall: Callable[[Shortfall], None] = lambda _: None) -> None:
        super().__init__(folder)
        self.damaged: dict[str, str] = {}
        self.batches: list[Batch] = []
        self._on_shortfall = on_shortfall
        self._look()

    def _look(self, complaint: str = "") -> bool:
        """Find the sound batches; True if they changed. Only shards named in the error `complaint` are checksummed."""
        refresh(self.folder, checks_files=True)  # the ledger's own pages are made again
        inventory, sound = take_inventory(self.folder), list[Batch]()
        self.damaged = self.damaged | inventory.damaged
        for batch in (batch for batch in inventory.batches if batch.name not in self.damaged):
            try:
                check_batch(batch, thorough=False)
                if batch.name in complaint:
                    check_files(batch, (name for name in batch.files() if name in complaint), thorough=True)
                for statistic in statistics().values():
                    check_counted(batch, statistic)
            except DamagedBatch as damage:
                self.damaged = self.damaged | {damage.name: damage.problem}
            else:
                self.rule_sets.remember(batch.manifest)
                sound.append(batch)

        @cache
        def files(kind: str) -> str:
            if kind == CATALOG:
                return listed_catalog(catalog.listing(sound, ()))
            # The newest first, so that a search for the last deals can pass over most files.
            return read_batches(kind, sound, newest_first=True)

        has_changed, self.batches, self._files = sound != self.batches, sound, files
        self._answers: dict[object, Any] = {}  # the files never change, and every click asks it all again
        self.shortfalls = shortfalls(self.scope(), sound, statistics().values())
        return has_changed

    def table(self, sql: str, selection: Selection | None = None, **parameters: Any) -> Any:
        if selection:
            self._tell_of_shortfalls(sql, selection)
        while True:
            files, answers, question = self._files, self._answers, (sql, selection, repr(parameters))
            if (table := answers.get(question)) is not None:
                return table
            try:
                table = super().table(sql, selection, **parameters)
            except duckdb.Error as error:
                # A file may have been pruned since we looked, or be damaged where a quick look does not reach.
                if files is self._files and not (".parquet" in str(error) and self._look(str(error))):
                    raise
            else:
                if len(answers) >= _MOST_ANSWERS:
                    answers.clear()
                return answers.setdefault(question, table) if table.nbytes < _LARGEST_ANSWER else table

    def _tell_of_shortfalls(self, sql: str, selection: Selection) -> None:
        for each in self.shortfalls:
            is_chosen = (each.rules, each.population) == (selection.rules, selection.population)
            if is_chosen and each.statistic in {used.view_name for used in statistics_in(sql)}:
                self._on_shortfall(each)
