"""Commands for users' logs."""

import re
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pipelines.cli.options import AsCsv, AsJson, Language, find_rules, ready_folder
from pipelines.cli.output import NOT_ALL_OK, note, progress_bar, say, say_json, say_table
from pipelines.cli.reports import say_import, say_questions, say_reading
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from ulti_core.errors import UltiError, quoted
from ulti_core.text.languages import joined, spoken

if TYPE_CHECKING:
    from pipelines.club.runs import Resolution
    from pipelines.imports.chunks import Receipt, ShownFault
    from ulti_core.records.model import Verdict
    from ulti_core.records.verify import Verifier

app = typer.Typer()
_LARGE_LOG = 10_000_000  # bytes


def stake_of(text: str) -> Decimal:
    if not re.fullmatch(r"\d{1,6}([.]\d{1,4}|,\d{1,2})?", text) or not (stake := Decimal(text.replace(",", "."))):
        raise typer.BadParameter("give the money that a point is worth, such as 20 or 0.05")
    return stake


Paths = Annotated[list[Path], typer.Argument(help="Files or folders, in any format that we read.")]
DefaultRules = Annotated[
    str | None, typer.Option("--rules", metavar="R", help="For records that name none: a name or a TOML file.")
]
ForceRules = Annotated[
    str | None, typer.Option(metavar="[R]", help="Judge every record by these rules, or by those of --rules.")
]
CellsHold = Annotated[
    Literal["changes", "totals", "declarer"] | None,
    typer.Option(help="What a score sheet's cells hold, where the sheet does not show it."),
]
Stake = Annotated[
    Decimal | None, typer.Option(metavar="N", parser=stake_of, help="A sheet's cells hold N times the points.")
]
Replace = Annotated[bool, typer.Option("--replace", help="What is in doubt is a new version of what it resembles.")]
KeepBoth = Annotated[bool, typer.Option("--keep-both", help="What is in doubt is other deals.")]
SAME_AS_RULES = ""  # what a bare --force-rules becomes


def with_bare_force_rules(arguments: list[str]) -> list[str]:
    """`--force-rules` takes a rule set, or stands alone beside `--rules`."""
    has_rules = any(each.partition("=")[0] == "--rules" for each in arguments)

    def is_bare(following: list[str]) -> bool:
        return not following or following[0].startswith("-") or (has_rules and Path(following[0]).exists())

    return [
        f"{each}={SAME_AS_RULES}" if each == "--force-rules" and is_bare(arguments[place + 1 :]) else each
        for place, each in enumerate(arguments)
    ]


def _verifier(rules: str | None, force_rules: str | None, cells: str | None, stake: Decimal | None) -> "Verifier":
    from pipelines.club.habits import verifier_for
    from ulti_core.records.sheets import Cells
    from ulti_core.rules import DEFAULT_RULES

    chosen = find_rules(force_rules or rules or DEFAULT_RULES)
    return verifier_for(DataFolder.default(), chosen, force_rules is not None, Cells(cells) if cells else None, stake)


def _fault(verdict: "Verdict | ShownFault") -> str:
    return f"{verdict.reason or verdict.status}: {spoken(verdict.message or '')}"


