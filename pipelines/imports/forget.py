"""Undo imports and erase their data. A deal that another import holds stays, and one that they replaced returns."""

import re
import shutil
from collections import Counter
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from pipelines.club import sheet_pages
from pipelines.club.cards import CardLinks
from pipelines.club.runs import file_name, importing
from pipelines.club.stored import StoredEvenings
from pipelines.imports.staging import Staging, chunks_folder, staging
from pipelines.lake import store
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import REVIEW, take_inventory
from pipelines.lake.manifests import check_batch
from pipelines.lake.words import tell
from pipelines.ledger.backup import kept_before_restores
from pipelines.ledger.file import Ledger, reading, writing
from pipelines.ledger.model import Evening, Import, number_of, own_deals
from pipelines.ledger.snapshot import add_batch, adding_batches, discard_batch
from pipelines.statistics.files import published, read_batches
from pipelines.statistics.text import literal
from ulti_core.errors import UltiError, quoted
from ulti_core.records.files import files_in
from ulti_core.text.languages import Message, joined

_DEALS_LEFT = """
    FROM {log_versions} SEMI JOIN (SELECT revision FROM staying UNION ALL SELECT revision FROM heirs) USING (revision)
    QUALIFY row_number() OVER (PARTITION BY deal_id) = 1
"""


class Forgotten(NamedTuple):
    runs: list[str]
    removed: int
    kept: int  # because another import holds them, perhaps in an earlier version
    restored: int = 0  # deals that they had replaced

    @property
    def summary(self) -> Message:
        counts = {"runs": ", ".join(self.runs), "removed": self.removed, "kept": self.kept, "restored": self.restored}
        said = ["forgot", *(name for name in ("kept", "restored") if counts[name])]
        return joined(" ", [tell(f"advice.{name}", **counts) for name in said])


class DifferentEvenings(UltiError):
    """A file's name covers imports that are not versions of one another."""

    def __init__(self, name: str, imports: list[Import], contents: list[Message]) -> None:
        lines = (
            tell("advice.import", run=each.run_id, when=f"{each.finished_at.astimezone():%Y-%m-%d %H:%M}", what=what)
            for each, what in zip(imports, contents, strict=True)
        )
        super().__init__(joined("\n", [tell("error.different_evenings", name=quoted(name)), *lines]))


def forget(folder: DataFolder, names: Sequence[str], everything: bool = False) -> Forgotten:
    """Undo imports, named by run (`import-3`) or file. A file name that covers unrelated ones needs `everything`."""
    with importing(folder):
        shutil.rmtree(chunks_folder(folder), ignore_errors=True)  # first, so that it happens even if a name is wrong
        with reading(folder) as ledger:
            gone = {each.id: each for name in names for each in _named(ledger, name, everything)}
        return take_back(folder, [gone[number] for number in sorted(gone)])


def _named(ledger: Ledger, name: str, everything: bool) -> list[Import]:
    number = re.fullmatch(r"import-(\d{1,9})", name)
    run = ledger.imports.get(int(number[1])) if number else None
    found = [run] if run else ledger.imports.where("file = ? ORDER BY id", file_name(name))
    if not (standing := [each for each in found if not each.is_forgotten]):
        raise UltiError(tell("error.forgotten" if found else "error.no_import", name=quoted(name)))
    if run:  # imports of the same file with the same settings are forgotten together
        alike = ledger.imports.where("file = ? AND digest = ?", run.file, run.digest)
        return [each for each in alike if each.settings == run.settings and not each.is_forgotten]
    stored = StoredEvenings(ledger)
    contents = [_contents(stored, each) for each in standing]
    if not everything and len({covered for covered, _ in contents if covered}) > 1:
        raise DifferentEvenings(name, standing, [what for _, what in contents])
    return standing


