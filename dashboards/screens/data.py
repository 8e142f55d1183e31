"""Bring logs in, keep tonight's score, correct an evening, and see what became of them."""

from dashboards.components import address, context
from dashboards.components.text import title
from dashboards.components.words import say
from dashboards.records import history
from dashboards.records.grid import draw_grid
from dashboards.records.held import draw_questions
from dashboards.records.outcome import draw_outcome
from dashboards.records.tonight import draw_tonight
from dashboards.records.upload import draw_upload

title("data")
warehouse = context.current().warehouse
context.draw_missed_nights()
task = address.switch(
    "task", say("data.task"), ["files", "tonight", "correct"], lambda each: say(f"data.task_{each}"),
    label_visibility="collapsed",
)  # fmt: skip
draw_outcome()
if task != "tonight":
    draw_questions(warehouse)
if task == "tonight":
    draw_tonight(warehouse)
elif task == "correct":
    draw_grid(warehouse)
else:
    draw_upload(warehouse.folder)
    history.draw_inbox(warehouse)
    history.draw_imports(warehouse)
    history.draw_quality(warehouse)
    history.draw_other_runs(warehouse)
