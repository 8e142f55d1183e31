"""A file of many chunks: on every core, and after a kill."""

import shutil
import subprocess
import sys
from itertools import count

import psutil
import pytest

from pipelines.imports import load_file
from pipelines.imports.chunks import ChunkReader
from pipelines.imports.forget import forget
from pipelines.imports.ingest import ingest
from pipelines.imports.process_pool import map_on_processes
from pipelines.lake.folder import DataFolder
from pipelines.statistics.files import published
from pipelines.statistics.queries import asker
from tests.helpers import ROOT, dated, sweep, wait_until, write_records
from ulti_core.child import Child
from ulti_core.records import verify
from ulti_core.records.verify import Verifier
from ulti_core.text.languages import in_language

CHUNK, CHUNKS = 10, 8
DEAR = {"extends": "rablo", "values": {"parti": 3}}
KINDS = [
    sweep(),
    sweep(scores=[2, -1, -1]),
    sweep(play="LA L8 A7"),
    sweep(rules="basic"),
    sweep(rules="rablo", house_rules=DEAR),
    sweep(auction=7),
    sweep(match="Friday"),
]


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.setattr(verify, "CHUNK_RECORDS", CHUNK)
    records = (dated(KINDS[number % len(KINDS)], id=number) for number in range(CHUNK * CHUNKS))
    return write_records(tmp_path / "log.jsonl", *records)


@pytest.fixture
def judged_here(monkeypatch):
    """The first position of each chunk that this process judges."""
    firsts, rows_of = [], ChunkReader.rows_of

    def noted(reader, task, judged):
        firsts.append(task.first)
        return rows_of(reader, task, judged)

    monkeypatch.setattr(ChunkReader, "rows_of", noted)
    return firsts


def imported(folder, log, verifier=None):
    """All that an import says and stores."""
    heard = []
    (run,) = ingest(folder, [log], verifier or Verifier(), heard.append).runs
    faults = [
        (fault.status, fault.message, in_language(fault.message, "hu")) for each in heard for fault in each.faults
    ]
    with asker(published(folder)) as ask:
        return (
            (run.counts, run.notes),
            faults,
            [ask(f"FROM {{{kind}}} ORDER BY position") for kind in ("logged", "rejects_files")],
        )


def twin_of(folder, tmp_path):
    return DataFolder(shutil.copytree(folder.root, tmp_path / "twin"))


def interrupt(folder, log, after):
    chunks = count(1)

    def listener(_):
        if next(chunks) == after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ingest(folder, [log], Verifier(), listener)
    assert left_by(folder)


def left_by(folder):
    return [path for path in folder.staging.rglob("*") if path.is_file()]


def test_processes_change_nothing(folder, log, tmp_path, monkeypatch, judged_here):
    monkeypatch.setattr(load_file, "all_cores", lambda: 1)
    alone, has_answer = imported(twin_of(folder, tmp_path), log), Child.has_answer
    assert alone[0][1]
    assert len(judged_here) == CHUNKS
    judged_here.clear()
    monkeypatch.setattr(Child, "has_answer", lambda child, _=0: has_answer(child, 60))  # so that it is ready in time
    monkeypatch.setattr(load_file, "all_cores", lambda: 2)
    assert imported(folder, log) == alone
    assert len(judged_here) < CHUNKS


def test_an_import_that_is_run_again_after_a_kill_stores_the_same(folder, log, tmp_path):
    unbroken = imported(twin_of(folder, tmp_path), log)
    interrupt(folder, log, after=5)
    assert imported(folder, log) == unbroken
    assert not left_by(folder)


def test_forgetting_erases_what_a_killed_import_left(folder, log, tmp_path):
    ingest(folder, [write_records(tmp_path / "one.jsonl", sweep())], Verifier())
    interrupt(folder, log, after=2)
    forget(folder, ["one.jsonl"])
    assert not left_by(folder)


def test_the_work_of_a_process_that_dies_is_done_by_the_caller(monkeypatch):
    def tasks():
        yield 0
        (child,) = [each for each in psutil.Process().children() if "builtins" in each.cmdline()]
        child.suspend()
        yield from range(-10, -8)
        child.kill()
        yield from range(-8, 0)

    def ready_at_first(child, seconds=0):
        return has_answer(child, next(waits, seconds))

    has_answer, waits = Child.has_answer, iter([60, 60, 60])
    monkeypatch.setattr(Child, "has_answer", ready_at_first)
    assert list(map_on_processes(abs, tasks(), 2, lambda _: True))[1:] == [(task, -task) for task in range(-10, 0)]


def test_no_process_outlives_a_killed_script_that_has_no_main_guard(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import time\n"
        "from ulti_core.child import Child\n"
        "child = Child()\n"
        "child.send(time.sleep, 600)\n"
        "time.sleep(1)\n"
        "print('busy', flush=True)\n"
        "child.receive()\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, cwd=ROOT) as parent:
        assert parent.stdout.readline() == b"busy\n"
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(children) == 1
    wait_until(lambda: not any(map(is_alive, children)), seconds=20)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
