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

SHARED = "ULTI_SHARED"  # in the server's environment
_QUEUE = WorkQueue()


def visitor() -> Visitor:
    """As of this moment, since an invitation may be revoked while a page is open."""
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
    """For whatever takes the bots a second or more. On a shared server it waits its turn.

    Outside a page's own thread, say `who` asked for it.
    """
    if (who := who or visitor()) == OWNER:
        yield
    else:
        with _QUEUE.turn(who):
            yield
