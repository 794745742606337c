"""What a file leaves open, such as whether 1,234 is a thousand or about one."""

from dataclasses import dataclass

from ..messages import InputError, Message


@dataclass(frozen=True)
class Question:
    """Settle it with `read_table(data, answers={question.key: option})`."""

    key: str
    prompt: Message
    options: dict[str, Message]
    answer: str | None  # the user's, or the one that the rest of the file points to; None while it is open


class AmbiguityError(InputError):
    """A column cannot be used until its question is answered."""

    def __init__(self, question: Question) -> None:
        super().__init__("{question}", question=question.prompt)
        self.message = question.prompt
        self.question = question
