"""Problems on a line through points: its residuals, and the best one."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from ..common.formatting import format_polynomial
from ..common.messages import Message
from .answers import factor, is_short, written
from .draws import Draws
from .problems import Blank, Exercise, Point, Step
from .slips import MISSING_MEAN, SIGN


def total(terms: Iterable[Fraction]) -> Fraction:
    return sum(terms, Fraction(0))


def added(terms: Iterable[Fraction]) -> str:
    return " + ".join(map(factor, terms))


def products(pairs: Iterable[tuple[Fraction, Fraction]]) -> str:
    return " + ".join(f"{factor(one)}·{factor(other)}" for one, other in pairs)


def residuals_of(points: Sequence[Point], a: Fraction, b: Fraction) -> list[Fraction]:
    return [y - (a * x + b) for x, y in points]


def scattered(draws: Draws, xs: Sequence[Fraction]) -> list[Point]:
    """Whole-numbered points, loosely along a line."""
    slope, intercept = draws.nonzero(2), draws.between(1, 5)
    return [(x, slope * x + intercept + draws.between(-2, 2)) for x in xs]


def residuals_problem(draws: Draws) -> Exercise:
    a, b = draws.nonzero(2), draws.between(1, 6)
    points = [(x, a * x + b + draws.nonzero(4)) for x in draws.rising(3, 0, 5)]
    residuals = residuals_of(points, a, b)
    sse = total(r * r for r in residuals)

    backwards = Message("That is ŷ − y. The residual is y − ŷ: the point minus the line.")
    height = Message("That is ŷ, the line's height. Now subtract it from y.")
    questions = [
        Blank(f"r{index}", r, {backwards: -r, height: y - r})
        for index, r, (_, y) in zip("₁₂₃", residuals, points, strict=True)
    ]
    slips = {
        Message("That is Σ|r|, the absolute values. Square each residual."): total(map(abs, residuals)),
        Message("That is Σr. Square each residual before adding."): total(residuals),
        Message("That is (Σr)². Square first, then add."): total(residuals) ** 2,
        Message("That is the mean, Σr²/n. The sum has no 1/n."): sse / len(points),
        Message("That is ½Σr². The plain sum has no ½."): sse / 2,
    }
    each = [
        f"{question.label} = {written(y)} − ({written(a)}·{factor(x)} + {factor(b)}) = {written(r)}"
        for question, r, (x, y) in zip(questions, residuals, points, strict=True)
    ]
    squares = " + ".join(f"{factor(r)}²" for r in residuals)
    task = Message(
        "Try the line **{line}** on these points. Find each residual r = y − ŷ, where ŷ is the line's "
        "height, and then the sum of their squares.",
        line=format_polynomial([float(b), float(a)]),
    )
    working = [
        Step(Message("Put each x into the line, and subtract the result from y."), each),
        Step(Message("Square each residual, then add."), [f"Σr² = {squares} = {written(sse)}"]),
    ]
    return Exercise(task, [*questions, Blank("Σr²", sse, slips)], working, points, {"a": a, "b": b})


def best_line_problem(draws: Draws) -> Exercise | None:
    points = scattered(draws, draws.rising(4, 0, 6))
    xs, ys = zip(*points, strict=True)
    mean_x, mean_y = total(xs) / 4, total(ys) / 4
    offsets = [(x - mean_x, y - mean_y) for x, y in points]
    sxx, sxy = total(dx * dx for dx, _ in offsets), total(dx * dy for dx, dy in offsets)
    a = sxy / sxx
    b = mean_y - a * mean_x
    # Short decimals, so that rounding one answer cannot spoil the next.
    is_tidy = is_short(mean_x, 1) and is_short(mean_y, 1) and is_short(a, 2)
    if not (a and is_tidy and any(residuals_of(points, a, b))):
        return None

    through_origin = total(x * y for x, y in points) / total(x * x for x in xs)
    slope_slips = {
        SIGN: -a,
        Message("The fraction is upside down: Sxy goes on top."): 1 / a,
        Message("That is Σxy/Σx². Subtract the means from x and y first."): through_origin,
    }
    intercept_slips = {
        Message("That is mean(y), which is b only when mean(x) is 0."): mean_y,
        Message("Subtract a·mean(x) instead of adding it."): mean_y + a * mean_x,
    }
    questions = [
        Blank("mean(x)", mean_x, {MISSING_MEAN: total(xs)}),
        Blank("mean(y)", mean_y, {MISSING_MEAN: total(ys)}),
        Blank("a", a, slope_slips),
        Blank("b", b, intercept_slips),
    ]
    means = [
        f"mean(x) = ({added(xs)})/4 = {written(mean_x)}",
        f"mean(y) = ({added(ys)})/4 = {written(mean_y)}",
    ]
    squares = " + ".join(f"{factor(dx)}²" for dx, _ in offsets)
    sums = [f"Sxx = {squares} = {written(sxx)}", f"Sxy = {products(offsets)} = {written(sxy)}"]
    coefficients = [
        f"a = Sxy/Sxx = {written(sxy)}/{written(sxx)} = {written(a)}",
        f"b = mean(y) − a·mean(x) = {written(mean_y)} − {products([(a, mean_x)])} = {written(b)}",
    ]
    working = [
        Step(Message("Find the means."), means),
        Step(Message("Measure each point from the means. Add up the squares and the products."), sums),
        Step(Message("The slope is their ratio, and the line passes through the means."), coefficients),
    ]
    task = Message(
        "Find the least-squares line **y = ax + b** through these points, starting from the two means."
    )
    return Exercise(task, questions, working, points)
