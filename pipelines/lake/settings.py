"""ulti.toml, the one optional settings file. It lives in the data folder."""

import re
from contextlib import suppress
from typing import Annotated
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import Meta, Struct

from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from ulti_core.errors import UltiError, quoted
from ulti_core.text.languages import joined
from ulti_core.text.tables import convert_tables
from ulti_core.text.toml import load_toml

Count = Annotated[int, Meta(ge=0, le=10**9)]
Port = Annotated[int, Meta(ge=1, le=65535)]
_USUAL_PORTS = {"http": 80, "https": 443}


class Simulation(Struct, frozen=True):
    """One of the nightly simulations: how many deals, under which rules, by which bots."""

    deals: Annotated[int, Meta(ge=1, le=10**9)]
    rules: str = "rablo"
    bots: str = "club"
    match_length: Count = 0
    players: Annotated[int, Meta(ge=3, le=4)] | None = None


class Nightly(Struct, frozen=True):
    enabled: bool = True
    hour: Annotated[int, Meta(ge=0, le=23)] = 2
    minute: Annotated[int, Meta(ge=0, le=59)] = 0
    timezone: str | None = None  # this machine's, if not set
    catch_up: Annotated[int, Meta(ge=0, le=366)] = 7  # missed nights
    seed: Count = 0
    forced_hands: Count = 10_000  # for each rule set; and the situations that each shipped study gains
    solved_per_contract: Count = 15  # for each rule set and population
    simulations: tuple[Simulation, ...] = (
        Simulation(850_000),
        Simulation(50_000, "basic"),
        Simulation(50_000, "ulti120"),
        Simulation(50_000, "ultiarena"),
        Simulation(50_000, bots="expert"),
        Simulation(5_000, "basic", "expert"),
        Simulation(5_000, "ulti120", "expert"),
        Simulation(5_000, "ultiarena", "expert"),
        Simulation(700, bots="search"),
    )

    @property
    def zone(self) -> ZoneInfo:
        return _zone("nightly.timezone", self.timezone)


def _zone(setting: str, name: str | None) -> ZoneInfo:
    import tzlocal

    try:
        return ZoneInfo(name or tzlocal.get_localzone_name() or "UTC")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UltiError(tell("upkeep.no_zone", setting=setting, name=quoted(name))) from None


class Inbox(Struct, frozen=True):
    rules: str = "rablo"  # for records that name none
    quiet_seconds: Count = 30  # how long a file must be left alone before it is read


class Reviews(Struct, frozen=True):
    deals_a_day: Count = 3000  # logged deals with cards; 0 turns their review off


class Ports(Struct, frozen=True):
    dashboard: Port = 8501
    dagster: Port = 3000


class Proxy(Struct, frozen=True):
    """The addresses, other than this machine's own, at which browsers reach each server."""

    dashboard: tuple[str, ...] = ()
    dagster: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for address in (*self.dashboard, *self.dagster):
            origin_of(address)


def origin_of(address: str) -> str:
    """An address as a browser names it in the Origin header."""
    with suppress(ValueError):
        parts = urlsplit(address)
        host = (parts.hostname or "").encode("idna").decode()
        if parts.scheme in _USUAL_PORTS and re.fullmatch(r"[\w.:-]+", host):
            port = "" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"
    raise ValueError(f"{quoted(address)} is no address like 'https://ulti.example.org'")


class Settings(Struct, frozen=True):
    workers: Annotated[int, Meta(ge=1, le=1024)] | None = None  # every core, if not set
    scheduler: str | None = None
    timezone: str | None = None  # the club's; this machine's, if not set
    nightly: Nightly = Nightly()
    inbox: Inbox = Inbox()
    reviews: Reviews = Reviews()
    ports: Ports = Ports()
    proxy: Proxy = Proxy()

    @property
    def zone(self) -> ZoneInfo:
        return _zone("timezone", self.timezone)


def load_settings(folder: DataFolder, with_nights: bool = True) -> Settings:
    """Read ulti.toml. Without `with_nights`, ignore [nightly], so that a mistake there cannot stop other work."""
    if not folder.settings.exists():
        return Settings()
    try:
        settings = convert_tables(load_toml(folder.settings) | ({} if with_nights else {"nightly": {}}), Settings)
        if settings.nightly.timezone:
            _ = settings.nightly.zone
        if settings.timezone:
            _ = settings.zone
    except UltiError as error:
        raise UltiError(joined(": ", [str(folder.settings), error.message])) from None
    return settings
