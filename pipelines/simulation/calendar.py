"""Track which nightly runs are due. A night is a local date, so a change of the clocks cannot skip or repeat one."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from pipelines.lake import failures
from pipelines.lake.disk import write_whole
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import Nightly
from pipelines.lake.words import tell


def latest_night(nightly: Nightly, now: datetime) -> date:
    """The latest night whose start time has passed."""
    today = now.astimezone(nightly.zone).date()
    # A start time that the clocks skip falls just after the change; one that they repeat counts the first time.
    start = datetime.combine(today, time(nightly.hour, nightly.minute), nightly.zone)
    return today if start.astimezone(UTC) <= now else today - timedelta(1)


def switch_on(folder: DataFolder, nightly: Nightly, now: datetime) -> date:
    """Return the first night that is due. On the first call, record the coming night as that one."""
    if (first := first_night(folder)) is None:
        first = latest_night(nightly, now) + timedelta(1)
        folder.lake.mkdir(parents=True, exist_ok=True)
        write_whole(folder.first_night, first.isoformat())
    return first


def first_night(folder: DataFolder) -> date | None:
    return date.fromisoformat(folder.first_night.read_text().strip()) if folder.first_night.exists() else None


def finished_nights(folder: DataFolder) -> set[date]:
    return {date.fromisoformat(path.name) for path in folder.nights.glob("????-??-??")}


def missed_nights(folder: DataFolder, nightly: Nightly, now: datetime) -> list[date]:
    """The unfinished nights among the latest and the `catch_up` before it, oldest first. None precede `switch_on`."""
    first, latest, finished = first_night(folder), latest_night(nightly, now), finished_nights(folder)
    nights = (latest - timedelta(back) for back in range(nightly.catch_up, -1, -1))
    return [night for night in nights if first and night >= first and night not in finished]


def work_of(night: date, step: str = "") -> str:
    """The name under which a failure of a step, or of the whole night, is recorded."""
    return tell("work.night_step" if step else "work.night", day=night, step=step)


def _mark(folder: DataFolder, night: date, step: str) -> Path:
    return folder.nights / f"{night}.{step}"


def mark_step(folder: DataFolder, night: date, step: str, all_steps: Sequence[str]) -> None:
    """Record that a step has run. Once all have, replace their marker files with one for the finished night."""
    folder.nights.mkdir(exist_ok=True)
    _mark(folder, night, step).touch()
    if all(_mark(folder, night, each).exists() for each in all_steps):
        (folder.nights / night.isoformat()).touch()
        unmark_steps(folder, night, all_steps)
        failures.clear(folder, work_of(night))


def unmark_steps(folder: DataFolder, night: date, steps: Sequence[str]) -> None:
    for step in steps:
        _mark(folder, night, step).unlink(missing_ok=True)
