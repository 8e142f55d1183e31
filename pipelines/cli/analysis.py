"""Commands that think about cards."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from pipelines.cli.options import AsJson, Rules, find_rules, library, ready_folder
from pipelines.cli.output import NOT_ALL_OK, note, say, say_json, say_table
from ulti_core.errors import UltiError

app = typer.Typer()


@app.command()
def solve(file: Path, rules: Rules = "rablo", as_json: AsJson = False) -> None:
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
    cards: Annotated[list[str], typer.Argument(help="10 or 12 cards, such as 'HA HT HK ...'.")],
    rules: Rules = "rablo",
    over: Annotated[str | None, typer.Option(metavar="BID", help="The standing bid.")] = None,
    bidder: Annotated[Literal["previous", "next"], typer.Option(help="Where its bidder sits.")] = "previous",
    samples: Annotated[int, typer.Option(min=50, max=200_000, help="Deals for each option.")] = 4000,
    as_json: AsJson = False,
) -> None:
    """Rank what to do with a hand."""
    from ulti_core.analysis import advice

    answer = advice.advise(" ".join(cards), find_rules(rules), over, bidder == "next", samples)
    if as_json:
        say_json(answer.options)
    else:
        rows = (
            (
                each.contract + " (no talon)" * (each.action == "bid_without_talon"),
                each.trump,
                each.discard,
                f"{each.ev:+.1f}",
                f"{each.ev_low:+.1f} to {each.ev_high:+.1f}",
                f"{each.declares:.0%}",
                None if each.success_rate is None else f"{each.success_rate:.0%}",
            )
            for each in answer.options
        )
        say_table(("do", "trump", "discard", "points", "95% interval", "you declare", "then made"), rows)
    note(f"Assumes {advice.ASSUMED_BOTS} bots in all three seats; {answer.options[0].samples:,} deals for each option.")


@app.command()
def review(deal_id: Annotated[int, typer.Argument(min=0, max=2**63 - 1)], as_json: AsJson = False) -> None:
    """Show where a stored deal was won or lost."""
    from pipelines.lake.stored import log_of
    from pipelines.statistics.snapshot import Snapshot
    from ulti_core.analysis.review import review as review_deal
    from ulti_core.records.model import seat_name

    snapshot = Snapshot(ready_folder())
    deal = snapshot.deal(deal_id)
    if deal is None or deal["evidence"] != "play":
        raise UltiError(f"Deal {deal_id} has no cards." if deal else f"There is no deal {deal_id} in the view `deals`.")
    found = review_deal(snapshot.rule_sets[deal["rules"]], log_of(deal))
    if as_json:
        say_json({"deal_id": deal_id, "declarer_score": deal["declarer_score"], **asdict(found)})
        return
    players = tuple(deal[f"player_{seat}"] for seat in range(3))
    say(f"{deal['contract']} by {seat_name(players, deal['declarer'])}, who scored {deal['declarer_score']:+}.")
    say(f"With open cards and perfect play it was worth {found.opening_value:+}. After each card:")
    tricks = (found.steps[start : start + 3] for start in range(0, len(found.steps), 3))
    cells = (
        [f"{seat_name(players, s.seat)}: {s.card} {s.value:+}{' ?' * (s.loss > 0)}" for s in trick] for trick in tricks
    )
    say_table(
        ("trick", "lead", "second", "third"),
        ((n, *row, *[""] * (3 - len(row))) for n, row in enumerate(cells, 1)),
    )
    say()
    if not found.mistakes:
        say("No card gave away a point.")
        return
    rows = (
        (
            each.step.trick,
            seat_name(players, each.step.seat),
            each.step.card,
            each.step.loss,
            " ".join(each.step.better),
            f"yes: {each.likely_best} was {each.expected_loss:.1f} better on average" if each.foreseeable else "no",
        )
        for each in found.mistakes
    )
    say_table(("trick", "who", "card", "points lost", "better in hindsight", "could have known"), rows)