def _contents(stored: StoredEvenings, source: Import) -> tuple[frozenset[object], Message]:
    """The set of evenings or days that an import covers, and a description of them."""
    questions = stored.ledger.questions.where("source = ?", source.id)
    waiting = [each for each in questions if each.closed_by is None]
    evenings = stored.counting(sorted(source.evenings.union(*(each.rivals for each in waiting))))
    days = list(dict.fromkeys(filter(None, (source.first_day, source.last_day))))
    covered = {*(each.id for each in evenings), *days, *(source.digest for each in waiting if each.unread)}
    labels = [each.current.label for each in evenings]
    shown = [*labels[:2], *(["…"] if len(labels) > 3 else []), *labels[2:][-1:], *([" – ".join(days)] if days else [])]
    return frozenset(covered), joined(" + ", shown or ["?"])


def take_back(folder: DataFolder, gone: list[Import], without: Sequence[str] = (), is_lost: bool = False) -> Forgotten:
    """Undo imports, within `importing`. Unreadable batches in `without` are skipped, and discarded if `is_lost`."""
    runs, counts = [each.run_id for each in gone], Counter[str]()
    with adding_batches(folder, REVIEW), staging(folder, published(folder, without)) as stage:
        stage.ask("CREATE TABLE gone AS SELECT unnest(?::VARCHAR[]) AS run_id", [runs])
        stage.run("heirs")
        ((counts["removed"], counts["kept"], counts["restored"]),) = stage.ask("FROM tally")
        with writing(folder) as ledger:
            _hand_over(stage, ledger)
            _erase_reviews(stage, ledger)
            counts.update(_take_from_evenings(stage, StoredEvenings(ledger), gone))
            for source in gone:
                _erase(folder, ledger, source)
            for name in without if is_lost else ():
                discard_batch(folder, ledger, name)
            if gone and not is_lost:  # backups are erased too, but not when they may be needed
                ledger.state.erase_since = min(ledger.state.erase_since or inf, *(each.started for each in gone))
            ledger.state.names_from = None
    return Forgotten(runs, counts["removed"], counts["kept"], counts["restored"])


def _hand_over(stage: Staging, ledger: Ledger) -> None:
    """Make the latest remaining version of each logged deal the one that counts."""
    stage.supersede("FROM doubles", are_deals=True)
    for run_id, revisions in stage.ask("SELECT run_id, list(revision) FROM heirs WHERE NOT is_copy GROUP BY run_id"):
        if superseded := ledger.superseded.get(f"{number_of(run_id)} None"):
            superseded.revisions = sorted({*superseded.revisions} - {*revisions})
            ledger.superseded.put(superseded)
            ledger.change_import(superseded.source)
    for (run_id,) in stage.ask("SELECT run_id FROM heirs WHERE is_copy UNION SELECT run_id FROM doubles"):
        if source := ledger.imports.get(number_of(run_id)):
            heirs = f"SELECT revision FROM heirs WHERE is_copy AND run_id = {literal(run_id)}"
            stage.add("logged", f"FROM {{copies}} WHERE revision IN ({heirs})")
            stage.labels = {each.id for each in ledger.rule_sets.where()}
            stage.commit(ledger, source)
            ledger.save_import(source)


