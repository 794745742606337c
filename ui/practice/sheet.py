"""A student's id and typed answers. They outlive a visit to another page, but no link or file holds them."""

from dataclasses import dataclass, field
from fractions import Fraction

import streamlit as st

from core import InputError
from core.practice import Challenge, Exercise, Marking, challenge_for, plain_id, problem_for, read_answer
from ui.session import remember

from .settings import CHALLENGE


@dataclass
class AnswerSheet:
    student: str = ""
    # What was typed, by topic and the question's place in it.
    typed: dict[tuple[str, int], str] = field(default_factory=dict)

    def sign(self, student: str) -> None:
        """Other numbers make the old answers meaningless."""
        if plain_id(student) != plain_id(self.student):
            self.typed.clear()
        self.student = student

    def problem(self, topic: str) -> Exercise:
        return remember(f"practice {topic}", self.student, lambda: problem_for(self.student, topic))

    def challenge(self) -> Challenge:
        return remember("practice challenge", self.student, lambda: challenge_for(self.student))

    def text(self, topic: str, index: int = 0) -> str:
        return self.typed.get((topic, index), "")

    def number(self, topic: str, index: int = 0) -> Fraction | None:
        try:
            return read_answer(self.text(topic, index))
        except InputError:
            return None

    def verdict(self, topic: str, index: int = 0) -> Marking | None:
        """None while the box is empty."""
        if not self.text(topic, index).strip():
            return None
        try:
            given = read_answer(self.text(topic, index))
            if topic == CHALLENGE:
                return self.challenge().attempt(given).verdict
            return self.problem(topic).questions[index].judge(given)
        except InputError as error:
            return Marking(False, error.message)

    def has_solved(self, topic: str) -> bool:
        if not self.text(topic):
            return False
        boxes = 1 if topic == CHALLENGE else len(self.problem(topic).questions)
        verdicts = [self.verdict(topic, index) for index in range(boxes)]
        return all(verdict and verdict.right for verdict in verdicts)


def current_sheet() -> AnswerSheet:
    sheet: AnswerSheet = st.session_state.setdefault("practice sheet", AnswerSheet())
    return sheet
