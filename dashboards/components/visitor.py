"""Who is looking at the page, and what they may do. Every piece of work asks here, whatever buttons were drawn."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from pipelines.service.admission import COOKIE
from pipelines.service.invitations import OWNER, Role, Visitor, visitor_with
from pipelines.service.work_queue import WorkQueue
from ulti_core.errors import UltiError

SHARED = "ULTI_SHARED"  # the environment variable that is set when the dashboard is shared
_QUEUE = WorkQueue()


def visitor() -> Visitor:
    """Who is viewing the page. It is looked up on every call, since an invitation may be revoked at any time."""
    if not os.environ.get(SHARED):
        return OWNER
    if found := visitor_with(DataFolder.default(), st.context.cookies.get(COOKIE, "")):
        return found
    raise UltiError(tell("invitation.ended"))


def may(role: Role) -> bool:
    return visitor().role >= role


def require(role: Role) -> None:
    if not may(role):
        raise UltiError(tell("invitation.not_yours"))


@contextmanager
def heavy_work(who: Visitor | None = None) -> Iterator[None]:
    """Wrap work that takes the bots a second or more, so that on a shared server it waits its turn in a queue.

    Outside a page's own thread, pass `who` asked for it.
    """
    if (who := who or visitor()) == OWNER:
        yield
    else:
        with _QUEUE.turn(who):
            yield
