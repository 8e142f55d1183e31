"""Bring logs in, correct an evening, see what became of them, and back it all up."""

import streamlit as st

from dashboards.components import address, context
from dashboards.components.banners import draw_missed_nights
from dashboards.components.words import say
from dashboards.records import actions, backups, history
from dashboards.records.grid import draw_grid
from dashboards.records.held import draw_questions
from dashboards.records.upload import draw_upload

context.draw_title()
warehouse = context.current().warehouse
draw_missed_nights(warehouse.folder)
task = address.switch(
    "task", say("data.task"), ["files", "correct", "backup"],
    lambda each: say(f"data.task_{each}"), label_visibility="collapsed",
)  # fmt: skip
actions.draw_outcomes()
if task == "backup":
    backups.draw_backup(warehouse.folder)
    backups.draw_restore(warehouse.folder)
elif task == "correct":
    draw_questions(warehouse.folder)
    draw_grid(warehouse.folder)
else:
    with st.container():  # so that the upload box keeps its place, and a file on its way, when a question goes
        draw_questions(warehouse.folder)
    draw_upload(warehouse.folder)
    history.draw_inbox(warehouse)
    history.draw_imports(warehouse)
    history.draw_quality(warehouse)
    history.draw_other_runs(warehouse)
