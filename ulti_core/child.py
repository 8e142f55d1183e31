"""Python in a process of its own: for another core, or for a stranger's SQL or workbook, which may have to be killed.

The processes of `multiprocessing` will not do: a fork is unsafe beside DuckDB's and the servers' threads, a spawn runs
an unguarded script again, and its workers outlive a parent that is killed. A child here ends when its input closes.
"""

import importlib
import os
import pickle
import selectors
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, Self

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
    """A process that is given a function with `employ`, and then calls it for each question, in order."""

    def __init__(self, preloaded: str = __name__) -> None:
        """Start it, and have it import the module `preloaded`. It imports nothing from the user's working folder."""
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115
        search = [path for each in sys.path if (path := Path(each).absolute()) != Path.cwd()]
        self._socket, its_end = socket.socketpair()
        with its_end:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, preloaded],
                stdin=its_end.fileno(),
                stdout=self._complaints,
                stderr=self._complaints,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [*search, Path(__file__).parents[1]]))},
            )
        self.unanswered = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._complaints, self._socket, self.process:  # which closes them, and waits for it
            self.process.kill()

    def employ(self, make_work: Callable[..., Any], *arguments: object, seconds: float | None = None) -> None:
        """Have it call `make_work`, and keep the function that comes back."""
        self.ask(make_work, *arguments, seconds=seconds)

    def ask(self, *arguments: object, seconds: float | None = None) -> Any:
        self.send(*arguments)
        return self.receive(seconds)

    def send(self, *arguments: object) -> None:
        self.unanswered += 1
        with suppress(ConnectionError):  # it has ended, and `receive` will say why
            _send(self._socket, arguments)

    def has_answer(self, seconds: float | None = 0) -> bool:
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            return bool(selector.select(seconds))

    def receive(self, seconds: float | None = None) -> Any:
        """The next answer. Raises the function's own `UltiError`, or one that says why the process has stopped."""
        self.unanswered -= 1
        try:
            if not self.has_answer(seconds):
                self.process.kill()
                raise TooSlow(tell("child.too_slow", seconds=seconds))
            answer, refusal = _opened(_next_file(self._socket))
        except (OSError, EOFError):
            raise self._why_ended() from None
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


_spares: dict[str, Child] = {}


def start_spare(preloaded: str) -> None:
    """Start a child before it is needed, so that `take_child` finds it ready."""
    if preloaded not in _spares:
        _spares[preloaded] = Child(preloaded)


def take_child(preloaded: str) -> Child:
    spare = _spares.pop(preloaded, None)
    return spare if spare and spare.process.poll() is None else Child(preloaded)


def _send(peer: socket.socket, message: object) -> None:
    """Hand over a message as a nameless file. Through a pipe, a long one would make each side wait for the other."""
    with tempfile.TemporaryFile() as file:
        pickle.dump(message, file, pickle.HIGHEST_PROTOCOL)
        file.seek(0)
        socket.send_fds(peer, [b"."], [file.fileno()])


def _next_file(peer: socket.socket) -> int:
    if not (files := socket.recv_fds(peer, 1, 1)[1]):
        raise EOFError
    return files[0]


def _opened(descriptor: int) -> Any:
    with open(descriptor, "rb") as file:
        return pickle.load(file)


def _serve() -> None:
    """Answer questions. A thread listens meanwhile, to end the process as soon as the parent has gone."""
    parent, questions = socket.socket(fileno=sys.stdin.fileno()), SimpleQueue[int]()
    work: Any = None

    def listen() -> None:
        try:
            while True:
                questions.put(_next_file(parent))
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    importlib.import_module(sys.argv[1])
    while True:
        arguments, answer, refusal = _opened(questions.get()), None, None
        try:
            if work:
                answer = work(*arguments)
            else:
                work = arguments[0](*arguments[1:])
        except UltiError as problem:
            refusal = problem.message
        _send(parent, (answer, refusal))


if __name__ == "__main__":
    try:
        with rare_garbage_collection():
            _serve()
    except BaseException:
        traceback.print_exc()
        os._exit(1)  # an ordinary exit would wait for the thread that reads
