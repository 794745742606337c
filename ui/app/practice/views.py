"""A problem on the page: its picture on the left; its task, answer boxes and worked solution on the right."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import streamlit as st

from core import Message
from core.practice import DIGITS, Point, Step
from core.practice.answers import written
from ui.app import controls, navigation, player, session
from ui.experiment import PAGES
from ui.player import Scene
from ui.scenes.answer_sheet import AnswerSheet
from ui.scenes.practice import sheet_scene
from ui.settings.practice import CHALLENGE, NAMES, TOPIC
from ui.translation import tr, tr_markdown

from .elsewhere import Destination, challenge_destination, destination


def current_sheet() -> AnswerSheet:
    sheet: AnswerSheet = st.session_state.setdefault("practice sheet", AnswerSheet())
    return sheet


def choose(sheet: AnswerSheet) -> str:
    """Draws the id box and the list of problems, and returns the chosen topic."""
    st.text_input(
        tr("Your name or student number"),
        placeholder=tr("for your own numbers"),
        autocomplete="off",
        width=220,
        **controls.bound("student", sheet.student, sheet.sign),
    )
    names = {topic: tr(name) + " ✓" * sheet.has_solved(topic) for topic, name in NAMES.items()}
    return controls.segments(TOPIC, tr("Problem"), names)


def show_problem(sheet: AnswerSheet, topic: str) -> None:
    problem = sheet.problem(topic)
    with _beside(sheet_scene(sheet, topic)):
        _task(problem.task, problem.points)
        for index, question in enumerate(problem.questions):
            _answer_box(sheet, topic, index, question.label)
        st.caption(
            tr(
                "Type a fraction, or a decimal right to {digits} significant digits, and press Enter.",
                digits=DIGITS,
            )
        )
        _solution(topic, problem.working, lambda: destination(topic, problem))


def show_challenge(sheet: AnswerSheet) -> None:
    challenge = sheet.challenge()
    with _beside(sheet_scene(sheet, CHALLENGE)):
        _task(challenge.task, challenge.points)
        _answer_box(sheet, CHALLENGE, 0, Message("rate"))
        st.caption(
            tr("You are there once the loss is above its minimum by under a millionth of y's variance.")
        )
        _solution(CHALLENGE, challenge.working, lambda: challenge_destination(challenge))


def _beside(scene: Scene) -> Any:
    """Draws the picture, and returns the column beside it."""
    work, picture = st.columns([1.1, 1], gap="large")
    with picture:
        player.show(scene, "practice")
    return work.container(key="worksheet")


def _task(task: Message, points: Sequence[Point]) -> None:
    st.markdown(tr_markdown(task))
    if points:
        controls.table(["x", *(written(x) for x, _ in points)], [["y", *(written(y) for _, y in points)]])


def _answer_box(sheet: AnswerSheet, topic: str, index: int, label: str | Message) -> None:
    def keep(text: str) -> None:
        sheet.typed[topic, index] = text

    name, verdict = tr(label) if isinstance(label, Message) else label, sheet.verdict(topic, index)
    with st.container(horizontal=True, vertical_alignment="center", key=f"answer-{index}"):
        binding = controls.bound(f"answer-{topic}-{index}", sheet.text(topic, index), keep)
        st.text_input(name, autocomplete="off", width=220, **binding)
        tone = "empty" if verdict is None else "right" if verdict.right else "wrong"
        words = escape(tr(verdict.message)) if verdict else ""
        st.html(f'<div class="dl-verdict dl-{tone}" role="status">{words}</div>')


def _solution(topic: str, working: Sequence[Step], where: Callable[[], Destination]) -> None:
    if not (fold := controls.fold(tr("Worked solution"), f"solution-{topic}")).open:
        return
    with fold:
        for step in working:
            lines = "".join(f"<div>{escape(line)}</div>" for line in step.lines)
            st.html(f'<div class="dl-working"><p>{escape(tr(step.words))}</p>{lines}</div>')
        page, values = where()
        if st.button(
            tr("See these numbers on the {page} page", page=PAGES[page]),
            icon=":material/arrow_forward:",
            key="elsewhere",
        ):
            session.apply_preset(values)
            navigation.go_to(page)
