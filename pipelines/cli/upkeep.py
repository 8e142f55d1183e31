"""Commands that keep the records safe."""

from pathlib import Path
from typing import Annotated

import typer

from pipelines.cli.options import AsJson, Language, ready_folder
from pipelines.cli.output import NOT_ALL_OK, note, progress_bar, say, say_json
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from ulti_core.errors import UltiError

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The zip file to write.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    language: Language = None,
) -> None:
    """Write all that people have put in to one file: records, names, questions, rules, studies and settings."""
    from pipelines.ledger.backup import back_up

    if file.exists() and file.stat().st_size and not overwrite:
        raise UltiError(tell("backup.exists", path=file))
    back_up(ready_folder(), file)
    say(tell("backup.written", path=file))


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `ulti backup` or a night has written.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Put it in the place of the records that are here.")
    ] = False,
    language: Language = None,
) -> None:
    """Restore a backup into an empty data folder or, with --replace, over the records that are there."""
    from pipelines.ledger.backup import restore as put_back

    before = put_back(DataFolder.default(), file, replace)
    ready_folder()
    say(tell("backup.restored", name=file.name))
    if before:
        note(tell("backup.kept", path=before))


@app.command()
def doctor(
    quick: Annotated[bool, typer.Option("--quick", help="Check the files, but replay no deals.")] = False,
    set_aside: Annotated[bool, typer.Option("--set-aside", help="Move what is damaged out of the way.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check the ledger and every batch against their checksums, and replay the stored deals."""
    from pipelines.lake import store
    from pipelines.lake.inventory import NAMES, Inventory, take_inventory
    from pipelines.ledger.opening import open_ledger
    from pipelines.service import upkeep
    from pipelines.simulation.checking import mistake_in_settings
    from pipelines.statistics.counting import uncounted
    from pipelines.statistics.database import prepare

    folder, diagnoses, inventory, files = DataFolder.default(), [], Inventory(), list[str]()
    open_ledger(folder, set_aside)
    if in_ledger := upkeep.examine_ledger(folder):
        diagnoses, files = [upkeep.Diagnosis(folder.ledger.name, 0, in_ledger[0])], in_ledger[1]
        if set_aside:
            upkeep.mend_ledger(folder)
    if set_aside or not in_ledger:
        inventory = take_inventory(prepare(folder, refresh=True))
        inventory.batches = [batch for batch in inventory.batches if batch.kind != NAMES]
        with progress_bar("Checking", len(inventory.batches) + len(inventory.damaged)) as advance:
            for diagnosis in upkeep.examine(folder, inventory, replay=not quick):
                diagnoses.append(diagnosis)
                advance(1)
    if (in_database := upkeep.examine_database(folder)) and set_aside:
        store.set_aside(folder, folder.database)
    diagnoses += in_database
    damaged = {each.batch: each.problem for each in sorted(diagnoses) if each.problem}
    batches = [name for name in damaged if name not in (folder.ledger.name, folder.database.name)]
    files += upkeep.files_of(folder, batches) if batches else []
    deals = sum(each.deals for each in diagnoses)
    if as_json:
        found = {"batches": len(diagnoses), "deals": deals, "damaged": damaged, "strays": inventory.strays}
        say_json(found | {"files": files})
    else:
        for batch, problem in damaged.items():
            say(f"{batch}: {problem}")
        for name, reason in inventory.strays.items():
            say(f"{name} is not counted: {reason}.")
        for line in uncounted(inventory.batches):
            say(line)
        say(f"{len(diagnoses):,} batches checked, {deals:,} deals replayed, {len(damaged):,} damaged.")
    if damaged and set_aside:
        upkeep.set_aside(folder, batches)
        note(f"What was damaged is now in {folder.damaged}, and all that was sound still counts.")
    elif list(damaged) == [folder.database.name]:
        note("Run `ulti doctor --set-aside` to have it made again.")
    elif damaged:
        note("Put a backup in its place with `ulti restore FILE --replace`, or run `ulti doctor --set-aside`.")
    if files:
        note(f"{'Bring' if set_aside else 'After --set-aside, bring'} these files in again: {', '.join(files)}.")
    if mistake := mistake_in_settings(folder):
        note(f"The settings have a mistake: {mistake}")
    raise typer.Exit(NOT_ALL_OK if damaged or mistake else 0)
