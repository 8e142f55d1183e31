"""Who may come in while the dashboard is shared. Only the hashes of tokens are stored.

An invitation's token is in its link. Each browser that follows the link gets a token of its own, in a cookie.
"""

import hashlib
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from pipelines.lake.disk import whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.words import tell
from ulti_core.errors import UltiError, quoted
from ulti_core.records import limits
from ulti_core.text.words import tidy_name

_TOKEN_BYTES = 32
_MOST_GUESTS = 1000  # browsers on one invitation


class Role(IntEnum):
    """A visitor's role. Each may do all that the lower ones may."""

    MEMBER = 1
    SCORER = 2
    ORGANISER = 3

    @property
    def label(self) -> str:
        return self.name.lower()


USUAL_DAYS = {Role.MEMBER: 30, Role.SCORER: 7, Role.ORGANISER: 30}


class Invitation(msgspec.Struct):
    id: int
    role: Role
    digest: str
    expires: float
    name: str = ""  # of the one person that it is for, if any
    browsers: dict[str, str] = {}  # the hash of each browser's token -> its visitor's name


class _File(msgspec.Struct):
    last_id: int = 0
    port: int = 0  # on which the dashboard was last shared
    invitations: list[Invitation] = []


class Visitor(NamedTuple):
    id: str
    role: Role
    name: str = ""


OWNER = Visitor("", Role.ORGANISER)  # the user of a dashboard that is not shared


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _read(folder: DataFolder) -> _File:
    try:
        found = folder.invitations.stat()
        return _decoded(folder.invitations, found.st_ino, found.st_mtime_ns, found.st_size)
    except (FileNotFoundError, msgspec.DecodeError):  # nobody gets in, until there is a new invitation
        return _File()


@lru_cache(1)
def _decoded(path: Path, *_state: int) -> _File:
    return msgspec.json.decode(path.read_bytes(), type=_File)


@contextmanager
def _changing(folder: DataFolder) -> Iterator[_File]:
    with exclusive(folder, "invitations"):
        _decoded.cache_clear()
        file = msgspec.json.decode(msgspec.json.encode(_read(folder)), type=_File)  # a copy, as the original is cached
        file.invitations = [each for each in file.invitations if each.expires > time.time()]
        yield file
        with whole_file(folder.invitations) as scratch:
            scratch.touch(0o600)
            scratch.write_bytes(msgspec.json.encode(file))


def open_invitations(folder: DataFolder) -> list[Invitation]:
    return [each for each in _read(folder).invitations if each.expires > time.time()]


def _clean(name: str) -> str:
    if len(name := tidy_name(name)) > limits.NAME_LENGTH or not name.isprintable():
        raise UltiError(tell("tournament.bad_name", name=quoted(name), limit=limits.NAME_LENGTH))
    return name


def invite(folder: DataFolder, role: Role, days: float | None = None, name: str = "") -> tuple[Invitation, str]:
    """Create an invitation, and return it with its token. Only the hash is stored, so the token cannot be recovered."""
    token, expires = secrets.token_urlsafe(_TOKEN_BYTES), time.time() + 86400 * (days or USUAL_DAYS[role])
    with _changing(folder) as file:
        file.last_id += 1
        file.invitations.append(Invitation(file.last_id, role, _digest(token), expires, _clean(name)))
    return file.invitations[-1], token


def revoke(folder: DataFolder, which: str) -> list[Invitation]:
    """End invitations and return them. `which` is an invitation's number, link or token, a role, or `all`."""
    digest = _digest(which.rpartition("=")[2].rpartition("/")[2])
    with _changing(folder) as file:
        ended = [
            each
            for each in file.invitations
            if which in (str(each.id), each.role.label, "all") or each.digest == digest
        ]
        if not ended:
            raise UltiError(tell("invitation.unknown"))
        file.invitations = [each for each in file.invitations if each not in ended]
    return ended


def invitation_with(folder: DataFolder, token: str) -> Invitation | None:
    digest = _digest(token)
    return next((each for each in open_invitations(folder) if secrets.compare_digest(each.digest, digest)), None)


def admit(folder: DataFolder, invitation: Invitation, name: str = "") -> str | None:
    """Register a new browser, and return the token for its cookie; or None if the invitation has ended or is full."""
    token = secrets.token_urlsafe(_TOKEN_BYTES)
    with _changing(folder) as file:
        own = next((each for each in file.invitations if each.digest == invitation.digest), None)
        if own is None or len(own.browsers) >= _MOST_GUESTS:
            return None
        own.browsers[_digest(token)] = own.name or name
    return token


def visitor_with(folder: DataFolder, token: str) -> Visitor | None:
    digest = _digest(token)
    found = (
        Visitor(digest, each.role, each.browsers[digest])
        for each in open_invitations(folder)
        if digest in each.browsers
    )
    return next(found, None)


def take_name(folder: DataFolder, visitor: Visitor, name: str) -> None:
    """Give a visitor a name, unless they have one. A name that has an invitation of its own is refused."""
    with _changing(folder) as file:
        if not (name := _clean(name)) or any(each.name.casefold() == name.casefold() for each in file.invitations):
            raise UltiError(tell("invitation.name_reserved" if name else "invitation.no_name"))
        for each in (each for each in file.invitations if visitor.id in each.browsers):
            each.browsers[visitor.id] = each.browsers[visitor.id] or name


def note_port(folder: DataFolder, port: int) -> None:
    with _changing(folder) as file:
        file.port = port


def shared_port(folder: DataFolder) -> int | None:
    return _read(folder).port or None
