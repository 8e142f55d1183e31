"""Ways to spoil a run, and a cluster to run it on."""

import subprocess
from contextlib import contextmanager

import pyarrow.parquet as pq


@contextmanager
def started(*command, **options):
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def spoil_a_score(path):
    table = pq.ParquetFile(path).read()
    pq.write_table(table.set_column(table.column_names.index("score_0"), "score_0", table["score_1"]), path)
