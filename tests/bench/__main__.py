import typer

from tests.bench import (
    advice,
    club,
    doors,
    files,
    first_start,
    habits,
    pages,
    practice,
    reviews,
    scale,
    speed,
    strength,
    studies,
    targets,
    teaching,
    thinking,
)

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (
    doors.doors,
    *(club.club_figures, club.club_night),
    *(speed.selfplay, files.files, speed.solver, speed.coach),
    *(strength.perfect, strength.bidding, strength.losses),
    *(advice.openings, advice.follower, advice.calibration, reviews.blunders, reviews.luck, reviews.ranking),
    *(thinking.duel, thinking.strangers, thinking.bad_habits),
    habits.habits,
    *(teaching.reasons, teaching.drills, teaching.levels),
    practice.practice,
    *(first_start.first_start, scale.scale, scale.imports, scale.years, pages.screenshots, pages.pictures),
    *(studies.studies, studies.coverage_of_studies, studies.betli, studies.studies_against_expert),
):
    app.command()(command)
app.command("rates")(targets.print_rates)
app()
