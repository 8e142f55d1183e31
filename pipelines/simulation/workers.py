"""Run tasks on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Any, TypeVar

from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import Settings, load_settings
from pipelines.lake.words import tell
from ulti_core.errors import UltiError
from ulti_core.game.cores import all_cores

Task = TypeVar("Task")
Result = TypeVar("Result")
Progress = Callable[[int], None]  # called with each amount of work as it is done


@dataclass(frozen=True)
class Workers:
    count: int | None = None  # all cores if None
    scheduler: str | None = None

    @classmethod
    def asked_for(cls, settings: Settings, count: int | None = None, scheduler: str | None = None) -> "Workers":
        """Choose workers from the settings, unless overridden. A `count` with no `scheduler` means this machine."""
        return cls(count or settings.workers, scheduler or (None if count else settings.scheduler))

    @classmethod
    def on_this_machine(cls, folder: DataFolder) -> "Workers":
        """As many as the settings allow, and no cluster: for short work that somebody is waiting for."""
        return cls(load_settings(folder, with_nights=False).workers)

    @property
    def threads(self) -> int:
        return self.count or all_cores()

    def run(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[tuple[Task, Result]]:
        """Run the tasks, and yield each with its result as it finishes. The first failure stops the rest."""
        return self._on_cluster(work, tasks) if self.scheduler and tasks else self._on_threads(work, tasks)

    def run_in_order(
        self, work: Callable[[Task], Any], tasks: Iterable[Task], progress: Progress = lambda _: None
    ) -> list[Any]:
        """Run tasks that each give rows, and return those in the tasks' order. `progress` is told how many came."""
        tasks, results = list(tasks), {}
        for task, rows in self.run(work, tasks):
            results[id(task)] = rows  # a task may be an array, which has no hash
            progress(len(rows))
        return [results[id(task)] for task in tasks]

    def _on_threads(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[tuple[Task, Result]]:
        # The kernel, Arrow and DuckDB all release the GIL, and threads leave no orphans after a kill.
        pool = ThreadPoolExecutor(self.threads)
        try:
            futures = {pool.submit(work, task): task for task in tasks}
            for future in as_completed(futures):
                yield futures.pop(future), future.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _on_cluster(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[tuple[Task, Result]]:
        try:
            import distributed
            from distributed.comm import CommClosedError
        except ImportError:
            raise UltiError(tell("cluster.no_dask")) from None
        try:
            client = distributed.Client(self.scheduler, timeout=10, set_as_default=False)
        except (OSError, ValueError):
            raise UltiError(tell("cluster.no_answer", address=self.scheduler)) from None
        with client:
            try:
                client.wait_for_workers(1, timeout=60)
            except TimeoutError:
                raise UltiError(tell("cluster.no_workers", address=self.scheduler)) from None
            except OSError:
                raise UltiError(tell("cluster.lost")) from None
            try:
                futures = dict(zip(client.map(work, tasks, pure=False), tasks, strict=True))
                # Not `with_results`, which would hand over a cancelled future's error as its result.
                for future in distributed.as_completed(futures, loop=client.loop):
                    yield futures.pop(future), future.result()
            except Exception as error:
                is_lost = isinstance(error, distributed.KilledWorker | distributed.CancelledError | CommClosedError)
                if not is_lost and client.status == "running":
                    raise
                raise UltiError(tell("cluster.lost")) from None
