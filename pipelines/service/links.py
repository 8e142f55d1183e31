"""The addresses at which a shared dashboard is reached, and its invitations as links."""

import io
import socket
from ipaddress import ip_address

import psutil
import segno

from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings, origin_of
from pipelines.service.gate import LOOPBACK
from pipelines.service.invitations import Role, shared_port

_VIRTUAL = ("docker", "br-", "virbr", "vbox", "vmnet", "tun", "utun")  # virtual interfaces, which no phone is on


def own_addresses() -> list[str]:
    """This machine's IPv4 addresses, with those that a club's phones are likeliest to reach first."""
    is_up = {name: stats.isup for name, stats in psutil.net_if_stats().items()}
    found = [
        (name.startswith(_VIRTUAL), not ip_address(each.address).is_private, each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and is_up.get(name) and not ip_address(each.address).is_loopback
    ]
    return [address for *_, address in sorted(found, key=lambda each: each[:2])]


def address_for(folder: DataFolder, role: Role, host: str | None = None) -> str:
    """The dashboard's URL for a role: the HTTPS proxy if any, else loopback for an organiser, else the LAN."""
    settings = load_settings(folder, with_nights=False)
    secure = [origin_of(each) for each in settings.proxy.dashboard if each.lower().startswith("https:")]
    if secure and not host:
        return secure[0]
    host = LOOPBACK if role == Role.ORGANISER else host or next(iter(own_addresses()), LOOPBACK)
    return f"http://{host}:{shared_port(folder) or settings.ports.dashboard}"


def link_for(folder: DataFolder, role: Role, token: str, host: str | None = None) -> str:
    return f"{address_for(folder, role, host)}/join?token={token}"


def qr_text(link: str) -> str:
    segno.make(link, error="l").terminal(text := io.StringIO(), compact=True, border=2)
    return text.getvalue()
