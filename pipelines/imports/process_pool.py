"""Do Python's work on every core, with results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from queue import SimpleQueue
from threading import Event
from typing import Any, Generic, Self, TypeVar

from pipelines.lake.child import Child
from ulti_core.errors import UltiError

Task = TypeVar("Task")
Result = TypeVar("Result")
_DELAYS_A_START = 12  # so many tasks take about as long as starting a process


class ProcessPool(Generic[Task, Result]):
    """The caller works alone until there has been enough to pay for processes, and until the first of them is ready."""

    def __init__(self, work: Callable[[Task], Result], cores: int, is_portable: Callable[[Task], bool]) -> None:
        self._work, self._cores, self._is_portable = work, cores, is_portable
        self._children: list[Child] = []
        self._idle: SimpleQueue[Child] = SimpleQueue()
        self._threads, self._is_ready = ThreadPoolExecutor(2 * cores), Event()
        self._delays = 0  # how often the caller had to work, or to wait

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with ExitStack() as stack:
            for child in self._children:
                stack.enter_context(child).process.kill()
            self._threads.shutdown()

    def map(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Result]]:
        pending: deque[tuple[Task, Future[Result | None] | None]] = deque()
        for task in tasks:
            if is_portable := self._is_portable(task):
                self._delays += not (pending and pending[0][1] and pending[0][1].done())
                self._grow()
            is_sent = is_portable and self._is_ready.is_set()
            pending.append((task, self._threads.submit(self._send, task) if is_sent else None))
            while len(pending) > (2 * len(self._children) if is_sent else 0):
                yield self._finished(*pending.popleft())
        while pending:
            yield self._finished(*pending.popleft())

    def _finished(self, task: Task, future: Future[Result | None] | None) -> tuple[Task, Result]:
        """None means that a process has failed. Its task is done here, where an error shows itself."""
        result = future.result() if future else None
        return task, self._work(task) if result is None else result

    def _grow(self) -> None:
        """Processes cost memory, so there are no more than the caller can keep busy."""
        wanted = min(self._cores, 2 * (self._delays // _DELAYS_A_START)) if self._cores > 1 else 0
        with suppress(OSError):
            while len(self._children) < wanted:
                self._children.append(child := Child())
                self._threads.submit(self._brief, child)

    def _brief(self, child: Child) -> None:
        child.employ(partial, self._work)
        self._idle.put(child)
        self._is_ready.set()

    def _send(self, task: Task) -> Any:
        child = self._idle.get()
        try:
            return child.ask(task)
        except UltiError:
            return None
        finally:
            self._idle.put(child)
