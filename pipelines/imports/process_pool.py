"""Do Python's work on every core, with results in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from typing import TypeVar

from ulti_core.child import Child, take_child
from ulti_core.errors import UltiError

Task = TypeVar("Task")
Result = TypeVar("Result")
_QUEUED, _MOST_CHILDREN = 3, 4  # the caller, which reads and stores it all, cannot keep more busy


def map_on_processes(
    work: Callable[[Task], Result], tasks: Iterable[Task], cores: int, is_portable: Callable[[Task], bool]
) -> Generator[tuple[Task, Result], None, None]:
    """Yield each task with its result. The caller is one of the workers, whenever the processes have enough to do."""
    starting, ready = list[Child](), list[Child]()
    pending: deque[tuple[Task, Result | Child]] = deque()

    def finish(task: Task, result: Result | Child) -> tuple[Task, Result]:
        if not isinstance(result, Child):
            return task, result
        with suppress(UltiError):
            return task, result.receive()
        return task, work(task)  # here, where an error shows itself

    with ExitStack() as stack:
        for number, task in enumerate(tasks):
            if number == 0 and is_portable(task):
                with suppress(OSError):
                    for _ in range(min(cores - 1, _MOST_CHILDREN)):
                        starting.append(child := stack.enter_context(take_child(work.__module__)))
                        child.send(partial, work)
            for child in [each for each in starting if each.has_answer()]:
                starting.remove(child)
                with suppress(UltiError):
                    child.receive()
                    ready.append(child)
            free = [child for child in ready if child.unanswered < _QUEUED and is_portable(task)]
            if free:
                free[0].send(task)
            pending.append((task, free[0] if free else work(task)))
            while pending and (
                not isinstance(first := pending[0][1], Child) or first.has_answer() or len(pending) > 4 * cores
            ):
                yield finish(*pending.popleft())
        while pending:
            yield finish(*pending.popleft())
