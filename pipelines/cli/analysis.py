"""Commands that analyse hands and deals: solve, advise and review."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pipelines.cli.options import AsCsv, AsJson, Rules, find_rules, library, ready_folder
from pipelines.cli.output import NOT_ALL_OK, note, say, say_json, say_table
from ulti_core.errors import UltiError, printable, quoted

if TYPE_CHECKING:
    from pipelines.statistics.snapshot import Snapshot

_MOST_DIGITS, _MOST_LISTED = 18, 10

app = typer.Typer()


@app.command()
def solve(file: Path, rules: Rules = "rablo", as_json: AsJson = False, as_csv: AsCsv = False) -> None:
    """Solve open-card positions exactly. The file has one JSON object a line."""
    from ulti_core.analysis.positions import solve_file

    answers = []
    for answer in solve_file(file, find_rules(rules), library()):
        answers.append(answer)
        if as_json:
            say_json(answer)
        if "message" in answer:
            note(answer["message"])
    if not as_json:
        columns = [key for key in dict.fromkeys(key for answer in answers for key in answer) if key != "message"]
        say_table(columns or ["id"], ([answer.get(key) for key in columns] for answer in answers))
    raise typer.Exit(NOT_ALL_OK if any("message" in answer for answer in answers) else 0)


@app.command()
def advise(
    cards: Annotated[list[str] | None, typer.Argument(help="10 or 12 cards, such as 'HA HT HK ...'.")] = None,
    position: Annotated[Path | None, typer.Option(metavar="FILE", help="What a seat knows, in JSON or TOML.")] = None,
    rules: Rules = "rablo",
    over: Annotated[str | None, typer.Option(metavar="BID", help="The standing bid.")] = None,
    bidder: Annotated[Literal["previous", "next"], typer.Option(help="Where its bidder sits.")] = "previous",
    bid: Annotated[str | None, typer.Option("--bid", metavar="BID", help="Also price this bid.")] = None,
    discard: Annotated[str | None, typer.Option(metavar="CARDS", help="Also price this discard.")] = None,
    trump: Annotated[str | None, typer.Option(metavar="SUIT", help="Also price these trumps.")] = None,
    samples: Annotated[int, typer.Option(min=50, max=200_000, help="Deals for each option.")] = 4000,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Rank the options for a hand, or at any decision of a deal."""
    if bool(cards) == bool(position) or (position and over):
        raise UltiError("Give either your cards, with --over for a standing bid, or --position FILE.")
    from pipelines.cli.advice_text import say_advice
    from ulti_core.analysis.coach import fields, hands, reading

    if position:
        view = reading.read_position(fields.load_position(position), find_rules(rules), library())
        answer = hands.advise(view, bid=bid, discard=discard, trump=trump, samples=samples)
    else:
        hand, is_next = " ".join(cards or ()), bidder == "next"
        answer = hands.advise_hand(
            hand, find_rules(rules), over, is_next, bid=bid, discard=discard, trump=trump, samples=samples
        )
    if as_json:
        say_json(sorted(answer.options, key=lambda option: (option.blocks, -option.ev)))
    else:
        say_advice(answer)
    bots = answer.options[0].bots
    note(f"Assumes {bots} bots in all three seats, and no foolish kontra; {samples:,} deals for each option.")


@app.command()
def review(
    name: Annotated[str, typer.Argument(metavar="DEAL_ID", help="A deal's number, or its record's own id.")],
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Judge every decision of a stored deal, and show where it was won or lost."""
    from pipelines.cli.review_text import say_review
    from pipelines.lake.columns import SCORES
    from pipelines.lake.stored import log_of
    from pipelines.statistics.snapshot import Snapshot
    from ulti_core.analysis.coach.review import review as review_deal
    from ulti_core.records.model import seat_name

    snapshot = Snapshot(ready_folder())
    deal_id = _deal_named(snapshot, name)
    deal = snapshot.deal(deal_id)
    if deal is None or deal["evidence"] != "play":
        raise UltiError(f"Deal {deal_id} has no cards.")
    found = review_deal((snapshot.rule_sets[deal["rules"]], log_of(deal)))
    if as_json:
        say_json({"deal_id": deal_id, "declarer_score": deal["declarer_score"], **asdict(found)})
        return
    names = [seat_name(tuple(deal[f"player_{each}"] for each in range(3)), seat) for seat in range(3)]
    if deal["declarer_score"] is not None:
        say(f"{deal['contract']} by {names[deal['declarer']]}, who scored {deal['declarer_score']:+}.")
    say_review(found, names, [deal[column] for column in SCORES])


def _deal_named(snapshot: "Snapshot", name: str) -> int:
    """Find a deal by its number or, failing that, by its record's own id, which may be a number too."""
    if name.isdecimal() and len(name) <= _MOST_DIGITS and snapshot.deal(int(name)):
        return int(name)
    query = "SELECT deal_id FROM {stored_logs} WHERE record_id = $id ORDER BY deal_id"
    found: list[int] = snapshot.frame(query, id=printable(name))["deal_id"].to_list()
    if len(found) == 1:
        return found[0]
    listed = ", ".join(map(str, found[:_MOST_LISTED])) + (", ..." if len(found) > _MOST_LISTED else "")
    problem = (
        f"{len(found)} deals have the id {quoted(name)}: {listed}." if found else f"There is no deal {quoted(name)}."
    )
    raise UltiError(f"{problem} Give a deal's number: find it on the Deals page, or as `deal_id` in the view `deals`.")
