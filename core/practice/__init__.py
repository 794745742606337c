"""Problems to work by hand, with each student's own numbers and answers in exact fractions."""

from .answers import DIGITS, read_answer
from .challenge import Challenge, RateAttempt, challenge_for
from .draws import LONGEST_ID, plain_id
from .problems import Blank, Exercise, Marking, Point, Step
from .topics import TOPICS, problem_for

__all__ = [
    "DIGITS",
    "LONGEST_ID",
    "TOPICS",
    "Blank",
    "Challenge",
    "Exercise",
    "Marking",
    "Point",
    "RateAttempt",
    "Step",
    "challenge_for",
    "plain_id",
    "problem_for",
    "read_answer",
]
