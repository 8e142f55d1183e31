import json
import os
import shutil
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from pipelines import cli
from pipelines.lake.folder import DataFolder
from pipelines.statistics.database import prepare
from pipelines.statistics.sql_command import run_query
from tests.helpers import CASES

os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def cases():
    if not CASES.is_dir():
        pytest.skip("the outside cases are not beside this checkout")
    return CASES


@pytest.fixture(scope="session")
def empty_folder(tmp_path_factory):
    return prepare(DataFolder(tmp_path_factory.mktemp("empty")))


@pytest.fixture
def folder(tmp_path, monkeypatch, empty_folder):
    """A data folder, named by ULTI_DATA. Its name is one that SQL and wildcards could trip on."""
    root = tmp_path / "Örs's [data]"
    shutil.copytree(empty_folder.root, root)
    monkeypatch.setenv("ULTI_DATA", str(root))
    return prepare(DataFolder(root))


@pytest.fixture
def sql(folder):
    def rows(query):
        with run_query(folder, query) as result:
            return result.fetchall()

    return rows


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def ulti(folder, monkeypatch, capsys):
    """Run the command line in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ulti", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return Done(ended.value.code or 0, *capsys.readouterr())

    return run
