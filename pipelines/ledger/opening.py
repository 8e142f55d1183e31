"""Make sure that a data folder has its ledger."""

from pipelines.lake.disk import flush, whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.ledger.file import creating


def open_ledger(folder: DataFolder, set_aside_damage: bool = False) -> None:
    """Create the ledger of a new folder, or migrate an older folder. A ledger that was lost is not recreated."""
    if folder.ledger.exists():
        return
    with exclusive(folder, "ledger"):
        if folder.ledger.exists() or folder.listed.exists():
            return
        if not folder.batches.exists() and not folder.catalog.exists():  # a new folder
            with whole_file(folder.ledger) as scratch, creating(scratch):
                pass
        else:
            from pipelines.ledger.migration import migrate  # which loads pyarrow

            migrate(folder, set_aside_damage)
        flush(folder.root)
