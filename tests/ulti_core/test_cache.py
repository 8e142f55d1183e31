"""Compiled code is kept only under a hash of its sources."""

import os
import subprocess
import sys
import time

from tests.helpers import ROOT

PROGRAM = """
from ulti_core.kernel.jit import entry

@entry
def twice(number):
    return 2 * number

print(twice(21))
"""


def run(tmp_path, clone="one", compiles=True, **environment):
    program = tmp_path / clone / "code" / "program.py"
    program.parent.mkdir(parents=True)
    program.write_text(PROGRAM)
    environment = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"} | environment
    done = subprocess.run(
        [sys.executable, program],
        env=environment | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
    )
    assert (done.stdout, b"Compiling" in done.stderr) == (b"42\n", compiles), done.stderr
    return [path.relative_to(tmp_path).parts for path in tmp_path.rglob("*.nbi")]


def test_the_chosen_folder_is_used_and_only_our_unused_versions_are_cleared_from_it(tmp_path):
    ours = tmp_path / "chosen" / "ulti-analytics"
    old, recent, other = ours / ("a" * 16), ours / ("b" * 16), ours / "notes"
    for folder, days in (old, 30), (recent, 3), (other, 30):
        folder.mkdir(parents=True)
        os.utime(folder, (time.time() - days * 86400,) * 2)
    ((chosen, name, version, *_),) = run(tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "chosen"))
    assert (chosen, name, len(version)) == ("chosen", "ulti-analytics", 16)
    assert [each.exists() for each in (old, recent, other)] == [False, True, True]
    run(tmp_path, "another", compiles=False, NUMBA_CACHE_DIR=str(tmp_path / "chosen"))


def test_with_no_place_to_write_nothing_is_kept_elsewhere(tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "ulti-analytics").write_text("a file, where the folder should be")
    assert run(tmp_path, XDG_CACHE_HOME=str(tmp_path / "cache")) == []
