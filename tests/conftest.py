import gc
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

NAME = "Örs's [data]"
os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts would compile our modules again
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or every full collection would go through Dagster's, Streamlit's and numba's objects


@pytest.fixture
def cases():
    if not CASES.is_dir():
        pytest.skip("the outside cases are not beside this checkout")
    return CASES


@pytest.fixture(scope="session")
def empty_folder(tmp_path_factory):
    """Made where `folder` puts its copies, whose views then need no pointing there."""
    made = prepare(DataFolder(tmp_path_factory.mktemp("folders") / NAME))
    return DataFolder(made.root.rename(made.root.with_name("empty")))


@pytest.fixture
def folder(tmp_path, monkeypatch, empty_folder):
    """A data folder, named by ULTI_DATA. Its name is one that SQL and wildcards could trip on."""
    shutil.copytree(empty_folder.root, root := empty_folder.root.with_name(NAME))
    monkeypatch.setenv("ULTI_DATA", str(root))
    yield prepare(DataFolder(root))
    if root.exists():
        root.rename(tmp_path / "data as it was left")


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
