"""Python in a process of its own: for another core, or for a stranger's SQL or workbook, which may have to be killed.

`multiprocessing` will not do: a fork is unsafe beside DuckDB's and the servers' threads, a spawn runs an unguarded
script again, and its workers outlive a parent that is killed. A child here ends as soon as its input closes.
"""

import importlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import TIMEOUT_MAX, Event, Thread, Timer
from typing import IO, Any, Self

from ulti_core.errors import UltiError
from ulti_core.garbage import rare_garbage_collection
from ulti_core.text.languages import tell

_OUT_OF_MEMORY = ("MemoryError", "OutOfMemory", "bad_alloc", "allocate memory", "memory allocation of")


class TooSlow(UltiError):
    """A child was stopped at its time limit."""


class TooLarge(UltiError):
    def __init__(self) -> None:
        super().__init__(tell("child.too_large"))


class Crashed(UltiError):
    def __init__(self, cause: object) -> None:
        super().__init__(tell("child.crashed", cause=cause))
        self.cause = cause


class Child:
    """A process that is given a function with `employ`, and then calls it for each `ask`."""

    def __init__(self, preloaded: str = __name__) -> None:
        """Start it, and have it import the module `preloaded`. It imports nothing from the user's working folder."""
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115
        search = [path for each in sys.path if (path := Path(each).absolute()) != Path.cwd()]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, preloaded],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._complaints,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [*search, Path(__file__).parents[1]]))},
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        with suppress(OSError), self._complaints, self.process:  # which closes its pipes, and waits for it
            pass

    def employ(
        self, make_work: Callable[..., Callable[..., Any]], *arguments: object, seconds: float | None = None
    ) -> None:
        """Have it call `make_work`, and keep the function that comes back."""
        self.ask(make_work, *arguments, seconds=seconds)

    def ask(self, *arguments: object, seconds: float | None = None) -> Any:
        """Call the function. Raises its own `UltiError`, or one that says why the process has stopped."""
        is_late, process = Event(), self.process

        def stop() -> None:
            is_late.set()
            process.kill()

        deadline = Timer(seconds or TIMEOUT_MAX, stop)
        deadline.start()
        try:
            _write(process.stdin, pickle.dumps(arguments))  # type: ignore[arg-type]
            answer, refusal = pickle.load(process.stdout)  # type: ignore[arg-type]
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise TooSlow(tell("child.too_slow", seconds=seconds)) if is_late.is_set() else self._why_ended() from None
        finally:
            deadline.cancel()
        if refusal:
            raise UltiError(refusal)
        return answer

    def _why_ended(self) -> UltiError:
        self.process.kill()
        code = self.process.wait()
        self._complaints.seek(0)
        said = self._complaints.read().decode(errors="replace").strip()
        if code == -signal.SIGPROF:  # the work's own timer, of processor time
            return TooSlow()
        if any(words in said for words in _OUT_OF_MEMORY):
            return TooLarge()
        return Crashed(said.rpartition("\n")[2][:200] or code)


def _write(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _serve() -> None:
    """Answer questions. They come pickled twice, so that the thread that reads is never busy when the pipe closes."""
    questions: SimpleQueue[bytes] = SimpleQueue()
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    work: Any = None

    def listen() -> None:
        try:
            while True:
                questions.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    importlib.import_module(sys.argv[1])
    while True:
        arguments, answer, refusal = pickle.loads(questions.get()), None, None
        try:
            if work:
                answer = work(*arguments)
            else:
                work = arguments[0](*arguments[1:])
        except UltiError as problem:
            refusal = problem.message
        _write(answers, (answer, refusal))


if __name__ == "__main__":
    try:
        with rare_garbage_collection():
            _serve()
    except BaseException:
        traceback.print_exc()
        os._exit(1)  # an ordinary exit would wait for the thread that reads
