"""Do Python's work on every core, with results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from queue import SimpleQueue
from threading import Event
from typing import Any, Generic, Self, TypeVar

from ulti_core.child import Child
from ulti_core.errors import UltiError

Task = TypeVar("Task")
Result = TypeVar("Result")
_TASKS_BEFORE_A_START = 3  # a shorter file is over before a process is ready
_QUEUED, _MOST_CHILDREN = 2, 4  # the caller, which reads and stores it all, cannot keep more busy


class ProcessPool(Generic[Task, Result]):
    """The caller is one of the workers: it takes a task itself whenever the processes have enough to do."""

    def __init__(self, work: Callable[[Task], Result], cores: int, is_portable: Callable[[Task], bool]) -> None:
        self._work, self._cores, self._is_portable = work, cores, is_portable
        self._children: list[Child] = []
        self._idle: SimpleQueue[Child] = SimpleQueue()
        self._threads, self._is_ready = ThreadPoolExecutor(2 * cores), Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with ExitStack() as stack:
            for child in self._children:
                stack.enter_context(child).process.kill()
            self._threads.shutdown()

    def map(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Result]]:
        pending: deque[tuple[Task, Future[Result | None]]] = deque()
        for number, task in enumerate(tasks):
            is_portable = self._is_portable(task)
            if is_portable and number >= _TASKS_BEFORE_A_START and not self._children:
                self._start()
            sent = sum(not future.done() for _, future in pending)
            if is_portable and self._is_ready.is_set() and sent < _QUEUED * len(self._children):
                pending.append((task, self._threads.submit(self._send, task)))
            else:
                pending.append((task, own := Future[Result | None]()))
                own.set_result(self._work(task) if is_portable else None)  # any other must wait for its turn
            while pending and (pending[0][1].done() or not is_portable or len(pending) > 4 * self._cores):
                yield self._finished(*pending.popleft())
        while pending:
            yield self._finished(*pending.popleft())

    def _finished(self, task: Task, future: Future[Result | None]) -> tuple[Task, Result]:
        """None means that no process has done it. It is done here, where an error shows itself."""
        result = future.result()
        return task, self._work(task) if result is None else result

    def _start(self) -> None:
        with suppress(OSError):
            for _ in range(min(self._cores - 1, _MOST_CHILDREN)):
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
