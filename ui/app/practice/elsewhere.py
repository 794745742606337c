"""For each problem, the lesson page that shows it, and the settings that put the student's numbers there."""

from collections.abc import Sequence

from core.practice import Challenge, Exercise, Point
from ui import settings
from ui.scenes.guess import Guess
from ui.scenes.practice import view_of
from ui.settings.derivative import PARTIAL, SECANT, VIEW, Subject
from ui.settings.descent import RATE, TRAINING
from ui.settings.residuals import HANDLES, MEANS

Destination = tuple[str, dict[str, object]]

# Just under the limit, where the zigzag barely shrinks.
NEAR_LIMIT = 0.97


def destination(topic: str, problem: Exercise) -> Destination:
    given = {name: float(value) for name, value in problem.given.items()}
    match topic:
        case "residuals":
            return "residuals", _on(problem.points, "residuals") | _through(problem, given["a"], given["b"])
        case "best_line":
            return "residuals", _on(problem.points, "residuals") | {MEANS.id: True}
        case "secants":
            return _derivative(
                SECANT, problem.formula, given["x"] - 3, given["x"] + 3, {SECANT.x.id: given["x"]}
            )
        case "partials":
            point = {PARTIAL.x.id: given["at x"], PARTIAL.other.id: given["at y"]}
            return _derivative(PARTIAL, problem.formula, -5, 5, point)
        case "steps":
            return _descent(problem.points, given["rate"], 2, [given["b"], given["a"]])
    limit = float(problem.questions[-1].answer)
    return _descent(problem.points, float(f"{NEAR_LIMIT * limit:.3g}"), 150)


def challenge_destination(challenge: Challenge) -> Destination:
    # That page has a tolerance of its own, which may take a few steps more.
    return _descent(challenge.points, challenge.best_rate, 2 * challenge.record)


def _on(points: Sequence[Point], page: str) -> dict[str, object]:
    data = {"data.source": "points", "data.points": [[float(x), float(y)] for x, y in points]}
    return settings.defaults(page, "model", "edits") | data


def _through(problem: Exercise, a: float, b: float) -> dict[str, object]:
    """The handles' places that make the visitor's line y = ax + b."""
    view = view_of(problem.points)
    low, high = view.y_span
    heights = a * Guess(view, HANDLES.default, intercept=True).x + b
    return {HANDLES.id: ((heights - low) / (high - low)).tolist()}


def _derivative(
    subject: Subject, formula: str, low: float, high: float, point: dict[str, float]
) -> Destination:
    shown = {VIEW.id: subject.view, subject.formula.id: formula, subject.start.id: low, subject.stop.id: high}
    return "derivative", settings.defaults("derivative") | shown | point


def _descent(
    points: Sequence[Point], rate: float, steps: int, start: list[float] | None = None
) -> Destination:
    run = {
        TRAINING.loss.id: "mse",
        TRAINING.standardize.id: False,
        TRAINING.steps.id: steps,
        TRAINING.start.id: start,
        RATE.id: rate,
    }
    return "descent", _on(points, "descent") | run
