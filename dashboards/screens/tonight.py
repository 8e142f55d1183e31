"""Links to the score pad, which is a light page of its own."""

from dashboards.components import context
from dashboards.components.text import link, section
from dashboards.components.words import say
from pipelines.club.scores import scores
from ulti_core.text.languages import language

context.draw_title()
link(say("tonight.open"), f"pad?lang={language()}")
if playing := scores(context.current().warehouse.folder):
    section("tonight.playing")
    for score in playing.values():
        link(score.label, f"pad/{score.id}?lang={language()}")
