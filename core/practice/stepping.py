"""Problems on descent: two steps by hand, and the largest stable rate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..common.formatting import format_number
from ..common.messages import Message
from .answers import DIGITS, factor, written
from .draws import Draws
from .lines import added, products, residuals_of, scattered, total
from .problems import Blank, Exercise, Point, Step
from .slips import MISSING_MEAN, MISSING_TWO

Line = tuple[Fraction, Fraction]  # a and b

MISSING_BOTH = Message("The factor 2/n in front of the sum is missing.")
STALE = Message("b was updated with the new a. Work out both derivatives first, then move both.")
UPHILL = Message("That goes uphill. The derivatives add up ŷ − y, and rate × derivative is subtracted.")
ABSOLUTE = Message("That is a step on Σ|r|/n. On squares, each point pulls with ŷ − y, not its sign.")


def errors_of(points: Sequence[Point], a: Fraction, b: Fraction) -> list[Fraction]:
    """ŷ − y at each point, which is what the gradient adds up."""
    return [-r for r in residuals_of(points, a, b)]


@dataclass(frozen=True)
class Method:
    """Descent on Σr²/n. The defaults are right, and each field allows for one slip."""

    c: Fraction
    # A point's loss, differentiated by its error. Any constant factor is in c.
    loss_derivative: Callable[[Fraction], Fraction] = lambda error: error
    together: bool = True

    def gradient(self, points: Sequence[Point], a: Fraction, b: Fraction) -> Line:
        derivatives = [self.loss_derivative(error) for error in errors_of(points, a, b)]
        weighted = (derivative * x for derivative, (x, _) in zip(derivatives, points, strict=True))
        return self.c * total(weighted), self.c * total(derivatives)

    def two_steps(self, points: Sequence[Point], start: Line, rate: Fraction) -> list[Line]:
        path = [start]
        for _ in range(2):
            a, b = path[-1]
            new_a = a - rate * self.gradient(points, a, b)[0]
            new_b = b - rate * self.gradient(points, a if self.together else new_a, b)[1]
            path.append((new_a, new_b))
        return path


def steps_problem(draws: Draws) -> Exercise | None:
    points = scattered(draws, draws.rising(3, -1, 3))
    start = draws.between(-1, 1), draws.between(0, 2)
    # Multiples of 0.03 cancel the 3 in 2/n, so the decimals end.
    rate, n = draws.one_of(["0.03", "0.06", "0.09", "0.12", "0.15"]), len(points)
    right = Method(Fraction(2, n))
    path = right.two_steps(points, start, rate)
    # With a residual of 0, the absolute loss has no slope, and that slip no one answer.
    if not all(residuals_of(points, *start)):
        return None

    mistaken = {
        MISSING_TWO: Method(Fraction(1, n)),
        MISSING_MEAN: Method(Fraction(2)),
        MISSING_BOTH: Method(Fraction(1)),
        UPHILL: Method(-right.c),
        ABSOLUTE: Method(Fraction(1, n), loss_derivative=lambda error: Fraction((error > 0) - (error < 0))),
        STALE: Method(right.c, together=False),
    }
    paths = {advice: method.two_steps(points, start, rate) for advice, method in mistaken.items()}
    questions = []
    for step, index in enumerate("₁₂", start=1):
        for place, name in enumerate("ab"):
            slips = {advice: wrong[step][place] for advice, wrong in paths.items()}
            if (step, name) == (1, "a"):
                del slips[STALE]  # the first a is moved before this slip can happen
            questions.append(Blank(name + index, path[step][place], slips))
    task = Message(
        "Fit y = ax + b on the loss **L = Σr²/n**, where r = y − ŷ. Start at **a₀ = {a}, b₀ = {b}** and "
        "take two steps of gradient descent at rate **{rate}**.",
        a=written(start[0]),
        b=written(start[1]),
        rate=written(rate),
    )
    working = [_step_worked(points, right, rate, path, step) for step in (1, 2)]
    return Exercise(task, questions, working, points, {"a": start[0], "b": start[1], "rate": rate})


def _step_worked(
    points: Sequence[Point], method: Method, rate: Fraction, path: list[Line], step: int
) -> Step:
    before, after = path[step - 1], path[step]
    errors, gradient = errors_of(points, *before), method.gradient(points, *before)
    weighted = products((error, x) for error, (x, _) in zip(errors, points, strict=True))
    lines = [
        f"ŷ − y = {', '.join(map(written, errors))}",
        f"∂L/∂a = (2/n)Σ(ŷ − y)x = {factor(method.c)}·({weighted}) = {written(gradient[0])}",
        f"∂L/∂b = (2/n)Σ(ŷ − y) = {factor(method.c)}·({added(errors)}) = {written(gradient[1])}",
    ]
    for name, old, slope, new in zip("ab", before, gradient, after, strict=True):
        update = f"{written(old)} − {written(rate)}·{factor(slope)}"
        lines.append(f"{name}{'₀₁₂'[step]} = {update} = {written(new)}")
    words = Message("Step {step}: each ŷ − y, then both derivatives, and only then both updates.", step=step)
    return Step(words, lines)


def limit_problem(draws: Draws) -> Exercise | None:
    xs = draws.rising(5, -6, 6)
    # With mean(x) = 0 the bowl's axes lie along a and b, so no eigenvalues are needed.
    if total(xs):
        return None
    n, squares = len(xs), total(x * x for x in xs)
    steep, gentle = 2 * squares / n, Fraction(2)
    limit = 2 / steep
    slips = {
        MISSING_TWO: limit * 2,
        MISSING_MEAN: limit / n,
        Message("At 1/curvature one step lands on the bottom. Steps grow only from twice that."): limit / 2,
        Message("That is the gentle direction's limit. The steepest one gives way first."): 2 / gentle,
    }
    questions = [
        Blank("∂²L/∂a²", steep, {MISSING_TWO: steep / 2, MISSING_MEAN: steep * n}),
        Blank("∂²L/∂b²", gentle, {MISSING_TWO: gentle / 2, MISSING_MEAN: gentle * n}),
        Blank(Message("stable below"), limit, slips),
    ]
    curvatures = [
        f"∂²L/∂a² = (2/n)Σx² = (2/{n})·({added(x * x for x in xs)}) = {written(steep)}",
        f"∂²L/∂b² = (2/n)·n = {written(gentle)}",
    ]
    differentiate = Message("Differentiate ∂L/∂a = (2/n)Σ(ŷ − y)x and ∂L/∂b = (2/n)Σ(ŷ − y) once more.")
    stability = Message(
        "Each step multiplies the distance from the minimum by 1 − rate × curvature. That must "
        "stay above −1 in the steepest direction."
    )
    working = [
        Step(differentiate, curvatures),
        Step(stability, [f"2/{written(steep)} = {written(limit)} ≈ {format_number(float(limit), DIGITS)}"]),
    ]
    task = Message(
        "Fit y = ax + b on the loss **L = Σr²/n**. Here mean(x) = 0, so a and b move independently. Find "
        "the curvature along each, and the rate below which descent is stable."
    )
    return Exercise(task, questions, working, scattered(draws, xs))
