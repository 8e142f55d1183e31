"""Commands for a club night: invitations, and a tournament's draw."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.cli.options import AsCsv, AsJson, Language, Seed
from pipelines.cli.output import note, say, say_json, say_rows
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from ulti_core.errors import UltiError

if TYPE_CHECKING:
    from pipelines.service.invitations import Invitation

app = typer.Typer()
_ONE_NIGHT = 1  # days


def _described(invitation: "Invitation") -> dict[str, object]:
    expires = f"{datetime.fromtimestamp(invitation.expires):%Y-%m-%d %H:%M}"
    role, browsers = invitation.role.label, len(invitation.browsers)
    return {"id": invitation.id, "role": role, "name": invitation.name, "expires": expires, "browsers": browsers}


@app.command()
def invite(
    role: Annotated[
        str | None, typer.Argument(metavar="[member|scorer|organiser]", help="Without it, list the invitations.")
    ] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The one player that it is for.")] = "",
    days: Annotated[
        float | None, typer.Option(min=1e-5, max=400, help="How long it lasts. By default 30, and 7 for a scorer.")
    ] = None,
    address: Annotated[str | None, typer.Option(metavar="IP", help="This machine's on the club's network.")] = None,
    revoke: Annotated[
        bool, typer.Option("--revoke", help="End one at once: give its number or link. A role or `all` ends several.")
    ] = False,
    language: Language = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Print a link and its QR code, with which somebody can reach `ulti up --share`."""
    from pipelines.service import invitations, links

    folder, roles = DataFolder.default(), {each.label: each for each in invitations.Role}
    if revoke:
        ended = invitations.revoke(folder, role or "")
        say_rows(list(map(_described, ended)), as_json)
        note(tell("invitation.revoked", count=len(ended)))
    elif role is None:
        say_rows(list(map(_described, invitations.open_invitations(folder))), as_json)
    elif not (chosen := roles.get(role.lower().replace("organizer", "organiser"))):
        raise UltiError(tell("invitation.no_such_role"))
    else:
        links.address_for(folder, chosen)  # fail on a mistake in the settings before making an invitation
        invitation, token = invitations.invite(folder, chosen, days, name)
        link = links.link_for(folder, chosen, token, address)
        if as_json:
            say_json(_described(invitation) | {"link": link})
        else:
            print(f"{link}\n{links.qr_text(link)}")
            note(tell(f"invitation.made_{chosen.label}", **_described(invitation)))


def welcome(folder: DataFolder, port: int) -> None:
    """Print the links for `ulti up --share`. Output that is not a terminal may be a log, so it gets no token."""
    from pipelines.service import invitations, links
    from pipelines.service.invitations import Role

    invitations.note_port(folder, port)
    link = links.address_for(folder, Role.MEMBER)
    if sys.stdout.isatty():
        own, link = (
            links.link_for(folder, role, invitations.invite(folder, role, _ONE_NIGHT)[1])
            for role in (Role.ORGANISER, Role.MEMBER)
        )
        say(tell("invitation.own_link", link=own))
    say(tell("invitation.members_link" if sys.stdout.isatty() else "invitation.shared_at", link=link))
    print(links.qr_text(link), flush=True)


@app.command()
def draw(
    names_file: Annotated[Path, typer.Argument(help="A name a line.")],
    rounds: Annotated[int, typer.Option(min=1, max=30)] = 3,
    seed: Seed = None,
    language: Language = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Draw a tournament's rounds, so that nobody meets twice and the seats are shared evenly."""
    import secrets

    from pipelines.club.draw import draw_rounds, names_in, repeated_meetings
    from ulti_core.text.decoding import decoded

    players = names_in(decoded(names_file.read_bytes()))
    drawn = draw_rounds(players, rounds, secrets.randbits(63) if seed is None else seed)
    rows = [
        {"round": number, "table": table, "players": names if as_json else ", ".join(names)}
        for number, tables in enumerate(drawn, 1)
        for table, names in enumerate(tables, 1)
    ]
    say_rows(rows, as_json)
    if repeats := repeated_meetings(drawn):
        note(tell("tournament.repeats", count=repeats, players=len(players), rounds=rounds))