@app.command()
def verify(
    paths: Paths,
    rules: DefaultRules = None,
    force_rules: ForceRules = None,
    cells: CellsHold = None,
    stake: Stake = None,
    show: Annotated[bool, typer.Option("--show", help="Show how each sheet was read, and its standings.")] = False,
    language: Language = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Check logs and score sheets, and store nothing."""
    from pipelines.club.preview import SheetPreview
    from ulti_core.records.files import files_to_read

    verifier, statuses = _verifier(rules, force_rules, cells, stake), Counter[str]()
    for path in files_to_read(paths):
        notes, tally = list[str](), SheetPreview()
        for judged in verifier.judge(path, notes, tally.readings if show else None, in_bulk=not as_json):
            statuses += judged.statuses()
            tally.add(judged.verdicts if show else ())
            for verdict in judged.verdicts:
                if as_json:
                    say_json(verdict.summary() | {"message": verdict.message and spoken(verdict.message)})
                elif verdict.status != "ok":
                    say(_fault(verdict))
        if show and not as_json:
            say_reading(tally)
        for text in notes:
            note(text)
    counts = (tell(f"verified.{status}", count=count) for status, count in statuses.most_common())
    summary = tell("upkeep.verified", counts=joined(", ", counts) or tell("upkeep.no_records"))
    (note if as_json else say)(spoken(summary))
    raise typer.Exit(NOT_ALL_OK if statuses.keys() - {"ok"} else 0)


@app.command()
def ingest(
    paths: Paths,
    rules: DefaultRules = None,
    force_rules: ForceRules = None,
    cells: CellsHold = None,
    stake: Stake = None,
    replace: Replace = False,
    keep_both: KeepBoth = False,
    language: Language = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Check logs and score sheets, and store them. What may be a correction or other deals is held."""
    from ulti_core.child import start_spare
    from ulti_core.game.cores import all_cores

    if all_cores() > 1 and any(path.is_file() and path.stat().st_size > _LARGE_LOG for path in paths):
        start_spare("pipelines.imports.chunks")  # which loads the engine while we do
    from pipelines.imports.chunks import SHOWN_FAULTS
    from pipelines.imports.ingest import ingest as store
    from ulti_core.records.files import files_to_read

    answer = _answer(replace, keep_both)
    files, folder = files_to_read(paths), ready_folder()
    verifier = _verifier(rules, force_rules, cells, stake)
    faults, wrong = list[str](), 0
    with progress_bar("Reading", None) as advance:

        def listen(chunk: "Receipt") -> None:
            nonlocal wrong
            faults.extend(map(_fault, chunk.faults[: SHOWN_FAULTS - len(faults)]))
            wrong += chunk.wrong
            advance(chunk.read)

        report = store(folder, files, verifier, listen, answer, keeps_rules=rules is None)
    for text in faults:
        note(text)
    if wrong > len(faults):
        note(tell("advice.more_faults", count=wrong - len(faults)))
    say_import(folder, report, as_json)
    raise typer.Exit(NOT_ALL_OK if wrong or report.is_waiting else 0)


def _answer(replace: bool, keep_both: bool) -> "Resolution | None":
    from pipelines.club.runs import Resolution

    if replace and keep_both:
        raise UltiError("Give --replace or --keep-both, not both.")
    return Resolution.REPLACE if replace else Resolution.KEEP_BOTH if keep_both else None


@app.command()
def held(
    question: Annotated[str | None, typer.Argument(help="Its number, such as 7.1.")] = None,
    replace: Replace = False,
    keep_both: KeepBoth = False,
    stake: Stake = None,
    cells: CellsHold = None,
    choose: Annotated[int | None, typer.Option(metavar="N", min=1, help="Take the question's Nth reading.")] = None,
    drop: Annotated[bool, typer.Option("--drop", help="Leave the held records out.")] = False,
    language: Language = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """List the records that wait for an answer, with the rows that differ; or answer for some."""
    from pipelines.club.questions import open_questions
    from pipelines.imports import answers
    from ulti_core.records import sheets

    folder, given = ready_folder(), replace + keep_both + drop + bool(stake or cells) + bool(choose)
    if given > 1 or (given and not question):
        raise UltiError("Name one question, and give one answer. `ulti held` alone lists the questions.")
    if question and drop:
        answers.leave_out(folder, question)
        note(tell("advice.dropped"))
    elif question and given:
        reply = (
            _answer(replace, keep_both)
            or choose
            or sheets.SheetAnswer(sheets.Cells(cells) if cells else None, stake=stake)
        )
        say_import(folder, report := answers.answer(folder, question, reply), as_json)
        raise typer.Exit(NOT_ALL_OK if report.is_waiting else 0)
    else:
        found = [each for each in open_questions(folder) if question in (None, each.id)]
        if question and not found:
            raise UltiError(tell("error.no_question", label=quoted(question)))
        say_questions(found, as_json, is_whole=bool(question))


@app.command()
def forget(
    imports: Annotated[list[str] | None, typer.Argument(help="Runs such as import-3, or imported files.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Even if a file's name covers different evenings.")] = False,
    language: Language = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Take imports back, and erase them from the disk. Alone, it lists them."""
    from pipelines.statistics.sql_command import run_query

    folder = ready_folder()
    if not imports:
        listing = """
            SELECT run_id, what AS file, strftime(finished_at, '%Y-%m-%d %H:%M') AS "when",
                accepted, duplicate, rejected, held
            FROM runs WHERE kind = 'import' AND NOT forgotten ORDER BY finished_at
        """
        with run_query(folder, listing) as result:
            say_table([column[0] for column in result.description], result.fetchall())
        return
    from pipelines.imports.forget import DifferentEvenings, copies_left
    from pipelines.imports.forget import forget as take_back

    try:
        done = take_back(folder, imports, everything)
    except DifferentEvenings as doubt:
        for line in spoken(doubt.message).splitlines():
            (note if as_json else say)(line)
        raise typer.Exit(NOT_ALL_OK) from None
    if as_json:
        say_json({"runs": done.runs, "removed": done.removed, "kept": done.kept})
    else:
        say(done.summary)
    for text in copies_left(folder, done.runs):
        note(text)
