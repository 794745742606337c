"""The kinds of problem, and the search for numbers on which each slip shows."""

from collections.abc import Callable

from ..settings import choose
from .draws import Draws
from .lines import best_line_problem, residuals_problem
from .problems import Exercise
from .slopes import partials_problem, secant_problem
from .stepping import limit_problem, steps_problem

# A maker answers None when its draw would be awkward by hand. Changing a name, a range, a slip or the order
# of the draws changes every student's numbers.
TOPICS: dict[str, Callable[[Draws], Exercise | None]] = {
    "residuals": residuals_problem,
    "best_line": best_line_problem,
    "secants": secant_problem,
    "partials": partials_problem,
    "steps": steps_problem,
    "limit": limit_problem,
}


def problem_for(student: str, topic: str) -> Exercise:
    make, draws = choose(TOPICS, topic), Draws(student, topic)
    while True:
        problem = make(draws)
        if problem and all(question.tells_slips_apart() for question in problem.questions):
            return problem
