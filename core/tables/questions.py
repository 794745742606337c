"""What a file leaves open, such as whether 1,234 is a thousand or about one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..common.messages import InputError, Message
from .cells import Cells, Mask, shorten


@dataclass(frozen=True)
class Question:
    """Settle it with `read_table(data, answers={question.key: option})`."""

    key: str
    prompt: Message
    options: dict[str, Message]
    # The user's, or the one that the rest of the file points to; None while it is open.
    answer: str | None = None

    def answered_from(self, answers: Mapping[str, str]) -> "Question":
        return replace(self, answer=answers[self.key]) if answers.get(self.key) in self.options else self


class AmbiguityError(InputError):
    """A column cannot be used until its question is answered."""

    def __init__(self, question: Question) -> None:
        super().__init__("{question}", question=question.prompt)
        self.message = question.prompt
        self.question = question


@dataclass
class Inquiry:
    """The reading of one column: what was asked about it, decided and noted."""

    name: str
    index: int
    cells: Cells
    separator: str | None  # None for a workbook
    answers: Mapping[str, str]
    questions: list[Question] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    # By topic, the option in force, asked about or not. A value typed for the column is read with these.
    conventions: dict[str, str] = field(default_factory=dict)

    def ask(self, topic: str, prompt: Message, likely: str | None, **options: Message) -> str:
        """Note a question, and return the option to read the column with for now."""
        question = Question(f"{topic}:{self.index}", prompt, options, likely).answered_from(self.answers)
        self.questions.append(question)
        self.conventions[topic] = question.answer or next(iter(options))
        return self.conventions[topic]

    def example(self, among: Mask) -> str:
        return shorten(self.cells[int(among.argmax())].as_py())
