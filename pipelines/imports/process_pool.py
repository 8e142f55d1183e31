"""Do Python's work on every core, with results in order.

`multiprocessing` will not do: a fork is unsafe beside DuckDB's and the servers' threads, a spawn runs an unguarded
script again, and its workers outlive a parent that is killed. These are plain processes that end with their input.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Thread
from typing import IO, Any, Generic, Self, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
_DELAYS_A_START = 12  # so many tasks take about as long as starting a process
_GONE = (OSError, EOFError, ValueError, pickle.UnpicklingError)


class ProcessPool(Generic[Task, Result]):
    """The caller works alone until there has been enough to pay for processes, and until the first of them is ready."""

    def __init__(self, work: Callable[[Task], Result], cores: int, is_portable: Callable[[Task], bool]) -> None:
        self._work, self._cores, self._is_portable = work, cores, is_portable
        self._processes: list[subprocess.Popen[bytes]] = []
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._threads, self._is_ready = ThreadPoolExecutor(2 * cores), Event()
        self._delays = 0  # how often the caller had to work, or to wait

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.kill()
        self._threads.shutdown()
        for process in self._processes:
            with suppress(OSError), process:  # which closes its pipes, and waits for it
                pass

    def map(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Result]]:
        pending: deque[tuple[Task, Future[Result | None] | None]] = deque()
        for task in tasks:
            if is_portable := self._is_portable(task):
                self._delays += not (pending and pending[0][1] and pending[0][1].done())
                self._grow()
            is_sent = is_portable and self._is_ready.is_set()
            pending.append((task, self._threads.submit(self._send, task) if is_sent else None))
            while len(pending) > (2 * len(self._processes) if is_sent else 0):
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
            while len(self._processes) < wanted:
                self._processes.append(process := _start())
                self._threads.submit(self._brief, process)

    def _brief(self, process: subprocess.Popen[bytes]) -> None:
        if _ask(process, self._work):
            self._idle.put(process)
            self._is_ready.set()

    def _send(self, task: Task) -> Any:
        process = self._idle.get()
        try:
            return _ask(process, task)
        finally:
            self._idle.put(process)


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )


def _ask(process: Any, question: object) -> Any:
    """The answer, or None if the process is gone."""
    try:
        _write(process.stdin, pickle.dumps(question))
        return pickle.load(process.stdout)
    except _GONE:
        return None


def _write(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _serve() -> None:
    """Questions come pickled twice, so that the thread that waits for them is never busy when the pipe closes."""
    questions: SimpleQueue[bytes] = SimpleQueue()
    answers, sys.stdout = sys.stdout.buffer, sys.stderr

    def listen() -> None:
        try:
            while True:
                questions.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    try:
        gc.disable()  # while the modules load and a task's objects pile up
        work = pickle.loads(questions.get())
        _write(answers, True)
        while True:
            gc.freeze()
            _write(answers, work(pickle.loads(questions.get())))
            gc.collect()
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve()
