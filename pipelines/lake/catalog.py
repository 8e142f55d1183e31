"""lake/catalog.tsv: a summary of the manifests, in one file that SQL can read.

The views in ulti.duckdb find files by pattern, and check them against it. It also lists the batches, so that we notice
one that vanishes together with its manifest. A line is one of:

    batch       NAME
    damaged     NAME                                if it is gone, or its manifest cannot be read
    KIND        NAME    BYTES                       the batch's files of that kind
    stream      NAME    DEALS   RULES   POPULATION
    written             MILLISECONDS                the last line
"""

import re
import time
from collections.abc import Iterable, Iterator

from pipelines.lake.disk import flush, write_whole
from pipelines.lake.folder import DataFolder
from pipelines.lake.manifests import Batch

_END = "written\t\t"


def listing(batches: Iterable[Batch], damaged: Iterable[str]) -> str:
    lines = [*(line for batch in batches for line in _lines(batch)), *(("damaged", name) for name in sorted(damaged))]
    return "".join("\t".join(map(str, line)) + "\n" for line in lines)


def _lines(batch: Batch) -> Iterator[tuple[object, ...]]:
    yield "batch", batch.name
    for kind, names in batch.contents.items():
        yield kind, batch.name, sum(batch.manifest.files[name].size for name in names)
    for each in batch.manifest.streams:
        labels = (re.sub(r"[\t\n]", " ", label) for label in (each.rules, each.population))
        yield "stream", batch.name, each.stop - each.start, *labels


def read(folder: DataFolder) -> str | None:
    """The listing that was last written, or None if the file is missing or incomplete."""
    try:
        text, _, moment = folder.catalog.read_bytes().decode().rpartition(_END)
    except (FileNotFoundError, UnicodeError):
        return None
    return text if moment.isdecimal() else None


def write(folder: DataFolder, text: str) -> None:
    write_whole(folder.catalog, f"{text}{_END}{time.time_ns() // 10**6}".encode())
    flush(folder.lake)


def batches_in(text: str) -> set[str]:
    return set(re.findall(r"^(?:batch|damaged)\t(.*)$", text, re.MULTILINE))
