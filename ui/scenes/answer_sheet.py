"""A student's id and typed answers. They outlive a visit to another page, but no link or file holds them."""

from dataclasses import dataclass, field
from fractions import Fraction

from ..engine import InputError, practice
from ..memory import Memory
from ..settings.practice import CHALLENGE


@dataclass
class AnswerSheet:
    student: str = ""
    # What was typed, by topic and the question's place in it.
    typed: dict[tuple[str, int], str] = field(default_factory=dict)
    memory: Memory = field(default_factory=Memory)

    def sign(self, student: str) -> None:
        """Other numbers make the old answers meaningless."""
        if practice.plain_id(student) != practice.plain_id(self.student):
            self.typed.clear()
        self.student = student

    def problem(self, topic: str) -> practice.Exercise:
        return self.memory.remember(topic, self.student, lambda: practice.problem_for(self.student, topic))

    def challenge(self) -> practice.Challenge:
        return self.memory.remember(CHALLENGE, self.student, lambda: practice.challenge_for(self.student))

    def text(self, topic: str, index: int = 0) -> str:
        return self.typed.get((topic, index), "")

    def number(self, topic: str, index: int = 0) -> Fraction | None:
        try:
            return practice.read_answer(self.text(topic, index))
        except InputError:
            return None

    def verdict(self, topic: str, index: int = 0) -> practice.Marking | None:
        """None while the box is empty."""
        if not self.text(topic, index).strip():
            return None
        try:
            given = practice.read_answer(self.text(topic, index))
            if topic == CHALLENGE:
                return self.challenge().attempt(given).verdict
            return self.problem(topic).questions[index].judge(given)
        except InputError as error:
            return practice.Marking(False, error.message)

    def has_solved(self, topic: str) -> bool:
        if not self.text(topic):
            return False
        boxes = 1 if topic == CHALLENGE else len(self.problem(topic).questions)
        verdicts = [self.verdict(topic, index) for index in range(boxes)]
        return all(verdict and verdict.right for verdict in verdicts)
