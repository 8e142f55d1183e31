"""Commands for users' logs."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pipelines.cli.options import AsJson, find_rules, library, ready_folder
from pipelines.cli.output import NOT_ALL_OK, note, progress_bar, say, say_json, say_table
from ulti_core.errors import UltiError

if TYPE_CHECKING:
    from ulti_core.records.model import Verdict
    from ulti_core.records.verify import Verifier

app = typer.Typer()
Paths = Annotated[list[Path], typer.Argument(help="Files or folders, in any format that we read.")]
DefaultRules = Annotated[
    str | None,
    typer.Option("--rules", metavar="R", help="For records that name none: a name or a TOML file."),
]
ForceRules = Annotated[
    str | None, typer.Option(metavar="[R]", help="Judge every record by these rules, or by those of --rules.")
]
CellsHold = Annotated[
    Literal["changes", "totals"] | None,
    typer.Option(help="What a score sheet's cells hold, where the sheet does not show it."),
]
SAME_AS_RULES = ""  # what a bare --force-rules becomes
_SHOWN_WHILE_STORING = 20


def with_bare_force_rules(arguments: list[str]) -> list[str]:
    """`--force-rules` takes a rule set, or stands alone beside `--rules`."""
    has_rules = any(each.partition("=")[0] == "--rules" for each in arguments)

    def is_bare(following: list[str]) -> bool:
        return not following or following[0].startswith("-") or (has_rules and Path(following[0]).exists())

    return [
        f"{each}={SAME_AS_RULES}" if each == "--force-rules" and is_bare(arguments[place + 1 :]) else each
        for place, each in enumerate(arguments)
    ]


def _verifier(rules: str | None, force_rules: str | None, cells: str | None) -> "Verifier":
    from ulti_core.records.sheets import Cells
    from ulti_core.records.verify import Verifier
    from ulti_core.rules import DEFAULT_RULES

    chosen = find_rules(force_rules or rules or DEFAULT_RULES)
    return Verifier(chosen, force_rules is not None, library(), Cells(cells) if cells else None)


def _files(paths: list[Path]) -> list[Path]:
    from ulti_core.records.files import find_files

    if not (files := find_files(paths)):
        raise UltiError("There are no files to read there.")
    return files


@app.command()
def verify(
    paths: Paths,
    rules: DefaultRules = None,
    force_rules: ForceRules = None,
    cells: CellsHold = None,
    as_json: AsJson = False,
) -> None:
    """Check logs and score sheets, and store nothing."""
    verifier, statuses = _verifier(rules, force_rules, cells), Counter[str]()
    for path in _files(paths):
        notes: list[str] = []
        for verdicts in verifier.verify(path, notes):
            statuses.update(verdict.status for verdict in verdicts)
            for verdict in verdicts:
                if as_json:
                    say_json(verdict.summary())
                elif verdict.status != "ok":
                    say(f"{verdict.reason or verdict.status}: {verdict.message}")
        for text in notes:
            note(text)
    tally = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common()) or "none"
    (note if as_json else say)(f"Records: {tally}.")
    raise typer.Exit(NOT_ALL_OK if statuses.keys() - {"ok"} else 0)


@app.command()
def ingest(
    paths: Paths,
    rules: DefaultRules = None,
    force_rules: ForceRules = None,
    cells: CellsHold = None,
    as_json: AsJson = False,
) -> None:
    """Check logs and score sheets, and store them."""
    from pipelines.imports import ingest as imports

    verifier, files, folder = _verifier(rules, force_rules, cells), _files(paths), ready_folder()
    messages, wrong = list[str](), 0
    with progress_bar("Reading", None) as advance:

        def listen(verdicts: "list[Verdict]") -> None:
            nonlocal wrong
            found = [f"{each.reason or each.status}: {each.message}" for each in verdicts if each.status != "ok"]
            messages.extend(found[: _SHOWN_WHILE_STORING - len(messages)])
            wrong += len(found)
            advance(len(verdicts))

        staged = imports.ingest(folder, files, verifier, listen)
    if wrong > len(messages):
        messages.append(f"… and {wrong - len(messages):,} more: see `ulti verify`, or the views rejects and deals.")
    for text in messages + [text for report in staged.reports for text in report.notes]:
        note(text)
    counts = imports.COUNTS
    if as_json:
        say_json({count: staged.total(count) for count in counts})
    else:
        rows = ([each.run_id, each.file, *(getattr(each, count) for count in counts)] for each in staged.reports)
        say_table(("run", "file", *counts), rows)
    raise typer.Exit(NOT_ALL_OK if wrong else 0)


@app.command()
def forget(
    imports: Annotated[list[str] | None, typer.Argument(help="Runs such as import-3, or imported files.")] = None,
    as_json: AsJson = False,
) -> None:
    """Take imports back out of the warehouse. Alone, it lists them."""
    from pipelines.statistics.sql_command import run_query

    folder = ready_folder()
    if not imports:
        listing = """
            SELECT run_id, what AS file, strftime(finished_at, '%Y-%m-%d %H:%M') AS "when",
                accepted, duplicate, rejected
            FROM runs WHERE kind = 'import' AND NOT forgotten ORDER BY finished_at
        """
        with run_query(folder, listing) as result:
            say_table([column[0] for column in result.description], result.fetchall())
        return
    from pipelines.imports.forget import forget as take_back

    done = take_back(folder, imports)
    if as_json:
        say_json(done._asdict())
    else:
        kept = f" {done.kept:,} stay, as other imports hold them." if done.kept else ""
        say(f"Forgot {', '.join(done.runs)}: {done.removed:,} deals are gone.{kept}")
