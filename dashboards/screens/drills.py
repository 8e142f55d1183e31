"""Positions with one best answer, and a player's own mistakes until they are solved."""

from collections.abc import Iterator

import streamlit as st

from dashboards.components import address, context
from dashboards.components.drill_table import DrillTable, solution_of
from dashboards.components.seating import choose_player
from dashboards.components.tables import draw_rows
from dashboards.components.text import method, section, tiles
from dashboards.components.words import say
from pipelines.practice import drills
from pipelines.practice.drills import OWN, Drill
from pipelines.practice.own_mistakes import as_drills, mistakes_of
from ulti_core.analysis.coach.puzzles import THEMES
from ulti_core.analysis.decisions import DECISIONS
from ulti_core.errors import UltiError
from ulti_core.text.languages import number

LISTED = 30


def own_drills() -> Iterator[Drill]:
    """Yield drills from the player's mistakes that are new, and still have a wrong answer when solved afresh."""
    met = drills.learner(folder, player).met
    for drill in (each for each in as_drills(warehouse, mistakes) if each.id not in met):
        try:
            solution = solution_of(drill)
        except UltiError:
            continue
        if not all(map(solution.is_right, solution.options)):
            yield drill


def pick() -> Drill | None:
    themes = [theme] if theme else [OWN, *THEMES]
    return drills.next_drill(folder, player, themes, own_drills() if OWN in themes else ())


def draw_mistakes() -> None:
    section("drills.mistakes", player=whose)
    draw_rows(
        [
            each | {"decision": say(f"decisions.{each['decision']}"), "loss": number(each["loss"], ".1f")}
            for each in mistakes[:LISTED]
        ],
        ("day", "decision", "loss"),
        lambda row: address.link("deals", deal=row["deal_id"], step=row["step"], player=None),
    )


context.draw_title()
warehouse = context.current().warehouse
folder, habit = warehouse.folder, None
with st.container(horizontal=True, vertical_alignment="bottom"):
    player = choose_player()
    theme = address.optional_choice(
        "theme", say("drills.theme"), [OWN, *THEMES], "drills.any", show=lambda each: say(f"themes.{each}"), width=170
    )
    if theme == OWN:
        habit = address.optional_choice(
            "habit", say("columns.decision"), DECISIONS, show=lambda each: say(f"decisions.{each}"), width=220
        )
whose = st.query_params.get("of", player) if theme == OWN else player  # anyone may learn from another's mistakes
of_samples = theme == OWN and "of_samples" in st.query_params
mistakes = mistakes_of(warehouse, whose, habit, of_samples)
with st.spinner(say("common.working")):
    table = DrillTable(folder, (player, theme or "", habit or "", whose, str(of_samples)), pick)
table.draw(say("drills.no_mistakes" if theme == OWN else "drills.none"))
learner = drills.learner(folder, player)
tiles(
    (say(f"drills.{key}"), number(value, ".0f"), "")
    for key, value in (("rating", learner.rating), ("met", len(learner.met)), ("to_repeat", len(learner.cards)))
)
if theme == OWN and mistakes:
    draw_mistakes()
method(say("drills.method"))
