"""The challenge: choose the rate that reaches the minimum in the fewest steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..api import descend_on, descend_rates
from ..common.formatting import format_number
from ..common.messages import InputError, Message
from ..descent.objective import Objective
from ..diagnosis.run import Run
from ..fitting import Regression
from ..settings import Plan, Runner
from .draws import Draws
from .lines import scattered, total
from .problems import Marking, Point, Step

MOST_STEPS = 200
# Steps beyond the record that still win.
ALLOWANCE = 2
_RATES = np.arange(1, 100) / 100


@dataclass(frozen=True)
class RateAttempt:
    run: Run
    # None if it never arrived.
    steps: int | None
    verdict: Marking


class Challenge:
    """The record is the best of the rates 0.01, 0.02, …"""

    def __init__(self, points: Sequence[Point]) -> None:
        self.points = points
        x, y = np.array(points, dtype=float).T
        self.objective = Objective(Regression(x, y), "mse")
        # A tolerance of its own, as teachers keep printed answers that no later change may alter.
        self.plan = Plan(MOST_STEPS, tolerance=1e-6 * self.objective.baseline)
        runs = descend_rates(self.objective, Runner(), _RATES, self.plan)
        self.record, self.best_rate = min(
            (steps, run.learning_rate) for run in runs if (steps := run.steps_to()) is not None
        )
        self.goal = self.record + ALLOWANCE
        self.task = Message(
            "Fit y = ax + b on the loss **L = Σr²/n**, starting at a = b = 0. Find a rate that gets within "
            "{tolerance} of the least loss in **{goal} steps or fewer**. Try as often as you like.",
            tolerance=format_number(runs[0].tolerance, 3),
            goal=self.goal,
        )

    def attempt(self, rate: Fraction) -> RateAttempt:
        if not 0 < rate <= 1000:
            raise InputError("A rate must be above 0 and at most 1000.")
        run = descend_on(self.objective, Runner(learning_rate=float(rate)), self.plan)
        steps = run.steps_to()
        if steps is not None and steps <= self.goal:
            met = Message("There in {steps} steps. Challenge met.", steps=steps)
            return RateAttempt(run, steps, Marking(True, met))
        return RateAttempt(run, steps, Marking(False, self._advice(float(rate), steps)))

    def _advice(self, rate: float, steps: int | None) -> Message:
        if rate * self.objective.curvatures[-1] >= 2:
            return Message("It never settles: this rate is not stable. Try a smaller one.")
        if steps is None:
            outcome = Message("Not there after {steps} steps.", steps=MOST_STEPS)
        else:
            outcome = Message("There in {steps} steps.", steps=steps)
        if rate < self.best_rate:
            return Message("{outcome} It creeps along the valley: try a larger rate.", outcome=outcome)
        return Message("{outcome} It zigzags across the valley: try a smaller rate.", outcome=outcome)

    @property
    def working(self) -> list[Step]:
        gentle, steep = self.objective.curvatures
        low, high, balanced = map(format_number, (gentle, steep, 2 / (gentle + steep)))
        balance = Message(
            "The bowl's curvatures are {gentle} and {steep}. A small rate creeps in the gentle "
            "direction and a large one zigzags in the steep one. Both errors shrink equally fast at:",
            gentle=low,
            steep=high,
        )
        record = Message(
            "The start matters a little too. Among rates with two decimals, {rate} is quickest, with "
            "{steps} steps.",
            rate=format_number(self.best_rate),
            steps=self.record,
        )
        return [Step(balance, [f"2/({low} + {high}) ≈ {balanced}"]), Step(record, [])]


def challenge_for(student: str) -> Challenge:
    draws = Draws(student, "challenge")
    while True:
        points = scattered(draws, draws.rising(4, -3, 4))
        xs, ys = zip(*points, strict=True)
        # A tilted valley, neither round nor very narrow, and points that are not level.
        if 1 <= abs(total(xs)) <= 4 and 12 <= total(x * x for x in xs) <= 26 and len(set(ys)) > 2:
            return Challenge(points)
