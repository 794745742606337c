"""Problems to work by hand, with each student's own numbers and answers in exact fractions."""

from .answers import DIGITS, read_answer
from .challenge import Attempt, Challenge, challenge_for
from .draws import LONGEST_ID, plain_id
from .problems import Point, Problem, Question, Step, Verdict
from .topics import TOPICS, problem_for

__all__ = [
    "DIGITS",
    "LONGEST_ID",
    "TOPICS",
    "Attempt",
    "Challenge",
    "Point",
    "Problem",
    "Question",
    "Step",
    "Verdict",
    "challenge_for",
    "plain_id",
    "problem_for",
    "read_answer",
]