def _take_from_evenings(stage: Staging, stored: StoredEvenings, gone: list[Import]) -> Counter[str]:
    ledger, numbers = stored.ledger, {each.id for each in gone}
    own = set[int]().union(*(each.evenings for each in gone))
    with_cards = {number for (number,) in ledger.evenings.select("id", "has_cards")}
    evenings = sheet_pages.with_their_pages(stored, list(filter(None, map(stored.get, sorted(own | with_cards)))))
    linked = [deal for each in evenings for deal in (*each.cards.values(), *each.beside)]
    left = f"FROM ({_DEALS_LEFT}) WHERE deal_id IN (SELECT unnest(?::BIGINT[]))"
    remaining = {deal for (deal,) in stage.ask(f"SELECT deal_id {left}", [linked])} if linked else set()
    before, theirs, in_logs, changed = own_deals(evenings), set[int](), set[int](), list[Evening]()
    for evening in evenings:
        loses_cards = not remaining.issuperset((*evening.cards.values(), *evening.beside))
        if evening.id in own or evening.doubted or evening.pages or loses_cards:
            changed.append(evening)
        evening.cards = {row: deal for row, deal in evening.cards.items() if deal in remaining}
        evening.replaced_by -= numbers
        for version in evening.versions:
            if any(each.id in numbers for each in version.sources):
                theirs |= version.deal_ids
                in_logs |= {evening.cards[row] for row in version.deal_ids & evening.cards.keys()}
                version.sources = [each for each in version.sources if each.id not in numbers]
        evening.versions = [each for each in evening.versions if each.sources]
    sheet_pages.settle(stored, changed)
    if changed and ledger.has_logs():
        CardLinks(stored, stage.ask, _DEALS_LEFT).link(changed)
    for evening in changed:
        ledger.change_page(evening.page)
        ledger.evenings.put(evening) if evening.versions else ledger.evenings.delete("id = ?", evening.id)
    after = own_deals(evenings)
    kept = in_logs | theirs & before & after
    return Counter(removed=len(before - after), kept=len(kept), restored=len(after - before))


def _erase(folder: DataFolder, ledger: Ledger, source: Import) -> None:
    """Delete an import's data and mark it forgotten. Its name, checksum, settings and counts stay."""
    source.counts["held"] = sum(
        each.rows for each in ledger.questions.where("closed_by IS NULL AND source = ?", source.id)
    )
    for batch in ledger.batches.where("source = ?", source.id):
        discard_batch(folder, ledger, batch.id)
    for table in "records", "superseded", "questions", "layouts", "scores":
        ledger.connection.execute(f"DELETE FROM {table} WHERE source = ?", [source.id])
    for (earlier,) in ledger.superseded.select("source", '"by" = ?', source.id):
        ledger.change_import(earlier)
    ledger.superseded.delete('"by" = ?', source.id)
    for question in ledger.questions.where("closed_by = ?", source.id):
        question.closed_by = None
        ledger.questions.put(question)
        ledger.change_import(question.source)
    source.is_forgotten, source.notes, source.records, source.first_day, source.last_day = True, [], 0, None, None
    source.evenings, source.questions = set(), set()
    ledger.save_import(source)


def _erase_reviews(stage: Staging, ledger: Ledger) -> None:
    """Replace each batch that has reviews of the forgotten deals with a copy without them."""
    folder = stage.folder
    for batch in (each for each in take_inventory(folder).batches if each.kind == REVIEW):
        if stage.sql.execute(
            f"FROM {read_batches('reviews', [batch])} SEMI JOIN gone USING (run_id) LIMIT 1"
        ).fetchall():
            check_batch(batch, thorough=True)  # or damage would be sealed in as sound
            path = store.fresh_stage(folder, REVIEW)
            for kind in batch.contents:
                rows = f"FROM {read_batches(kind, [batch])} ANTI JOIN gone USING (run_id)"
                stage.sql.execute(f"COPY ({rows}) TO {literal(path / f'{kind}.parquet')} (COMPRESSION zstd)")
            add_batch(folder, ledger, REVIEW, path, batch.manifest)
            discard_batch(folder, ledger, batch.name)


def copies_left(folder: DataFolder, runs: Sequence[str]) -> list[Message]:
    """Where the data folder may still have the records of these runs. Those copies are the user's to delete."""
    with reading(folder) as ledger:
        gone = [source for run_id in runs if (source := ledger.imports.get(number_of(run_id)))]
    names, since = {each.file for each in gone}, min((each.started for each in gone), default=inf)
    backups = (path for path in kept_before_restores(folder) if path.stat().st_mtime >= since - 2)
    return [
        *(tell("advice.in_inbox", file=name) for name in map(file_name, files_in(folder.inbox)) if name in names),
        *(tell("advice.in_backup", file=path.relative_to(folder.root).as_posix()) for path in backups),
    ]
