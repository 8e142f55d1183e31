"""A queue for heavy work on a shared server: one piece at a time, at the lowest priority, with a quota per visitor."""

import os
import sys
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager

from pipelines.lake.words import tell
from pipelines.service.invitations import Role, Visitor
from ulti_core.errors import UltiError

MOST_WAITING, MOST_WAITING_IN_ALL = 3, 30
SECONDS_OF_WORK, IN_SECONDS = 120, 600  # the quota of each visitor except an organiser
_LOWEST_PRIORITY = 19


class WorkQueue:
    def __init__(self) -> None:
        self._guard, self._line = threading.Condition(), deque[object]()
        self._own_turns: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._waiting = Counter[str]()
        self._spent: dict[str, list[tuple[float, float]]] = defaultdict(list)  # by visitor: each end time and duration

    @contextmanager
    def turn(self, visitor: Visitor) -> Iterator[None]:
        with self._guard:
            spent = self._spent[visitor.id]
            spent[:] = [each for each in spent if each[0] > time.monotonic() - IN_SECONDS]
            is_spent = visitor.role < Role.ORGANISER and sum(seconds for _, seconds in spent) > SECONDS_OF_WORK
            if is_spent or self._waiting[visitor.id] >= MOST_WAITING or self._waiting.total() >= MOST_WAITING_IN_ALL:
                raise UltiError(tell("invitation.enough_work" if is_spent else "invitation.busy"))
            self._waiting[visitor.id] += 1
            own_turn = self._own_turns[visitor.id]
        try:
            # A visitor has one place in the queue at a time, so nobody waits behind all that another has asked for.
            with own_turn, self._first_in_line():
                if sys.platform == "linux":  # on Linux this affects only this thread and those that it starts
                    os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _LOWEST_PRIORITY)
                started = time.monotonic()
                try:
                    yield
                finally:
                    spent.append((time.monotonic(), time.monotonic() - started))
        finally:
            with self._guard:
                self._waiting[visitor.id] -= 1

    @contextmanager
    def _first_in_line(self) -> Iterator[None]:
        """Wait for a turn and hold it. Unlike a lock, this is first come, first served."""
        with self._guard:
            self._line.append(ticket := object())
            self._guard.wait_for(lambda: self._line[0] is ticket)
        try:
            yield
        finally:
            with self._guard:
                self._line.popleft()
                self._guard.notify_all()
