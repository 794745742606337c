"""Problems to work by hand, with each student's own numbers and answers in exact fractions."""

from .answers import DIGITS, read_answer, written
from .challenge import Challenge, RateAttempt, challenge_for
from .draws import LONGEST_ID, plain_id
from .problems import Blank, Exercise, Marking, Point, Step
from .slopes import SECANT_STEPS
from .topics import TOPICS, problem_for
