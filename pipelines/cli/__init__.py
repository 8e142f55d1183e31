"""The `ulti` command. Each command imports what it needs when it runs, so that help comes at once."""

import gc
import io
import os
import sys

import typer

from pipelines.cli import analysis, bots, club, compare, logs, serve, sharing, studies, upkeep, warehouse
from pipelines.cli.output import COULD_NOT_RUN, choose_csv, choose_language, note
from pipelines.lake.disk import is_full_disk
from pipelines.lake.words import tell
from ulti_core.errors import UltiError
from ulti_core.garbage import rare_garbage_collection
from ulti_core.text.languages import spoken

_INTERRUPTED = 130

app = typer.Typer(
    help="Verified logs, bot self-play and statistics for Ulti. ULTI_DATA names the data folder (default ./data).",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for group in (serve, sharing, logs, club, bots, compare, analysis, studies, warehouse, upkeep):
    app.add_typer(group.app)


def run() -> None:
    """As a process of its own, which is mostly short, and spent on loading modules."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we use none, and each spins for a while after numpy loads
    try:
        with rare_garbage_collection():
            main()
    finally:
        gc.freeze()  # or all would be collected, several times, on the way out


def _is_interruption(error: BaseException | None) -> bool:
    """Compiled code and DuckDB wrap a Ctrl-C in errors of their own."""
    return isinstance(error, KeyboardInterrupt) or bool(
        error and _is_interruption(error.__cause__ or error.__context__)
    )


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding == "ascii":  # which has no Hungarian names
        sys.stdout.reconfigure(encoding="utf-8")
    choose_language(None)
    choose_csv(False)
    try:
        app(logs.with_bare_force_rules(sys.argv[1:]), prog_name="ulti")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if _is_interruption(error):
            sys.exit(_INTERRUPTED)
        if is_full_disk(error):
            error = UltiError(tell("upkeep.full_disk"))
        from_database = type(error).__module__.lstrip("_").startswith("duckdb")
        if not isinstance(error, UltiError | OSError) and not from_database:
            raise
        for line in spoken(error.message if isinstance(error, UltiError) else str(error)).splitlines():
            note(line)
        if from_database and ".parquet" in str(error) and "batches" in str(error):
            note("A stored file may be damaged. Run `ulti doctor`.")
        sys.exit(COULD_NOT_RUN)
