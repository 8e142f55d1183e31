"""Keep tonight's score: say what was bid and how it ended, and the points are worked out."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

import streamlit as st
from msgspec.structs import replace

from dashboards.components import address
from dashboards.components.tables import draw_rows
from dashboards.components.text import note, notice
from dashboards.components.words import say
from dashboards.records import actions
from dashboards.records.deal_form import draw_deal_form
from dashboards.records.stakes import stake_input
from dashboards.records.verdicts import draw_standings, named_scores
from pipelines.club import scores
from pipelines.club.preview import Tally
from pipelines.club.scores import Action, Score
from pipelines.figures.words import term
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings
from pipelines.statistics.snapshot import Snapshot
from ulti_core.records import LOGS, limits
from ulti_core.records.model import Verdict
from ulti_core.records.sheets import TypedEvening, TypedRow, judge_typed
from ulti_core.rules import RuleLibrary
from ulti_core.text.languages import spoken
from ulti_core.text.words import tidy_name

_NEW = "new"
_MEMBERS = "SELECT player FROM {league} WHERE population = $logs GROUP BY player ORDER BY player COLLATE hu"


def draw_tonight(warehouse: Snapshot) -> None:
    """The table that the address names stays on the screen, whatever has become of it."""
    folder, asked = warehouse.folder, address.asked("score")
    tables: dict[str, Score | None] = {**scores.scores(folder)}
    usual = next(iter(tables)) if len(tables) == 1 else _NEW
    if asked not in ("", _NEW, *tables):
        tables[asked] = scores.find(folder, asked)
    labels = {table: spoken(score.label) if score else "?" for table, score in tables.items()}
    labels[_NEW] = say("tonight.new")
    table = address.choice("score", say("tonight.table"), list(labels), usual, labels.__getitem__, lasting=True)
    if table == _NEW:
        _draw_start(warehouse)
        _draw_discarded(folder)
    elif (score := tables[table]) and score.status == "open":
        _draw_evening(folder, score)
    else:
        notice(say(f"tonight.is_{score.status if score else 'gone'}"))
        with st.container(horizontal=True):
            st.button(say("tonight.new"), on_click=_go_to, args=(_NEW,))
            if score and score.status == "discarded":
                _offer("bring_back", folder, score, scores.bring_back)


def _go_to(table: str) -> None:
    address.remember("score", table)


def _offer(
    verb: str,
    folder: DataFolder,
    score: Score,
    change: Callable[[DataFolder, Action], actions.Outcome],
    deal: int | None = None,
    **extra: Any,
) -> None:
    def work(action_id: str) -> actions.Outcome:
        return change(folder, Action(action_id, score.id, score.version))

    actions.button(say(f"tonight.{verb}"), (score.id, deal), score.version, work, **extra)


def _draw_start(warehouse: Snapshot) -> None:
    folder, library, settings = warehouse.folder, RuleLibrary(warehouse.folder.rules), load_settings(warehouse.folder)
    typed = st.multiselect(
        say("tonight.players"), warehouse.frame(_MEMBERS, logs=LOGS)["player"].to_list(), max_selections=8,
        accept_new_options=True, placeholder=say("tonight.players_hint"), key="tonight_players",
    )  # fmt: skip
    players = [name[: limits.NAME_LENGTH] for name in map(tidy_name, typed) if name]
    names, usual = library.names(), settings.inbox.rules
    with st.container(horizontal=True, vertical_alignment="bottom"):
        day = st.date_input(say("columns.day"), datetime.now(settings.zone).date(), format="YYYY-MM-DD", width=150)
        rules = st.selectbox(say("common.rules"), names, names.index(usual) if usual in names else 0, width=190)
        stake = stake_input(say("data.point_worth"), "tonight stake", width=170)

    def begin(table: str) -> None:
        scores.begin(folder, table, library.named(rules), TypedEvening(players, day.isoformat(), stake=stake))

    is_table = 3 <= len(set(map(str.lower, players))) == len(players)
    actions.button(say("tonight.begin"), _NEW, None, begin, _go_to, type="primary", disabled=not is_table)


def _draw_discarded(folder: DataFolder) -> None:
    if discarded := scores.scores(folder, "discarded"):
        with st.expander(say("tonight.discarded")):
            for score in reversed(discarded.values()):
                with st.container(horizontal=True, vertical_alignment="center"):
                    note(say("data.evening", evening=spoken(score.label), deals=len(score.deals)))
                    _offer("bring_back", folder, score, scores.bring_back, then=partial(_show, score))


def _show(score: Score, _: str) -> None:
    _go_to(score.id)


def _draw_evening(folder: DataFolder, score: Score) -> None:
    evening, rules, tally = score.evening, score.rules, Tally()
    # Any new deal clears the form, since one that another screen has added is most likely the one being typed here.
    added = len(score.heading.rows)
    form, known = f"{score.id} {added}", st.session_state.setdefault(f"deals known {score.id}", added)

    def judge(rows: list[TypedRow]) -> list[Verdict]:
        return judge_typed(replace(evening, rows=rows), rules)

    verdicts = judge(score.heading.rows)
    tally.add(verdicts[number] for number in score.deals)
    with st.container():  # so that the form keeps its place when the first standings come
        draw_standings(tally)
    with st.container(border=True):
        with st.container():
            if added > known:
                notice(say("tonight.added_elsewhere", number=added, scores=named_scores(verdicts[-1])))
        row = draw_deal_form(evening, rules, judge, form)
        verdict = judge([row])[0] if row else None
        is_right = verdict is not None and verdict.status == "ok"
        if row and not is_right and (excess := sum(int(each or 0) for each in row.points)):
            notice(say("tonight.unbalanced", excess=excess), warning=True)
        elif verdict:
            notice(named_scores(verdict) if is_right else spoken(verdict.message or ""), not is_right)
        _offer(
            "add", folder, score, partial(scores.add_deal, row=row or TypedRow()), type="primary",
            then=lambda _: st.session_state.update({f"deals known {score.id}": added + 1}), is_ready=is_right,
            disabled=not (is_right or st.session_state.get(f"{form} by hand")),  # typed points arrive with the click
        )  # fmt: skip
    _draw_deals(score, verdicts)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _offer("finish", folder, score, scores.finish, disabled=not score.deals)
        with st.popover(say("tonight.remove"), disabled=not score.deals):
            _draw_removal(folder, score, verdicts)
        with st.popover(say("tonight.discard")):
            note(say("tonight.discard_note", days=scores.DAYS_KEPT))
            _offer("discard_it", folder, score, scores.discard)
    for number in sorted(score.removed):
        with st.container(horizontal=True, vertical_alignment="center"):
            note(say("tonight.removed", number=number + 1, scores=named_scores(verdicts[number])))
            _offer("bring_back_deal", folder, score, partial(scores.bring_back_deal, number=number), number)


def _draw_removal(folder: DataFolder, score: Score, verdicts: list[Verdict]) -> None:
    """No deal is chosen beforehand, or a slow double tap would remove two."""
    labels = {number: f"{number + 1}. {named_scores(verdicts[number])}" for number in reversed(score.deals)}
    number = st.selectbox(
        say("columns.deal"), list(labels), None, labels.__getitem__, f"remove {score.id} {sorted(score.removed)}",
        placeholder=say("common.choose"), width=300,
    )  # fmt: skip
    _offer("remove_it", folder, score, partial(scores.remove_deal, number=number or 0), number, disabled=number is None)


def _draw_deals(score: Score, verdicts: list[Verdict]) -> None:
    """A deal keeps its number when an earlier one is removed."""
    rows = [
        {
            "deal": number + 1,
            "scores": named_scores(verdicts[number]),
            "declarer_name": row.fields.get("declarer"),
            "what": "; ".join(
                f"{say(f'tonight.{name}')}: {term(text)}" if name != "contract" else term(text)
                for name, text in row.fields.items()
                if text and name not in ("declarer", "sitter")
            ),
        }
        for number, row in score.deals.items()
    ]
    with st.container(key="deals"):
        draw_rows(rows[::-1], ("deal", "scores", "declarer_name", "what"))
