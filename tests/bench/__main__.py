import typer

from tests.bench import habits, pages, scale, speed, strength

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (
    *(speed.selfplay, speed.ingest, speed.solver, speed.startup),
    *(strength.duel, strength.perfect, strength.bidding, strength.losses, strength.calibration),
    habits.habits,
    *(scale.scale, scale.years, pages.dashboard, pages.screenshots),
):
    app.command()(command)
app()
